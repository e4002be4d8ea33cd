import { isDeepStrictEqual } from 'node:util';
import {
  type ComparedVersion,
  type EditRoutineRequest,
  type Lesson,
  limits,
  type List,
  ProblemError,
  type Revision,
  type Routine,
  type RoutineQuery,
  type RoutineVersion,
  type ShownStep,
  type StoredRoutine,
  type Template,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Users } from '../accounts/users.ts';
import { firstPage } from '../list-pages.ts';
import { eraseRoutine } from '../retention/erase.ts';
import type { RoutineSource } from '../retrieval/index.ts';
import type { Embedding, Query, Store } from '../store/store.ts';
import { differences } from './editing/differences.ts';
import { withLaterNames } from './editing/names.ts';
import { redescribe } from './editing/redescribe.ts';
import { isSameLesson } from './editing/soundness.ts';
import { nextUpdatedAt, requireUnchanged } from './revisions.ts';
import { RoutineCache } from './routine-cache.ts';
import { asTeammateSees, isShared } from './sharing.ts';
import { hasTag } from './tags.ts';
import { Versions } from './versions.ts';

/** Shared routines' embeddings are filed under this in place of an owner, so that one search finds them all. */
const team = 'team';

function missing(id: string): ProblemError {
  return new ProblemError('not_found', `There is no routine ${id}.`);
}

/** Whether it is of the owner, and has the tag, that the user asks for. */
export function isWanted(routine: Routine, userId: string, { owner, tag }: RoutineQuery): boolean {
  return (!owner || (routine.ownerId === userId) === (owner === 'me')) && (!tag || hasTag(routine, tag));
}

function newestFirst(one: Routine, other: Routine): number {
  return one.id < other.id ? 1 : -1;
}

function withFrameIds(routineId: string, steps: ShownStep[], frames: Map<string, string | undefined>): ShownStep[] {
  return steps.map((step) => (frames.get(step.id) ? { ...step, frameId: `${routineId}.${step.id}` } : step));
}

/** Everyone's stored routines, with their pictures and embeddings. A user sees their own, and those that are shared. */
export class Library implements RoutineSource {
  readonly #store: Store;
  readonly #users: Pick<Users, 'byId'>;
  readonly #versions: Versions;
  readonly #cache: RoutineCache;

  constructor(store: Store, users: Pick<Users, 'byId'>) {
    this.#store = store;
    this.#users = users;
    this.#versions = new Versions(store.versions);
    this.#cache = new RoutineCache(store.routines);
  }

  async get(userId: string, id: string): Promise<Routine | undefined> {
    const routine = await this.#store.routines.get(id);
    return routine && (await this.#seenBy(userId, [routine]))[0];
  }

  async visible(userId: string, id: string): Promise<Routine> {
    const routine = await this.get(userId, id);
    if (!routine) throw missing(id);
    return routine;
  }

  async owned(ownerId: string, id: string): Promise<Routine> {
    const routine = await this.visible(ownerId, id);
    if (routine.ownerId !== ownerId) throw new ProblemError('forbidden', 'Only its owner can change a shared routine.');
    return routine;
  }

  /** The user's own, then those that others share; each newest first. */
  async list(userId: string): Promise<(Routine & Pick<StoredRoutine, 'handedOver'>)[]> {
    const [own, shared] = await Promise.all([
      this.#cache.find({ ownerId: userId }),
      this.#cache.find({ visibility: 'team' }),
    ]);
    const others = shared.filter(({ ownerId }) => ownerId !== userId);
    return this.#seenBy(userId, [...own.sort(newestFirst), ...others.sort(newestFirst)]);
  }

  async page(userId: string, query: RoutineQuery): Promise<List<Routine>> {
    const { owner, tag, cursor, limit } = query;
    // The store cannot look inside a list of tags.
    const found = tag
      ? (await this.list(userId)).filter(
          (routine) => (!cursor || routine.id < cursor) && isWanted(routine, userId, query),
        )
      : await this.#find(userId, owner, { after: cursor || undefined, limit: limit + 1 });
    return firstPage(found.sort(newestFirst), limit);
  }

  /** `frames` holds a base64 JPEG for each step id that has one. */
  async add(
    ownerId: string,
    lesson: Lesson,
    tags: string[],
    frames: Map<string, string | undefined>,
    reason?: 'imported',
  ): Promise<Routine> {
    const id = uuid();
    const steps = withFrameIds(id, lesson.steps, frames);
    const now = new Date().toISOString();
    const routine: Routine = {
      ...lesson,
      id,
      ownerId,
      visibility: 'private',
      version: 1,
      ...(reason && { revision: { reason, at: now } }),
      steps,
      tags: [...new Set(tags)],
      createdAt: now,
      updatedAt: now,
    };
    try {
      await this.#keepFrames(routine, frames);
      await this.#store.routines.insert({ ...routine, embeddedWith: null, ...(reason && { handedOver: true }) });
    } catch (error) {
      // The first failure is the one that says why.
      await eraseRoutine(this.#store, id).catch(() => undefined);
      throw error;
    }
    return routine;
  }

  async edit(ownerId: string, id: string, change: EditRoutineRequest, ifMatch?: string): Promise<Routine> {
    const { tags, visibility, forgetWordings = [], ...wording } = change;
    const reworded = wording.description !== undefined || wording.required !== undefined;
    const edited = await this.#change(ownerId, id, reworded ? { reason: 'reworded' } : undefined, (routine) => {
      requireUnchanged(routine, ifMatch);
      const wordings = routine.wordings.filter((_, place) => !forgetWordings.includes(place));
      return {
        wordings,
        ...(reworded && redescribe({ ...routine, wordings }, wording)),
        tags: [...new Set(tags ?? routine.tags)],
        visibility: visibility ?? routine.visibility,
        handedOver: undefined,
      };
    });
    if (!edited) throw missing(id);
    return edited;
  }

