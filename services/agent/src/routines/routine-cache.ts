import type { StoredRoutine } from '@watch-and-learn/contracts';
import { LRUCache } from 'lru-cache';
import type { Collection, Where } from '../store/store.ts';

const mostJsonCharacters = 32 * 2 ** 20;
const readAtOnce = 500;

/**
 * Every message needs all of its sender's routines, and parsing them is most of its cost. Each read still asks the
 * store which there are and when each last changed, so another replica's edit shows at once.
 */
export class RoutineCache {
  readonly #stored: Collection<StoredRoutine>;
  readonly #parsed = new LRUCache<string, StoredRoutine>({
    maxSize: mostJsonCharacters,
    sizeCalculation: (routine): number => JSON.stringify(routine).length,
  });

  constructor(stored: Collection<StoredRoutine>) {
    this.#stored = stored;
  }

  /** In no order. Callers share these objects, and must not change them. */
  async find(where: Where<StoredRoutine>): Promise<StoredRoutine[]> {
    const found: StoredRoutine[] = [];
    const unread: string[] = [];
    for (const [id, updatedAt] of await this.#stored.pluck(where, 'updatedAt')) {
      const known = this.#parsed.get(id);
      if (known && known.updatedAt === updatedAt) found.push(known);
      else unread.push(id);
    }
    while (unread.length > 0) {
      for (const routine of await this.#stored.find({ where: { ...where, id: unread.splice(0, readAtOnce) } })) {
        this.#parsed.set(routine.id, routine);
        found.push(routine);
      }
    }
    return found;
  }
}
