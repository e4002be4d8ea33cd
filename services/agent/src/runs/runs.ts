import {
  isSessionOver,
  ProblemError,
  type Routine,
  type StoredRun,
  type StoredSession,
  type Task,
  type User,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Arguments } from '../routines/replay/plan.ts';
import type { EventLog } from '../sessions/event-log.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { asRow, batchHasSession } from './batch-rows.ts';
import type { Planned } from './planned.ts';
import type { Planner } from './planner.ts';
import type { RunEndings } from './run-endings.ts';
import type { RunInbox } from './run-inbox.ts';
import type { RunRecords } from './run-records.ts';
import { withTasks } from './transitions.ts';

const titleCharacters = 80;

/** A given `id` makes a repeat harmless. */
type RunMarks = Partial<Pick<StoredRun, 'id' | 'batchId' | 'scheduleId' | 'unattended'>>;

export interface RunOptions extends RunMarks {
  /** Without it, the run has a session of its own, with `profile`. */
  sessionId?: string;
  profile?: string;
}

export interface RunsOptions {
  records: RunRecords;
  sessionRecords: SessionRecords;
  sessions: Sessions;
  endings: RunEndings;
  events: EventLog;
  planner: Planner;
  inbox: RunInbox;
  execute: (runId: string) => void;
}

/** Starts runs, each as its session's one run. */
export class Runs {
  readonly #options: RunsOptions;

  constructor(options: RunsOptions) {
    this.#options = options;
  }

  /** Starts a run, or steers the one under way. */
  async send(sessionKey: string, text: string): Promise<StoredRun> {
    const { sessionRecords, records, planner, inbox } = this.#options;
    // Each turn that gives nothing lost a race with a run that began or ended meanwhile.
    for (;;) {
      const session = await sessionRecords.get(sessionKey);
      const active = await records.activeIn(session);
      const run = active
        ? await inbox.receive(session, active, text)
        : await this.#start(session, await planner.message(session, text), false);
      if (run) return run;
    }
  }

  async runRoutine(
    user: User,
    routine: Routine,
    values: Arguments,
    { sessionId, profile, ...marks }: RunOptions = {},
  ): Promise<StoredRun> {
    const { sessions, sessionRecords, records, planner } = this.#options;
    const earlier = async (): Promise<StoredRun | undefined> => (marks.id ? records.get(marks.id) : undefined);
    const repeated = await earlier();
    if (repeated) return repeated;
    const planned = await planner.routine(user.id, routine, values);
    const named = sessionId ? await sessionRecords.owned(user.id, sessionId) : await sessions.create(user, profile);
    try {
      const session = await sessionRecords.get(named.id);
      const active = await records.activeIn(session);
      if (sessionId) await planner.refuseSecrets(Object.values(planned.task.use.arguments), user.id, session);
      const run = active ? undefined : await this.#start(session, asRow(planned, session), !sessionId, marks);
      if (run) return run;
      const winner = await earlier();
      if (!winner)
        throw new ProblemError('session_busy', 'A run is under way in this session. Wait for it, or stop it.');
      if (!sessionId) await sessions.end(named);
      return winner;
    } catch (error) {
      if (!sessionId) await sessions.end(named);
      throw error;
    }
  }

  /** Picks up runs that a crashed replica left, and ends those that cannot go on. */
  async reconcile(liveSessions: StoredSession[]): Promise<void> {
    const { records, endings, execute } = this.#options;
    const unfinished = await records.unfinished();
    for (const run of unfinished) {
      if ((await endings.mayGoOn(run)) && run.status !== 'waiting') execute(run.id);
    }
    await endings.tidyUpMissed(liveSessions, new Set(unfinished.map(({ id }) => id)));
  }

  async #start(
    session: StoredSession,
    planned: Planned<Task>,
    ownsSession: boolean,
    { id = uuid(), ...marks }: RunMarks = {},
  ): Promise<StoredRun | undefined> {
    const { records, sessionRecords, sessions, events, execute } = this.#options;
    if (session.batchId && session.batchId !== marks.batchId) throw batchHasSession();
    if (planned.secrets.length > 0) await (await sessions.pod(session)).keepSecrets(planned.secrets);
    // A person who took the controls between two rows keeps them, and the row waits.
    if (!session.batchId) await sessions.takeControlsBack(session);
    const startSeq = await events.lastSeq(session.id);
    const run: StoredRun = {
      id,
      ...marks,
      ownerId: session.ownerId,
      sessionId: session.name,
      sessionKey: session.id,
      ownsSession,
      status: 'queued',
      via: planned.task.kind === 'agent' || planned.task.kind === 'command' ? planned.task.kind : 'routine',
      text: planned.shownText,
      message: '',
      steps: [],
      outputs: {},
      usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
      createdAt: new Date().toISOString(),
      epoch: 0,
      tasks: [],
      inbox: [],
      replies: [],
      startSeq,
      handSeq: startSeq,
      ...withTasks([planned.task]),
    };
    const claim = async (): Promise<boolean> => {
      const claimed = await sessionRecords.update(session.id, (current) =>
        [undefined, session.activeRunId].includes(current.activeRunId) && !isSessionOver(current)
          ? { activeRunId: run.id, title: current.title ?? [...run.text].slice(0, titleCharacters).join('') }
          : undefined,
      );
      return claimed !== undefined;
    };
    if (!(await records.insert(run, claim))) return undefined;
    execute(run.id);
    return run;
  }
}
