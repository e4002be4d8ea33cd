'use client';

import type { ReactNode } from 'react';
import { useMe } from '../shell/me.ts';
import { PageTabs } from '../ui/page-tabs.tsx';
import { Page, PageHeader } from '../ui/page.tsx';
import { General } from './general.tsx';
import { Profiles } from './profiles.tsx';
import { Secrets } from './secrets.tsx';
import { OwnTokens } from './tokens.tsx';
import { Webhooks } from './webhooks.tsx';

export function SettingsPage(): ReactNode {
  return (
    <Page>
      <PageHeader title="Settings" text={useMe().email} />
      <PageTabs
        label="Settings"
        tabs={[
          { name: 'general', label: 'General', Content: General },
          { name: 'profiles', label: 'Profiles', Content: Profiles },
          { name: 'secrets', label: 'Secrets', Content: Secrets },
          { name: 'tokens', label: 'API tokens', Content: OwnTokens },
          { name: 'webhooks', label: 'Webhooks', Content: Webhooks },
        ]}
      />
    </Page>
  );
}
