import {
  limits,
  type Revision,
  type Routine,
  type RoutineVersion,
  type StoredRoutineVersion,
} from '@watch-and-learn/contracts';
import type { Collection } from '../store/store.ts';

export function versionId(routineId: string, version: number): string {
  return `${routineId}.${String(version).padStart(8, '0')}`;
}

function asVersion(routine: Routine): RoutineVersion {
  const { description, wordings, parameters, steps, outputs, version, revision } = routine;
  const first: Revision =
    version === 1 ? { reason: 'taught', at: routine.createdAt } : { reason: 'reworded', at: routine.updatedAt };
  return { description, wordings, parameters, steps, outputs, version, revision: revision ?? first };
}

/** What routines were before their present version. */
export class Versions {
  readonly #earlier: Collection<StoredRoutineVersion>;

  constructor(earlier: Collection<StoredRoutineVersion>) {
    this.#earlier = earlier;
  }

  /** Comes before the change, so that a crash between the two loses nothing. */
  async keep(routine: Routine): Promise<void> {
    const kept = { ...asVersion(routine), id: versionId(routine.id, routine.version), routineId: routine.id };
    if (!(await this.#earlier.insert(kept))) await this.#earlier.update(kept.id, () => kept);
    const oldest = routine.version - limits.earlierVersions;
    // The first is what the person really showed, so it always stays.
    if (oldest > 1) await this.#earlier.remove({ id: versionId(routine.id, oldest) });
  }

  /** Newest first, beginning with the present one. */
  async of(routine: Routine): Promise<RoutineVersion[]> {
    const earlier = await this.#earlier.find({ where: { routineId: routine.id }, newestFirst: true });
    return [asVersion(routine), ...earlier.filter(({ version }) => version < routine.version)];
  }
}
