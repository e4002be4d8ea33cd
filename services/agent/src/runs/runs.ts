import { randomUUID } from 'node:crypto';
import {
  isRunOver,
  isSessionOver,
  limits,
  type PodSecret,
  ProblemError,
  type ResumeRequest,
  type Routine,
  type SavedSecret,
  type StoredRun,
  type StoredSession,
  type Task,
  type User,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import { newAgentTask } from '../agent/index.ts';
import type { Sites } from '../commands/index.ts';
import { filesOfUser } from '../files/run-files.ts';
import type { UserFiles } from '../files/user-files.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import type { PlanMessage } from '../routines/message-planner.ts';
import { withFiles } from '../routines/replay/file-arguments.ts';
import { planRoutine } from '../routines/replay/index.ts';
import type { Arguments } from '../routines/replay/plan.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import { type EventLog, isTitleOf } from '../sessions/event-log.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import { sessionOverProblem, type Sessions } from '../sessions/sessions.ts';
import { asRow, batchHasSession } from './batch-rows.ts';
import { type Conceal, planDiscreetly, refuseSecretValues } from './person-input.ts';
import { hiddenSecret, type Planned } from './planned.ts';
import { meansDone, meansGoOn, meansStop, answersTask, supersedes, taskUnderWay } from './replies.ts';
import type { RunEndings } from './run-endings.ts';
import type { RunRecords } from './run-records.ts';
import { withTasks } from './transitions.ts';

const titleCharacters = 80;

/** What a person said to a run, with its secrets kept apart. */
interface Said extends Partial<Planned<Task>> {
  /** What the run reads, if that is not `shownText`. */
  answer?: string;
}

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
  sites: Sites;
  secrets: SavedSecrets;
  files: UserFiles;
  planMessage: PlanMessage;
  preferences: Pick<UserPreferences, 'of'>;
  execute: (runId: string) => void;
}

/** What people ask of runs: a message, a routine with values, a resume. */
export class Runs {
  readonly #options: RunsOptions;

  constructor(options: RunsOptions) {
    this.#options = options;
  }

  /** Starts a run, or steers the one under way. */
  async send(sessionKey: string, text: string): Promise<StoredRun> {
    // Each turn that gives nothing lost a race with a run that began or ended meanwhile.
    for (;;) {
      const { session, active } = await this.#current(sessionKey);
      const run = active
        ? await this.#steer(session, active, text)
        : await this.#start(
            session,
            (await this.#plan(session, text)) ?? (await this.#planAgent(session, text)),
            false,
          );
      if (run) return run;
    }
  }

