import { isFileRef, type Routine, type Run } from '@watch-and-learn/contracts';
import { Rows3 } from 'lucide-react';
import type { ReactNode } from 'react';
import { newBatchAddress } from '../shell/addresses.ts';
import { ButtonLink } from '../ui/button.tsx';

export function RunBatchButton({ routine }: { routine: Routine }): ReactNode {
  if (routine.parameters.every(({ secret }) => secret)) return null;
  return (
    <ButtonLink href={newBatchAddress({ routine: routine.id })}>
      <Rows3 />
      Run a batch
    </ButtonLink>
  );
}

/** The names of a run's tables and lists that have something in them. */
export function tablesOf({ status, outputs }: Pick<Run, 'status' | 'outputs'>): string[] {
  const isTable = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && !isFileRef(value[0]);
  return status === 'succeeded' ? Object.keys(outputs).filter((name) => isTable(outputs[name])) : [];
}

/** Offers each table of a run as the rows of a batch. */
export function FeedBatchLinks({ run }: { run: Pick<Run, 'id' | 'status' | 'outputs'> }): ReactNode {
  return tablesOf(run).map((output) => (
    <ButtonLink key={output} size="small" className="max-w-full" href={newBatchAddress({ run: run.id, output })}>
      <Rows3 />
      <span className="truncate">Run a routine for each of “{output}”</span>
    </ButtonLink>
  ));
}
