/** Which version of its routine a batch runs. */
import { type Batch, ProblemError, type Routine, type StoredBatch } from '@watch-and-learn/contracts';
import { currentName } from '../routines/editing/names.ts';
import { versionId } from '../routines/versions.ts';
import type { Store } from '../store/store.ts';

export function shownRoutine({ id, version, description }: Routine): Batch['routine'] {
  return { id, version, description };
}

/** An edit does not change a batch under way. A repair of its version does, or each row would need that repair anew. */
export async function versionToRun(
  { versions }: Pick<Store, 'versions'>,
  present: Routine,
  version: number,
): Promise<Routine | undefined> {
  const isRepair = present.version === version + 1 && present.revision?.reason === 'repaired';
  if (present.version === version || isRepair) return present;
  const earlier = await versions.get(versionId(present.id, version));
  return earlier && { ...present, outputs: undefined, ...earlier, id: present.id };
}

/** Resume and Retry take the latest version, since people mend the routine first. */
export function requireFit({ parameters, version }: Routine, { fed, routine }: StoredBatch): void {
  if (version === routine.version) return;
  const given = fed.map((name) => currentName(parameters, name));
  const gone = given.filter((name) => !parameters.some((parameter) => parameter.name === name));
  const unfed = parameters.filter(({ name, required, secret }) => required && !secret && !given.includes(name));
  const faults = [
    ...(gone.length > 0 ? [`no longer takes ${gone.join(', ')}`] : []),
    ...(unfed.length > 0 ? [`now needs ${unfed.map(({ name }) => name).join(', ')}`] : []),
  ];
  if (faults.length === 0) return;
  throw new ProblemError(
    'invalid_arguments',
    `The routine ${faults.join(' and ')}, so this batch's rows do not fit it. Restore its version ${routine.version}, or start a new batch with the rows that are left.`,
  );
}
