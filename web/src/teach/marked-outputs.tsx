import type { ShownStep } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Chip } from '../ui/chip.tsx';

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
        <Chip key={name} label={name} removeLabel={`Remove the output ${name}`} onRemove={() => unmark.start(name)} />
      ))}
    </div>
  );
}
