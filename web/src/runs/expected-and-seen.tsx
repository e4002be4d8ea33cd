import type { List, Routine, RoutineUse, RoutineVersion, RunStep, ShownStep } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import useSWR from 'swr';
import { path } from '../api/client.ts';
import { StepPicture } from '../steps/step-picture.tsx';
import { dotted } from '../ui/format.ts';

/** Nothing once its routine or version is gone. A teammate's pictures and versions are theirs alone. */
function useTaughtStep(use: RoutineUse | undefined, stepId: string | undefined): ShownStep | undefined {
  const { data: routine } = useSWR<Routine>(use && stepId && path`/routines/${use.id}`);
  const own = routine?.ownerEmail ? undefined : routine;
  const isOlder = own && own.version !== use?.version;
  const { data: versions } = useSWR<List<RoutineVersion>>(isOlder ? path`/routines/${own.id}/versions` : null);
  const lesson = isOlder ? versions?.items.find(({ version }) => version === use?.version) : own;
  return lesson?.steps.find(({ id }) => id === stepId);
}

export function ExpectedAndSeen({ step, use }: { step: RunStep; use: RoutineUse | undefined }): ReactNode {
  const { id, summary, expected, after, error } = step;
  const taught = useTaughtStep(use, expected?.stepId);
  return (
    <div className="grid gap-4 md:grid-cols-2">
      <Side
        title="Expected"
        caption={taught?.frameId && 'The screen before this step, when it was taught'}
        picture={
          taught?.frameId && <StepPicture step={taught} alt="The screen when it was taught" className="w-full" />
        }
      >
        <p>{summary}</p>
        {Boolean(expected?.waitsFor.length) && (
          <p className="mt-1 text-muted">And then {new Intl.ListFormat('en-GB').format(expected?.waitsFor ?? [])}.</p>
        )}
      </Side>
      <Side
        title="Seen"
        caption={after && dotted([after.title, after.url])}
        picture={
          <StepPicture
            step={{ id, summary, frameId: after?.frameId ?? step.frameId }}
            alt="The screen when the step failed"
            className="w-full"
          />
        }
      >
        <p className="text-bad">{error?.message}</p>
      </Side>
    </div>
  );
}

function Side(props: { title: string; caption?: string; picture: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={props.title} className="card flex min-w-0 flex-col gap-3 p-4">
      <div className="flex-1 text-[13px] leading-relaxed wrap-anywhere">
        <h3 className="mb-1 text-sm font-semibold">{props.title}</h3>
        {props.children}
      </div>
      {props.picture && (
        <figure>
          {props.picture}
          <figcaption title={props.caption} className="mt-1.5 h-4 truncate text-xs text-muted">
            {props.caption}
          </figcaption>
        </figure>
      )}
    </div>
  );
}
