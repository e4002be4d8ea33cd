import type { ShownStep } from '@watch-and-learn/contracts';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';

export function MarkedOutputs({ sessionId, steps }: { sessionId: string; steps: ShownStep[] }): ReactNode {
  const unmark = useAction((name: string) => request('DELETE', path`/sessions/${sessionId}/recording/outputs/${name}`));
  const names = steps.flatMap(({ action }) => (action.type === 'read' && action.output ? action.name : []));
  if (names.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Marked outputs"
      className="flex flex-wrap items-center gap-1.5 border-t px-3.5 py-2.5 text-xs"
    >
      <span className="mr-0.5 text-muted">Outputs</span>
      {names.map((name) => (
        <span
          key={name}
          className="flex max-w-full items-center rounded-md bg-accent-soft pl-2 font-medium text-accent-ink"
        >
          <span className="truncate">{name}</span>
          <button
            type="button"
            aria-label={`Remove the output ${name}`}
            className="grid size-6 shrink-0 place-items-center rounded-md hover:bg-ink/8"
            onClick={() => unmark.start(name)}
          >
            <X className="size-3.5" />
          </button>
        </span>
      ))}
    </div>
  );
}
