import type { Routine, RoutineTask, StoredSession, Task } from '@watch-and-learn/contracts';
import { newAgentTask } from '../agent/index.ts';
import type { Sites } from '../commands/index.ts';
import { filesOfUser } from '../files/run-files.ts';
import type { UserFiles } from '../files/user-files.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import type { Precedence } from './precedence.ts';
import { withFiles } from '../routines/replay/file-arguments.ts';
import { type Arguments, planRoutine } from '../routines/replay/plan.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { type Conceal, planWithoutSecrets, refuseSecretValues } from './person-input.ts';
import type { Planned } from './planned.ts';

export interface PlannerOptions {
  sessions: Sessions;
  sites: Sites;
  secrets: SavedSecrets;
  files: UserFiles;
  byPrecedence: Precedence;
  preferences: Pick<UserPreferences, 'of'>;
}

/** Turns what a person asks for into a task, with their secrets kept out of what is stored. */
export class Planner {
  readonly #options: PlannerOptions;

  constructor(options: PlannerOptions) {
    this.#options = options;
  }

  /** A routine or commands if the text is one of those, and otherwise a task for the agent. */
  async message(session: StoredSession, text: string): Promise<Planned<Task>> {
    const planned = await this.withoutModel(session, text);
    if (planned) return planned;
    const shownText = await this.shown(session, text);
    return { task: newAgentTask(shownText), secrets: [], shownText };
  }

  async withoutModel(session: StoredSession, text: string): Promise<Planned<Task> | undefined> {
    const { byPrecedence, sites, preferences } = this.#options;
    const conceal = await this.#concealer(session.ownerId, session);
    const locale = await preferences.of(session.ownerId);
    return byPrecedence(session.ownerId, text, (routines) =>
      planWithoutSecrets(text, routines, sites, conceal, locale),
    );
  }

  async routine(ownerId: string, routine: Routine, values: Arguments): Promise<Planned<RoutineTask>> {
    const { preferences, files } = this.#options;
    const planned = planRoutine(routine, values, undefined, await preferences.of(ownerId));
    const task = await withFiles(planned.task, filesOfUser(files, ownerId));
    const shownText = task.files ? await files.withNames(ownerId, planned.shownText) : planned.shownText;
    await this.refuseSecrets(Object.values(task.use.arguments), ownerId);
    return { ...planned, task, shownText };
  }

  /** The text as it may be stored. */
  async shown(session: StoredSession, text: string): Promise<string> {
    return (await this.#concealer(session.ownerId, session, false))(text);
  }

  /** With a session, also those that its browser has seen. */
  async refuseSecrets(values: string[], ownerId: string, session?: StoredSession): Promise<void> {
    await refuseSecretValues(values, await this.#concealer(ownerId, session));
  }

  async #concealer(ownerId: string, session?: StoredSession, lenient = true): Promise<Conceal> {
    const { redact } = await this.#options.secrets.known(ownerId);
    const pod = session?.status === 'ready' ? await this.#options.sessions.pod(session) : undefined;
    return async (text) => (pod ? pod.redact(redact(text), { lenient }) : redact(text));
  }
}
