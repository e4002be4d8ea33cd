'use client';

import type { Routine, Session } from '@watch-and-learn/contracts';
import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useList } from '../api/use-list.ts';
import { RoutineRow } from '../routines/routine-row.tsx';
import { useNewSession } from '../sessions/new-session.tsx';
import { SessionRow } from '../sessions/session-row.tsx';
import { Button } from '../ui/button.tsx';
import { ListCard, Nothing, Page, Section } from '../ui/page.tsx';
import { HowItWorks } from './how-it-works.tsx';

const recent = { limit: '3' };

export function HomePage(): ReactNode {
  const newSession = useNewSession();
  const sessions = useList<Session>('/sessions', { ...recent, batchId: 'none' });
  const routines = useList<Routine>('/routines', recent);

  return (
    <Page>
      <header className="flex flex-wrap items-end justify-between gap-x-8 gap-y-5 pb-1">
        <div>
          <h1 className="text-3xl font-semibold tracking-tight">Show it once. It does the rest.</h1>
          <p className="mt-2 max-w-lg text-[15px] leading-relaxed text-muted">
            Get a real browser that you can watch, direct and teach. It opens on a practice form, so your first routine
            takes a minute.
          </p>
        </div>
        <Button variant="primary" size="large" pending={newSession.pending} onClick={() => newSession.start()}>
          Open a browser
          <ArrowRight />
        </Button>
      </header>
      <HowItWorks />
      <div className="grid gap-x-4 gap-y-6 pt-1 md:grid-cols-2">
        <Section title="Recent sessions" action={<SeeAll href="/sessions/" label="All sessions" />}>
          <ListCard
            list={{ ...sessions, loadMore: undefined }}
            empty={<Nothing text="Browsers that you open appear here." />}
          >
            {(session) => <SessionRow session={session} />}
          </ListCard>
        </Section>
        <Section title="Recent routines" action={<SeeAll href="/routines/" label="All routines" />}>
          <ListCard
            list={{ ...routines, loadMore: undefined }}
            empty={<Nothing text="Tasks that you teach appear here." />}
          >
            {(routine) => <RoutineRow routine={routine} />}
          </ListCard>
        </Section>
      </div>
    </Page>
  );
}

function SeeAll({ href, label }: { href: string; label: string }): ReactNode {
  return (
    <Link href={href} className="link text-[13px]">
      {label}
    </Link>
  );
}
