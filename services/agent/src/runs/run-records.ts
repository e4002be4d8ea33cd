import {
  type EventBody,
  isRunOver,
  isSessionOver,
  type List,
  ProblemError,
  Run,
  type RunQuery,
  type RunStep,
  type StoredRun,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { Bus } from '../bus/bus.ts';
import { readUntil } from '../bus/read-until.ts';
import { topics } from '../bus/topics.ts';
import { eraseRun } from '../retention/erase.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { sessionOverProblem } from '../sessions/sessions.ts';
import { listOwned } from '../store/paging.ts';
import type { Store } from '../store/store.ts';
import { markRun } from '../webhooks/news.ts';

const RunWithoutSteps = Run.omit({ steps: true });

export type RunChange = (run: StoredRun) => Partial<StoredRun> | undefined;

const activeStatuses: Run['status'][] = ['queued', 'running'];

export function isRunActive(run: StoredRun): boolean {
  return activeStatuses.includes(run.status);
}

/** The events that tell a client how to get from one state of a run to the next. */
function eventsBetween(before: StoredRun, after: StoredRun): EventBody[] {
  const events: EventBody[] = after.steps
    .filter((step, index) => step !== before.steps[index])
    .map((step) => ({ type: 'run.step', runId: after.id, step }));
  if (after.status !== before.status && after.message) {
    events.push({ type: 'message', role: 'assistant', text: after.message, runId: after.id });
  }
  const run = RunWithoutSteps.parse(after);
  if (JSON.stringify(run) !== JSON.stringify(RunWithoutSteps.parse(before))) events.push({ type: 'run.updated', run });
  return events;
}

export function withStep(steps: RunStep[], step: RunStep): RunStep[] {
  const index = steps.findIndex(({ id }) => id === step.id);
  return index === -1 ? [...steps, step] : steps.with(index, step);
}

type OnChange = (before: StoredRun, after: StoredRun) => void;

/** Reads and writes stored runs, announcing each change that clients can see. */
export class RunRecords {
  readonly #store: Store;
  readonly #bus: Bus;
  readonly #events: EventLog;
  readonly #onChange: OnChange;

  constructor(store: Store, bus: Bus, events: EventLog, onChange: OnChange) {
    this.#store = store;
    this.#bus = bus;
    this.#events = events;
    this.#onChange = onChange;
  }

  get(id: string): Promise<StoredRun | undefined> {
    return this.#store.runs.get(id);
  }

  async owned(ownerId: string, id: string): Promise<StoredRun> {
    const run = await this.get(id);
    if (run?.ownerId !== ownerId) throw new ProblemError('not_found', `There is no run ${id}.`);
    return run;
  }

  /** The run under way. Throws if the session is over. */
  async activeIn(session: StoredSession): Promise<StoredRun | undefined> {
    if (isSessionOver(session)) throw sessionOverProblem(session);
    const run = session.activeRunId ? await this.get(session.activeRunId) : undefined;
    return run && !isRunOver(run) ? run : undefined;
  }

  list(ownerId: string, query: RunQuery): Promise<List<StoredRun>> {
    return listOwned(this.#store.runs, ownerId, query, {
      batchId: query.batchId === 'none' ? null : query.batchId,
      sessionId: query.sessionId,
      routineId: query.routineId,
      status: query.status,
    });
  }

  unfinished(): Promise<StoredRun[]> {
    return this.#store.runs.find({ where: { status: ['queued', 'running', 'waiting'] } });
  }

  /** Only the status is read at each change: a run holds all its steps, and changes three times for each. */
  async whenNoLonger(status: Run['status'][], run: StoredRun, signal: AbortSignal): Promise<StoredRun> {
    const count = (): Promise<number> => this.#store.runs.count({ id: run.id, status });
    await readUntil(this.#bus, topics.session(run.sessionKey), count, (found) => found === 0, signal);
    return this.owned(run.ownerId, run.id);
  }

  whenSettled(run: StoredRun, signal: AbortSignal): Promise<StoredRun> {
    return this.whenNoLonger(activeStatuses, run, signal);
  }

  /** `claim` makes it its session's one run; if that fails, or its id is taken, nothing is kept. */
  async insert(run: StoredRun, claim: () => Promise<boolean>): Promise<boolean> {
    if (!(await this.#store.runs.insert(run))) return false;
    if (!(await claim())) {
      await this.#store.runs.remove({ id: run.id });
      return false;
    }
    await this.#events.append(
      run,
      { type: 'message', role: 'user', text: run.text, runId: run.id },
      { type: 'run.updated', run: RunWithoutSteps.parse(run) },
    );
    return true;
  }

  /** Returns nothing if `change` declines. `said` is the person's message that caused it. */
  async update(id: string, change: RunChange, said?: string): Promise<StoredRun | undefined> {
    let before: StoredRun | undefined;
    const run = await this.#store.runs.update(id, (current) => {
      before = current;
      const fields = change(current);
      return fields && markRun(current, { ...current, ...fields });
    });
    if (!run || !before) return undefined;
    this.#onChange(before, run);
    const message: EventBody[] = said === undefined ? [] : [{ type: 'message', role: 'user', text: said, runId: id }];
    await this.#events.append(run, ...message, ...eventsBetween(before, run));
    return run;
  }

  /** Unless its session's log has it already. */
  async announceEnd(run: StoredRun): Promise<void> {
    const [last] = await this.#events.latest(run.sessionKey, ['run.updated'], 1);
    if (last?.type === 'run.updated' && last.run.id === run.id && last.run.finishedAt) return;
    await this.#events.append(run, ...eventsBetween({ ...run, status: 'running' }, run));
  }

  /** With its pictures, and its part of the session's history. */
  async erase(run: StoredRun): Promise<void> {
    await this.#events.eraseTitle(run.sessionKey, run.text);
    await this.#events.eraseRun(run, run.id);
    await eraseRun(this.#store, run);
  }

  /** Declines once the run is over or has a newer epoch, so that a replica which lost it changes nothing. */
  updateAtEpoch({ id, epoch }: StoredRun, change: RunChange): Promise<StoredRun | undefined> {
    return this.update(id, (run) => (run.epoch === epoch && !isRunOver(run) ? change(run) : undefined));
  }
}
