import type { Routine, Session } from '@watch-and-learn/contracts';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import useSWR from 'swr';
import { path, request } from '../../api/client.ts';
import { useAction } from '../../api/use-action.ts';
import type { History } from '../../session/history.ts';
import { routineAddress } from '../../shell/addresses.ts';
import { StepPicture } from '../../steps/step-picture.tsx';
import { Button } from '../../ui/button.tsx';
import { usePlace } from './place.ts';

function adviceFor(session: Session, { activeRun, recording }: History, isOpening: boolean, values: string[]): string {
  if (session.endedAt) return 'This browser has closed. Go back to the routine to start again.';
  if (activeRun?.status === 'waiting') return 'The earlier steps are held up. The chat says why.';
  if (activeRun || session.status !== 'ready') return 'Getting there…';
  if (isOpening) return recording ? 'Now press Finish.' : 'Open the page where runs should begin, then press Teach.';
  if (!recording) return 'When the page is as it should be just before, press Teach.';
  return `Do it in the browser${values[0] ? `, using ${values.join(' and ')}` : ''}, then press Finish. It may take several actions.`;
}

/** On the page of a session that was opened to teach part of a routine again. */
export function ReteachingBar({ session, history }: { session: Session; history: History }): ReactNode {
  const router = useRouter();
  const place = usePlace();
  const { data: routine } = useSWR<Routine>(place && path`/routines/${place.routineId}`);
  const cancel = useAction(async (routineId: string) => {
    if (!session.endedAt) await request('DELETE', path`/sessions/${session.id}`);
    router.push(routineAddress(routineId));
  });
  const index = routine?.steps.findIndex(({ id }) => id === place?.stepId) ?? -1;
  const step = routine?.steps[index];
  if (!place || !routine || !step) return null;

  const replaces = place.placement === 'instead';
  const slots = (step.slots ?? []).flatMap(({ path, template }) =>
    replaces && path.startsWith('action.') ? template : [],
  );
  const values = routine.parameters
    .filter(({ name, example }) => example && slots.some((part) => typeof part !== 'string' && part.parameter === name))
    .map(({ name, example }) => (name === step.each ? `one of “${example}”` : `“${example}”`));

  return (
    <section
      aria-label="Re-teaching"
      className="flex shrink-0 items-center gap-3 border-b bg-accent-soft py-2 pr-3 pl-4"
    >
      <StepPicture step={step} thumbnail className="w-16 max-sm:hidden" />
      <div className="min-w-0 flex-1 text-[13px]">
        <p className="truncate font-medium">
          {replaces ? 'Re-teaching' : 'Teaching what follows'} step {index + 1}: {step.summary}
        </p>
        <p role="status" className="line-clamp-2 text-accent-ink">
          {adviceFor(session, history, replaces && index === 0, values)}
        </p>
      </div>
      <Button size="small" pending={cancel.pending} onClick={() => cancel.start(routine.id)}>
        {session.endedAt ? 'Back to the routine' : 'Give up'}
      </Button>
    </section>
  );
}
