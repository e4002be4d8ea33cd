'use client';

import type { Schedule } from '@watch-and-learn/contracts';
import { CalendarClock, Plus } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useList } from '../api/use-list.ts';
import { Button } from '../ui/button.tsx';
import { ListCard, Page, PageHeader } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';
import { ScheduleRow } from './schedule-row.tsx';

export function SchedulesPage(): ReactNode {
  const schedules = useList<Schedule>('/schedules');
  const [adding, setAdding] = useState(false);
  const empty = (
    <EmptyState
      icon={CalendarClock}
      title="Nothing is scheduled"
      text="Have a routine run by itself every hour, day, week or month."
    >
      <Button onClick={() => setAdding(true)}>Schedule a routine</Button>
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader title="Schedules" text="Routines that run by themselves, whether or not you are here.">
        <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          New schedule
        </Button>
      </PageHeader>
      <ListCard list={schedules} empty={empty}>
        {(schedule) => <ScheduleRow schedule={schedule} onChanged={schedules.reload} />}
      </ListCard>
      <p className="text-[13px] text-muted">
        Times follow your time zone in{' '}
        <Link href="/settings/" className="underline">
          Settings
        </Link>
        . To have another system told how runs went,{' '}
        <Link href="/settings/?tab=webhooks" className="underline">
          add a webhook
        </Link>
        .
      </p>
      {adding && <ScheduleDialog onSaved={schedules.reload} onClose={() => setAdding(false)} />}
    </Page>
  );
}