  /** Makes a new version. Nothing if the routine is not the user's own, or `change` declines. */
  revise(
    ownerId: string,
    id: string,
    reason: Revision['reason'],
    change: (routine: Routine) => Partial<Lesson> | undefined,
  ): Promise<Routine | undefined> {
    return this.#change(ownerId, id, { reason }, change);
  }

  /** The owner's edit, as a new version unless it changes nothing. `frames` are those of the steps that it adds. */
  async rework(
    routine: Routine,
    ifMatch: string | undefined,
    edit: (routine: Routine) => Lesson,
    frames = new Map<string, string | undefined>(),
  ): Promise<Routine> {
    const { id, ownerId } = routine;
    requireUnchanged(routine, ifMatch);
    const edited = (current: Routine): Lesson => {
      const lesson = edit(current);
      return { ...lesson, steps: withFrameIds(id, lesson.steps, frames) };
    };
    // A refusal comes before any picture is stored, and every picture before the version that shows it.
    const trial = edited(routine);
    if (isSameLesson(routine, trial)) return routine;
    await this.#keepFrames({ id, ownerId, steps: trial.steps }, frames);
    const changed = await this.#change(ownerId, id, { reason: 'edited' }, (current) => {
      requireUnchanged(current, ifMatch);
      return { ...(current.updatedAt === routine.updatedAt ? trial : edited(current)), handedOver: undefined };
    });
    if (!changed) throw missing(id);
    return changed;
  }

  /** The oldest remembered one makes room. */
  async rememberWording(ownerId: string, id: string, wording: Template): Promise<void> {
    await this.#change(ownerId, id, undefined, ({ wordings }) => {
      if (wordings.some((known) => isDeepStrictEqual(known, wording))) return undefined;
      const remembered = [...wordings.slice(1), wording].slice(-limits.rememberedWordings);
      return { wordings: [...wordings.slice(0, 1), ...remembered] };
    });
  }

  async versions(ownerId: string, id: string): Promise<RoutineVersion[]> {
    return this.#versions.of(await this.owned(ownerId, id));
  }

  async comparedVersions(ownerId: string, id: string): Promise<ComparedVersion[]> {
    return (await this.versions(ownerId, id)).map((version, index, all) => ({
      ...version,
      differences: differences(all[index + 1] ?? version, version),
    }));
  }

  /** The old version comes back as a new one, so that restoring can be undone too. */
  async restore(ownerId: string, id: string, from: number, ifMatch?: string): Promise<Routine> {
    const old = (await this.versions(ownerId, id)).find(({ version }) => version === from);
    if (!old) throw new ProblemError('not_found', `This routine has no version ${from}.`);
    const { description, wordings, parameters, steps, outputs } = old;
    const restored = await this.#change(ownerId, id, { reason: 'restored', from }, (routine) => {
      requireUnchanged(routine, ifMatch);
      return { description, wordings, parameters: withLaterNames(parameters, routine.parameters), steps, outputs };
    });
    if (!restored) throw missing(id);
    return restored;
  }

  async remove(ownerId: string, id: string, ifMatch?: string): Promise<void> {
    await this.owned(ownerId, id);
    // Settles a race with an edit before any picture goes.
    const claimed = await this.#store.routines.update(id, (routine) => {
      if (routine.ownerId !== ownerId) return undefined;
      requireUnchanged(routine, ifMatch);
      return { ...routine, updatedAt: nextUpdatedAt(routine) };
    });
    if (!claimed) throw missing(id);
    await eraseRoutine(this.#store, id);
  }

  /** Returns how many. Each routine follows its pictures, so one that is cut short can be repeated. */
  async handOver(from: string, to: string): Promise<number> {
    const { routines, frames, embeddings } = this.#store;
    const owned = await routines.find({ where: { ownerId: from } });
    for (const routine of owned) {
      const { id } = routine;
      const steps = (await this.#versions.of(routine)).flatMap((version) => version.steps);
      for (const frameId of new Set(steps.map((step) => step.frameId))) {
        const jpeg = frameId && (await frames.read(from, frameId));
        if (jpeg) await frames.put({ id: frameId, ownerId: to, parentId: id, jpeg });
      }
      await embeddings.remove(id);
      await routines.update(id, (current) => ({
        ...current,
        ownerId: to,
        updatedAt: nextUpdatedAt(current),
        embeddedWith: null,
        handedOver: true,
      }));
    }
    return owned.length;
  }

  /** An embedding can lag behind its routine's sharing, so the routine itself decides who sees it. */
  async nearest(userId: string, embedding: Embedding, limit: number): Promise<Routine[][]> {
    const { embeddings, routines } = this.#store;
    return Promise.all(
      [userId, team].map(async (filedUnder) => {
        const ids = await embeddings.nearest(filedUnder, embedding, limit);
        const found = await Promise.all(ids.map((id) => routines.get(id)));
        return this.#seenBy(
          userId,
          found.filter((routine) => routine !== undefined),
        );
      }),
    );
  }

  lackingEmbedding(model: string, limit: number, userId?: string): Promise<Routine[]> {
    const where = { embeddedWith: { not: model } };
    return userId ? this.#find(userId, undefined, { where, limit }) : this.#store.routines.find({ where, limit });
  }

  /** Skipped if the routine was edited or deleted while it was being embedded. */
  async saveEmbedding(routine: Routine, embedding: Embedding): Promise<void> {
    const { routines, embeddings } = this.#store;
    if ((await routines.get(routine.id))?.updatedAt !== routine.updatedAt) return;
    await embeddings.put({ id: routine.id, ownerId: isShared(routine) ? team : routine.ownerId }, embedding);
    await routines.update(routine.id, (current) =>
      current.updatedAt === routine.updatedAt ? { ...current, embeddedWith: embedding.model } : undefined,
    );
  }

  async #keepFrames(
    { id, ownerId, steps }: Pick<Routine, 'id' | 'ownerId' | 'steps'>,
    frames: Map<string, string | undefined>,
  ): Promise<void> {
    for (const { id: stepId, frameId } of steps) {
      const frame = frames.get(stepId);
      if (!frame || !frameId) continue;
      await this.#store.frames.put({ id: frameId, ownerId, parentId: id, jpeg: Buffer.from(frame, 'base64') });
    }
  }

  /** With a `revision`, the routine as it was is kept as an earlier version. */
  async #change(
    ownerId: string,
    id: string,
    revision: Omit<Revision, 'at'> | undefined,
    change: (routine: StoredRoutine) => Partial<StoredRoutine> | undefined,
  ): Promise<Routine | undefined> {
    // Each further turn lost a race with another change.
    for (;;) {
      const before = await this.#store.routines.get(id);
      const fields = before?.ownerId === ownerId ? change(before) : undefined;
      if (!before || !fields) return undefined;
      if (revision) await this.#versions.keep(before);
      const updatedAt = nextUpdatedAt(before);
      const next = revision && { version: before.version + 1, revision: { ...revision, at: updatedAt } };
      const changed = await this.#store.routines.update(id, (routine) =>
        routine.updatedAt === before.updatedAt
          ? { ...routine, ...fields, ...next, updatedAt, embeddedWith: null }
          : undefined,
      );
      if (changed) return changed;
    }
  }

  /** In the order of `list`. */
  async #find(userId: string, owner: RoutineQuery['owner'], query: Partial<Query<StoredRoutine>>): Promise<Routine[]> {
    const kinds = [
      ...(owner === 'others' ? [] : [{ ownerId: userId }]),
      ...(owner === 'me' ? [] : [{ visibility: 'team', ownerId: { not: userId } }]),
    ];
    const found = await Promise.all(
      kinds.map((kind) =>
        this.#store.routines.find({ ...query, where: { ...query.where, ...kind }, newestFirst: true }),
      ),
    );
    return this.#seenBy(userId, found.flat());
  }

  async #seenBy(userId: string, routines: Routine[]): Promise<Routine[]> {
    const visible = routines.filter((routine) => routine.ownerId === userId || isShared(routine));
    const owners = await this.#users.byId(visible.map(({ ownerId }) => ownerId).filter((id) => id !== userId));
    return visible.map((routine) =>
      routine.ownerId === userId ? routine : asTeammateSees(routine, owners.get(routine.ownerId)?.email),
    );
  }
}
