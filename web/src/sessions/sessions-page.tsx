'use client';

import type { Session } from '@watch-and-learn/contracts';
import { AppWindow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList } from '../api/use-list.ts';
import { ListCard, Page, PageHeader } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { EndSessionButton } from './end-session.tsx';
import { NewSessionButton } from './new-session.tsx';
import { SessionRow } from './session-row.tsx';

export function SessionsPage(): ReactNode {
  const sessions = useList<Session>('/sessions', { batchId: 'none' });
  return (
    <Page>
      <PageHeader title="Sessions" text="Each has a browser of its own. Its history stays after it ends.">
        {Boolean(sessions.items?.length) && <NewSessionButton />}
      </PageHeader>
      <ListCard
        list={sessions}
        empty={
          <EmptyState
            icon={AppWindow}
            tone="accent"
            title="No sessions yet"
            text="Start one to get a real browser that you can watch, direct and teach."
          >
            <NewSessionButton />
          </EmptyState>
        }
      >
        {(session) => (
          <SessionRow
            session={session}
            action={!session.endedAt && <EndSessionButton session={session} onEnded={sessions.reload} />}
          />
        )}
      </ListCard>
    </Page>
  );
}