  async runRoutine(
    user: User,
    routine: Routine,
    values: Arguments,
    { sessionId, profile, ...marks }: RunOptions = {},
  ): Promise<StoredRun> {
    const { sessions, sessionRecords, records } = this.#options;
    const earlier = async (): Promise<StoredRun | undefined> => (marks.id ? records.get(marks.id) : undefined);
    const repeated = await earlier();
    if (repeated) return repeated;
    const planned = planRoutine(routine, values, undefined, await this.#options.preferences.of(user.id));
    planned.task = await withFiles(planned.task, filesOfUser(this.#options.files, user.id));
    if (planned.task.files) planned.shownText = await this.#options.files.withNames(user.id, planned.shownText);
    const open = Object.values(planned.task.use.arguments);
    await refuseSecretValues(open, await this.#concealer(user.id));
    const named = sessionId ? await sessionRecords.owned(user.id, sessionId) : await sessions.create(user, profile);
    try {
      const { session, active } = await this.#current(named.id);
      if (sessionId) await refuseSecretValues(open, await this.#concealer(user.id, session));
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

  /** Unlike a message, its text is taken as the value that the run waits for, whatever it says. */
  async resume(run: StoredRun, { text = '' }: ResumeRequest): Promise<StoredRun> {
    const session = await this.#options.sessionRecords.get(run.sessionKey);
    const said =
      text.trim() && run.waitingFor?.reason === 'value' ? await this.#asValue(session, run, text) : undefined;
    const resumed =
      !isRunOver(run) &&
      (await (text.trim() && !said ? this.#steer(session, run, text, false) : this.#tell(session, run, said)));
    if (!resumed) throw new ProblemError('run_not_waiting', 'This run has ended. Send a new message instead.');
    return resumed;
  }

  /** Keeps the secret that a run waits for. */
  async saveAnswer({ ownerId, waitingFor }: StoredRun, value = ''): Promise<SavedSecret> {
    const { saveAs, origin } = waitingFor ?? {};
    if (!saveAs || !origin || !value.trim() || value.length > limits.secretCharacters) {
      const detail = `save: needs a run whose waitingFor has saveAs, and a text of up to ${limits.secretCharacters} characters.`;
      throw new ProblemError('invalid_request', detail);
    }
    return this.#options.secrets.createOrReplace(ownerId, { ...saveAs, origin, value });
  }

  /** The run goes last, so that an erasure which is cut short can be repeated. */
  async erase(run: StoredRun): Promise<void> {
    const { records, sessionRecords } = this.#options;
    if (!isRunOver(run)) throw new ProblemError('run_not_over', 'This run has not ended. Stop it first.');
    await sessionRecords.update(run.sessionKey, (session) =>
      isTitleOf(run.text, session) ? { title: undefined } : undefined,
    );
    await records.erase(run);
  }

  async giveControlsBack(sessionKey: string): Promise<void> {
    const { session, active } = await this.#current(sessionKey);
    if (active && (active.waitingFor?.reason ?? 'control') === 'control') await this.#tell(session, active);
    else await this.#options.sessions.takeControlsBack(session);
  }

  /** Picks up runs that a crashed replica left, and ends those that cannot go on. */
  async reconcile(): Promise<void> {
    const { records, endings, execute } = this.#options;
    const unfinished = await records.unfinished();
    for (const run of unfinished) {
      if ((await endings.mayGoOn(run)) && run.status !== 'waiting') execute(run.id);
    }
    await endings.tidyUpMissed(new Set(unfinished.map(({ id }) => id)));
  }

  async #current(sessionKey: string): Promise<{ session: StoredSession; active?: StoredRun }> {
    const session = await this.#options.sessionRecords.get(sessionKey);
    if (isSessionOver(session)) throw sessionOverProblem(session);
    const run = session.activeRunId ? await this.#options.records.get(session.activeRunId) : undefined;
    return { session, active: run && !isRunOver(run) ? run : undefined };
  }

  async #plan(session: StoredSession, text: string): Promise<Planned<Task> | undefined> {
    const { planMessage, sites } = this.#options;
    const conceal = await this.#concealer(session.ownerId, session);
    const locale = await this.#options.preferences.of(session.ownerId);
    return planMessage(session.ownerId, text, (routines) => planDiscreetly(text, routines, sites, conceal, locale));
  }

  async #planAgent(session: StoredSession, text: string): Promise<Planned<Task>> {
    const shownText = await this.#withoutKnownSecrets(session, text);
    return { task: newAgentTask(shownText), secrets: [], shownText };
  }

  async #withoutKnownSecrets(session: StoredSession, text: string): Promise<string> {
    return (await this.#concealer(session.ownerId, session, false))(text);
  }

  async #concealer(ownerId: string, session?: StoredSession, lenient = true): Promise<Conceal> {
    const { redact } = await this.#options.secrets.known(ownerId);
    const pod = session?.status === 'ready' ? await this.#options.sessions.pod(session) : undefined;
    return async (text) => (pod ? pod.redact(redact(text), { lenient }) : redact(text));
  }

  async #asValue(session: StoredSession, { waitingFor }: StoredRun, text: string): Promise<Said> {
    if (!waitingFor?.secret) {
      await refuseSecretValues([text], await this.#concealer(session.ownerId, session));
      if (!waitingFor?.file) return { shownText: text };
      return { shownText: await this.#options.files.withNames(session.ownerId, text), answer: text };
    }
    const name = randomUUID();
    const { parameter, saveAs } = waitingFor;
    // It serves the later rows in this browser too, unless it is a one-time code.
    if (session.batchId && parameter && saveAs) {
      await this.#options.sessionRecords.update(session.id, ({ answeredSecrets }) => ({
        answeredSecrets: { ...answeredSecrets, [parameter]: name },
      }));
    }
    return { shownText: hiddenSecret, answer: name, secrets: [{ name, value: text, origin: waitingFor.origin }] };
  }

  async #prepareBrowser(session: StoredSession, secrets: PodSecret[], takesControls = true): Promise<void> {
    const { sessions } = this.#options;
    if (secrets.length > 0) await (await sessions.pod(session)).keepSecrets(secrets);
    if (takesControls) await sessions.takeControlsBack(session);
  }

  async #start(
    session: StoredSession,
    planned: Planned<Task>,
    ownsSession: boolean,
    { id = uuid(), ...marks }: RunMarks = {},
  ): Promise<StoredRun | undefined> {
    const { records, sessionRecords, events, execute } = this.#options;
    if (session.batchId && session.batchId !== marks.batchId) throw batchHasSession();
    // A person who took the controls between two rows keeps them, and the row waits.
    await this.#prepareBrowser(session, planned.secrets, !session.batchId);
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

  /** Returns nothing if the run is over, so that the message starts the next. */
  async #steer(
    session: StoredSession,
    run: StoredRun,
    text: string,
    mayReplace = true,
  ): Promise<StoredRun | undefined> {
    const { records, endings } = this.#options;
    if (meansStop(run, text)) {
      await records.update(run.id, () => ({}), run.waitingFor?.secret ? hiddenSecret : text);
      return endings.stop(run);
    }
    const goesOn = meansGoOn(text) || meansDone(text);
    // A password can read as an address, or as a command of one word.
    const isSecret = run.waitingFor?.secret === true && !/\s/.test(text.trim());
    const isAnswer = goesOn || isSecret || answersTask(taskUnderWay(run.tasks), text);
    if (run.batchId && !isAnswer && run.waitingFor?.reason !== 'value') throw batchHasSession();
    const planned = isAnswer || run.batchId ? undefined : await this.#plan(session, text);
    if (planned && mayReplace && !run.ownsSession && supersedes(run, planned.task)) {
      await endings.stop(run, 'Left unfinished, for your next message.');
      return undefined;
    }
    if (planned) return this.#tell(session, run, planned);
    if (run.waitingFor?.reason === 'value')
      return this.#tell(session, run, goesOn ? undefined : await this.#asValue(session, run, text));
    return this.#tell(session, run, { shownText: await this.#withoutKnownSecrets(session, text) });
  }

  /** Returns nothing if the run ended first. */
  async #tell(session: StoredSession, run: StoredRun, said: Said = {}): Promise<StoredRun | undefined> {
    const { records, execute } = this.#options;
    const { shownText, answer = shownText, task, secrets = [] } = said;
    await this.#prepareBrowser(session, secrets);
    const told = await records.update(
      run.id,
      (current) => {
        if (isRunOver(current)) return undefined;
        // A question that came up after the person wrote is not the one that they answered.
        const asks = current.waitingFor?.reason === 'value' || current.waitingFor?.reason === 'confirmation';
        const waitedFor = asks && run.waitingSince !== current.waitingSince ? undefined : current.waitingFor;
        const heldSecret = (task && secrets.length > 0) || undefined;
        const inbox = [...current.inbox, { text: answer, task, heldSecret, waitedFor }];
        if (current.status !== 'waiting') return { inbox };
        return { inbox, status: 'queued', message: '', waitingFor: undefined, waitingSince: undefined };
      },
      shownText,
    );
    if (told) execute(told.id);
    return told;
  }
}
