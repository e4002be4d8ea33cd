import { randomUUID } from 'node:crypto';
import {
  isRunOver,
  limits,
  ProblemError,
  type ResumeRequest,
  type SavedSecret,
  type StoredRun,
  type StoredSession,
  type Task,
} from '@watch-and-learn/contracts';
import type { UserFiles } from '../files/user-files.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { batchHasSession } from './batch-rows.ts';
import { hiddenSecret, type Planned } from './planned.ts';
import type { Planner } from './planner.ts';
import { answersTask, meansDone, meansGoOn, meansStop, supersedes, taskUnderWay } from './replies.ts';
import type { RunEndings } from './run-endings.ts';
import type { RunRecords } from './run-records.ts';

/** What a person said to a run, with its secrets kept apart. */
interface Said extends Partial<Planned<Task>> {
  /** What the run reads, if that is not `shownText`. */
  answer?: string;
}

export interface RunInboxOptions {
  records: RunRecords;
  sessionRecords: SessionRecords;
  sessions: Sessions;
  endings: RunEndings;
  planner: Planner;
  secrets: SavedSecrets;
  files: UserFiles;
  execute: (runId: string) => void;
}

/** Takes what a person says to a run that is under way into its inbox, and wakes the run. */
export class RunInbox {
  readonly #options: RunInboxOptions;

  constructor(options: RunInboxOptions) {
    this.#options = options;
  }

  /** Unlike a message, its text is taken as the value that the run waits for, whatever it says. */
  async resume(run: StoredRun, { text = '' }: ResumeRequest): Promise<StoredRun> {
    const session = await this.#options.sessionRecords.get(run.sessionKey);
    const said =
      text.trim() && run.waitingFor?.reason === 'value' ? await this.#asValue(session, run, text) : undefined;
    const resumed =
      !isRunOver(run) &&
      (await (text.trim() && !said ? this.receive(session, run, text, false) : this.#tell(session, run, said)));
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

  async giveControlsBack(sessionKey: string): Promise<void> {
    const { sessionRecords, records, sessions } = this.#options;
    const session = await sessionRecords.get(sessionKey);
    const active = await records.activeIn(session);
    if (active && (active.waitingFor?.reason ?? 'control') === 'control') await this.#tell(session, active);
    else await sessions.takeControlsBack(session);
  }

  /** Returns nothing if the run is over, so that the message starts the next. */
  async receive(
    session: StoredSession,
    run: StoredRun,
    text: string,
    mayReplace = true,
  ): Promise<StoredRun | undefined> {
    const { records, endings, planner } = this.#options;
    if (meansStop(run, text)) {
      await records.update(run.id, () => ({}), run.waitingFor?.secret ? hiddenSecret : text);
      return endings.stop(run);
    }
    const goesOn = meansGoOn(text) || meansDone(text);
    // A password can read as an address, or as a command of one word.
    const isSecret = run.waitingFor?.secret === true && !/\s/.test(text.trim());
    const isAnswer = goesOn || isSecret || answersTask(taskUnderWay(run.tasks), text);
    if (run.batchId && !isAnswer && run.waitingFor?.reason !== 'value') throw batchHasSession();
    const planned = isAnswer || run.batchId ? undefined : await planner.withoutModel(session, text);
    if (planned && mayReplace && !run.ownsSession && supersedes(run, planned.task)) {
      await endings.stop(run, 'Left unfinished, for your next message.');
      return undefined;
    }
    if (planned) return this.#tell(session, run, planned);
    if (run.waitingFor?.reason === 'value')
      return this.#tell(session, run, goesOn ? undefined : await this.#asValue(session, run, text));
    return this.#tell(session, run, { shownText: await planner.shown(session, text) });
  }

  /** Returns nothing if the run ended first. */
  async #tell(session: StoredSession, run: StoredRun, said: Said = {}): Promise<StoredRun | undefined> {
    const { records, sessions, execute } = this.#options;
    const { shownText, answer = shownText, task, secrets = [] } = said;
    if (secrets.length > 0) await (await sessions.pod(session)).keepSecrets(secrets);
    await sessions.takeControlsBack(session);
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

  async #asValue(session: StoredSession, { waitingFor }: StoredRun, text: string): Promise<Said> {
    if (!waitingFor?.secret) {
      await this.#options.planner.refuseSecrets([text], session.ownerId, session);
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
}
