'use client';

import { ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe } from '../shell/me.ts';
import { ButtonLink } from '../ui/button.tsx';
import { PageTabs } from '../ui/page-tabs.tsx';
import { Page, PageHeader } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { AuditLog } from './audit-log.tsx';
import { LiveSessions } from './live-sessions.tsx';
import { ModelUsage } from './model-usage.tsx';
import { UserList } from './user-list.tsx';

export function AdminPage(): ReactNode {
  if (useMe().role !== 'admin') {
    return (
      <EmptyState icon={ShieldOff} title="This page is for administrators" text="Your account is not one.">
        <ButtonLink href="/">Go home</ButtonLink>
      </EmptyState>
    );
  }
  return (
    <Page>
      <PageHeader title="Administration" text="Who can sign in, and what they use." />
      <PageTabs
        label="Administration"
        tabs={[
          { name: 'users', label: 'Users', Content: UserList },
          { name: 'sessions', label: 'Live sessions', Content: LiveSessions },
          { name: 'usage', label: 'Model usage', Content: ModelUsage },
          { name: 'audit', label: 'Audit log', Content: AuditLog },
        ]}
      />
    </Page>
  );
}
