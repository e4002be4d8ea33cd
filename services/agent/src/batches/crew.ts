import { isSessionOver, ProblemError, type StoredBatch, type StoredSession } from '@watch-and-learn/contracts';
import type { ClaimedRow } from './row-records.ts';
import { carryOut, type RowParts } from './row-run.ts';
import { windingDown } from './transitions.ts';

/** A browser's memory and its session's log grow with each row. */
const rowsPerBrowser = 200;
const setbacksBeforePause = 3;

/** One browser after another, each running one row after another. */
interface Lane {
  session?: StoredSession;
  row?: ClaimedRow;
  rowsRun: number;
  helped?: boolean;
}

function isWornOut({ session, rowsRun, helped }: Lane, lifetimeSeconds: number): boolean {
  const age = Date.now() - Date.parse(session?.createdAt ?? '');
  // A new browser would have to ask the person again.
  return (lifetimeSeconds > 0 && age > (lifetimeSeconds * 1000) / 2) || (!helped && rowsRun >= rowsPerBrowser);
}

/** Runs a batch's rows on up to `browsers` lanes, until none may be taken and none is under way. */
export class Crew {
  readonly #parts: RowParts;
  readonly #lanes = new Set<Lane>();
  readonly #pending = new Set<Promise<void>>();
  #failure: { error: unknown } | undefined;
  #setbacks = 0;

  constructor(parts: RowParts) {
    this.#parts = parts;
  }

  /** It begins with the rows and browsers that were left. If one lane fails, all let go, and nothing is ended. */
  async work(): Promise<void> {
    const { shift, rows, workshop } = this.#parts;
    const left = await rows.underWay(shift.batchId);
    const idle = new Map((await workshop.liveSessions(shift.batchId)).map((session) => [session.id, session]));
    for (const row of left) {
      this.#add({ row, session: idle.get(row.sessionKey), rowsRun: 0 });
      idle.delete(row.sessionKey);
    }
    for (const session of idle.values()) this.#add({ session, rowsRun: 0 });
    if (this.#lanes.size === 0) this.#add({ rowsRun: 0 });

    while (this.#pending.size > 0) await Promise.all(this.#pending);
    if (this.#failure) throw this.#failure.error;
  }

  #add(lane: Lane): void {
    const { shift } = this.#parts;
    this.#lanes.add(lane);
    const pending = this.#runLane(lane)
      .catch((error: unknown) => {
        if (!shift.leaving.aborted) this.#failure = { error };
        shift.end();
      })
      .finally(() => this.#pending.delete(pending));
    this.#pending.add(pending);
  }

  async #runLane(lane: Lane): Promise<void> {
    const { shift, workshop } = this.#parts;
    if (lane.row) await this.#carry(lane, lane.row, true);
    while (await this.#advance(lane));
    this.#lanes.delete(lane);
    if (!(shift.draining.aborted && workshop.handsOver)) await this.#dropBrowser(lane);
  }

  /** Does the lane's next thing. False when it has none. */
  async #advance(lane: Lane): Promise<boolean> {
    const { shift, rows, workshop } = this.#parts;
    const batch = await shift.batch();
    if (shift.draining.aborted || (await rows.due(batch, 1)).length === 0) return false;
    if (this.#lanes.size > batch.browsers) return !this.#lanes.delete(lane);
    const obstacle = await workshop.obstacle(batch);
    if (obstacle) {
      await shift.update((current) => windingDown(current, obstacle));
      return false;
    }

    const session = lane.session && (await workshop.session(lane.session.id));
    if (!session) {
      await this.#openBrowser(lane, batch);
    } else if (isSessionOver(session)) {
      if (lane.rowsRun === 0) await this.#noteSetback(session.detail ?? 'Its session was ended.');
      lane.session = undefined;
    } else if (session.status === 'starting') {
      await workshop.whenStarted(session, shift.moment());
    } else if (lane.rowsRun > 0 && isWornOut(lane, workshop.lifetimeSeconds)) {
      await this.#dropBrowser(lane);
    } else {
      lane.row = await rows.claim(batch, session);
      if (!lane.row) return false;
      await this.#grow(batch);
      await this.#carry(lane, lane.row, false);
    }
    return true;
  }

  async #carry(lane: Lane, row: ClaimedRow, inherited: boolean): Promise<void> {
    const { setback, spoiltBrowser, waited } = await carryOut(this.#parts, row, inherited);
    Object.assign(lane, { row: undefined, rowsRun: lane.rowsRun + 1, helped: lane.helped || waited });
    if (!setback) this.#setbacks = 0;
    else if (!inherited) await this.#noteSetback(setback);
    if (spoiltBrowser) await this.#dropBrowser(lane);
  }

  async #openBrowser(lane: Lane, batch: StoredBatch): Promise<void> {
    const { shift, workshop } = this.#parts;
    try {
      Object.assign(lane, { session: await workshop.openSession(batch), rowsRun: 0, helped: false });
    } catch (error) {
      if (!(error instanceof ProblemError) || !['too_many_sessions', 'unavailable'].includes(error.code)) throw error;
      const working = [...this.#lanes].filter(({ session }) => session).length;
      await shift.say(
        working > 0
          ? `It has ${working} of ${batch.browsers} browsers, and waits for room for more. It leaves the last free session to people.`
          : `It waits for room for a browser. ${error.message}`,
      );
      return shift.pause();
    }
    await shift.say(undefined);
    await this.#grow(batch);
  }

  async #dropBrowser(lane: Lane): Promise<void> {
    const { shift, workshop } = this.#parts;
    // It may have passed to another replica, which runs a row in it.
    await shift.batch();
    if (lane.session) await workshop.endSession(lane.session);
    lane.session = undefined;
  }

  /** Adds a lane if a row would be left for it. Only one at a time waits for room. */
  async #grow(batch: StoredBatch): Promise<void> {
    const hasPlace = (): boolean =>
      this.#lanes.size < batch.browsers && [...this.#lanes].every(({ session }) => session);
    if (!hasPlace()) return;
    const due = await this.#parts.rows.due(batch, batch.browsers);
    if (hasPlace() && due.length > [...this.#lanes].filter(({ row }) => !row).length) this.#add({ rowsRun: 0 });
  }

  async #noteSetback(reason: string): Promise<void> {
    if (++this.#setbacks < setbacksBeforePause) return;
    const message = `${this.#setbacks} browsers in a row could not run a row. ${reason}`;
    await this.#parts.shift.update((batch) =>
      windingDown(batch, { status: 'paused', pausedBecause: 'failures', message }),
    );
  }
}
