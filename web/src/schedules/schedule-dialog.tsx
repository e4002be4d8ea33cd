import { limits, type List, type Routine, type Schedule } from '@watch-and-learn/contracts';
import { CalendarClock } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import useSWR from 'swr';
import { get, path } from '../api/client.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { EmptyState, ErrorState, Loading } from '../ui/states.tsx';
import { ScheduleForm } from './schedule-form.tsx';

async function routinesAfter(cursor: string): Promise<Routine[]> {
  const { items, next } = await get<List<Routine>>(
    `/routines?limit=${limits.listItems}${cursor && path`&cursor=${cursor}`}`,
  );
  return next ? [...items, ...(await routinesAfter(next))] : items;
}

interface ScheduleDialogProps {
  /** The one to edit. */
  schedule?: Schedule;
  routineId?: string;
  onSaved: () => void;
  onClose: () => void;
}

export function ScheduleDialog({
  schedule,
  routineId = schedule?.routineId,
  onSaved,
  onClose,
}: ScheduleDialogProps): ReactNode {
  // A key of its own, since the form starts from what it is first given, and a cached list may lack its routine.
  const {
    data: routines,
    error,
    mutate,
  } = useSWR<Routine[], Error>(['routines to schedule', useId()], () => routinesAfter(''));
  const routine = routines?.find(({ id }) => id === routineId) ?? routines?.[0];

  function content(): ReactNode {
    if (!routines) {
      return error ? (
        <ErrorState title="Your routines did not load" error={error} onRetry={() => void mutate()} />
      ) : (
        <Loading label="Loading your routines" />
      );
    }
    if (routine) return <ScheduleForm {...{ routines, routine, schedule, onSaved, onClose }} />;
    return (
      <EmptyState icon={CalendarClock} title="No routine to schedule" text="Teach one first, by doing the task once.">
        <ButtonLink variant="primary" href="/routines/">
          Go to routines
        </ButtonLink>
      </EmptyState>
    );
  }

  return (
    <Dialog
      width="large"
      title={schedule ? 'Edit schedule' : 'New schedule'}
      description="Each time, it runs in a browser of its own."
      onClose={onClose}
    >
      {content()}
    </Dialog>
  );
}
