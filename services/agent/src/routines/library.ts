import {
  type EditRoutineRequest,
  type Lesson,
  type List,
  type ListQuery,
  ProblemError,
  type Routine,
  type StoredRoutine,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { RoutineSource } from '../retrieval/index.ts';
import { listOwned } from '../store/paging.ts';
import type { Embedding, Store } from '../store/store.ts';
import { redescribeRoutine } from './learning/index.ts';

/** Everyone's stored routines, with their pictures and embeddings. */
export class Library implements RoutineSource {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  async get(ownerId: string, id: string): Promise<StoredRoutine | undefined> {
    const routine = await this.#store.routines.get(id);
    return routine?.ownerId === ownerId ? routine : undefined;
  }

  async owned(ownerId: string, id: string): Promise<StoredRoutine> {
    const routine = await this.get(ownerId, id);
    if (!routine) throw new ProblemError('not_found', `There is no routine ${id}.`);
    return routine;
  }

  list(ownerId: string): Promise<Routine[]> {
    return this.#store.routines.find({ where: { ownerId }, newestFirst: true });
  }

  page(ownerId: string, query: ListQuery): Promise<List<Routine>> {
    return listOwned(this.#store.routines, ownerId, query);
  }

  /** `frames` holds a base64 JPEG for each step id that has one. */
  async add(
    ownerId: string,
    lesson: Lesson,
    tags: string[],
    frames: Map<string, string | undefined>,
  ): Promise<Routine> {
    const id = uuid();
    const steps = await Promise.all(
      lesson.steps.map(async (step) => {
        const frame = frames.get(step.id);
        if (!frame) return step;
        const frameId = `${id}.${step.id}`;
        await this.#store.frames.put({ id: frameId, ownerId, parentId: id, jpeg: Buffer.from(frame, 'base64') });
        return { ...step, frameId };
      }),
    );
    const now = new Date().toISOString();
    const routine = {
      ...lesson,
      id,
      ownerId,
      version: 1,
      steps,
      tags: [...new Set(tags)],
      createdAt: now,
      updatedAt: now,
    };
    await this.#store.routines.insert({ ...routine, embeddedWith: null });
    return routine;
  }

  async edit(ownerId: string, id: string, { tags, ...wording }: EditRoutineRequest): Promise<Routine> {
    const reworded = wording.description !== undefined || wording.required !== undefined;
    await this.#store.routines.update(id, (routine) =>
      routine.ownerId === ownerId
        ? {
            ...routine,
            ...(reworded && redescribeRoutine(routine, wording)),
            tags: [...new Set(tags ?? routine.tags)],
            version: routine.version + (reworded ? 1 : 0),
            updatedAt: new Date().toISOString(),
            embeddedWith: null,
          }
        : undefined,
    );
    return this.owned(ownerId, id);
  }

  async remove(ownerId: string, id: string): Promise<void> {
    await this.owned(ownerId, id);
    await this.#store.routines.remove({ id });
    await this.#store.embeddings.remove(id);
    await this.#store.frames.removeOf(id);
  }

  async nearest(ownerId: string, embedding: Embedding, limit: number): Promise<Routine[]> {
    const ids = await this.#store.embeddings.nearest(ownerId, embedding, limit);
    const routines = await Promise.all(ids.map((id) => this.get(ownerId, id)));
    return routines.filter((routine) => routine !== undefined);
  }

  lackingEmbedding(model: string, limit: number, ownerId?: string): Promise<Routine[]> {
    return this.#store.routines.find({ where: { embeddedWith: { not: model }, ...(ownerId && { ownerId }) }, limit });
  }

  /** Skipped if the routine was edited or deleted while it was being embedded. */
  async saveEmbedding(routine: Routine, embedding: Embedding): Promise<void> {
    if (!(await this.get(routine.ownerId, routine.id))) return;
    await this.#store.embeddings.put(routine, embedding);
    await this.#store.routines.update(routine.id, (current) =>
      current.updatedAt === routine.updatedAt ? { ...current, embeddedWith: embedding.model } : undefined,
    );
  }
}
