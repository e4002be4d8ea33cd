import {
  invalidArguments,
  ProblemError,
  type Routine,
  type RunArguments,
  scheduleLimits,
  type StoredOccurrence,
  type StoredSchedule,
  textsIn,
  type User,
} from '@watch-and-learn/contracts';
import type { Batches } from '../batches/batches.ts';
import { asTexts, chooseTable, rowsOfTable, tablesOfRoutine } from '../batches/row-values.ts';
import { filesOfUser } from '../files/run-files.ts';
import type { UserFiles } from '../files/user-files.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { currentName } from '../routines/editing/names.ts';
import type { Library } from '../routines/library.ts';
import { withFiles } from '../routines/replay/file-arguments.ts';
import { type Arguments, dateContext, type Locale, planRoutine } from '../routines/replay/plan.ts';
import { readArgument } from '../routines/wording/arguments.ts';
import { dayIn } from '../routines/wording/relative-dates.ts';
import { refuseSecretValues } from '../runs/person-input.ts';
import type { Runs } from '../runs/runs.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';

export interface JobsParts {
  library: Pick<Library, 'get'>;
  preferences: Pick<UserPreferences, 'of'>;
  profiles: Pick<Profiles, 'checkRoom'>;
  secrets: Pick<SavedSecrets, 'known'>;
  files: Pick<UserFiles, 'find' | 'resolve'>;
  runs: Pick<Runs, 'runRoutine'>;
  batches: Pick<Batches, 'create'>;
}

/** A routine, with its arguments for one occurrence. */
interface Call {
  routine: Routine;
  values: Arguments;
}

/** Dates are reckoned from the day on which it fell due, even if it starts after midnight. */
function callAt(dueAt: string, routine: Routine, written: RunArguments, locale: Locale): Call {
  const context = dateContext(routine, locale);
  const dates = context && { ...context, today: dayIn(locale.timeZone, dueAt) };
  const values = Object.entries(asTexts(written)).map(([given, value]): [string, string | string[]] => {
    const name = currentName(routine.parameters, given);
    const parameter = routine.parameters.find((each) => each.name === name);
    if (parameter?.secret)
      throw invalidArguments(
        `${name} is a secret, and a schedule stores none. Save it as a secret for its site, or use a profile that is signed in.`,
      );
    if (parameter?.kind !== 'date' || Array.isArray(value)) return [name, value];
    const reading = readArgument(value, parameter, dates);
    if ('fault' in reading) throw invalidArguments(`${name}, on ${dates?.today}: ${reading.fault}`);
    return [name, reading.value];
  });
  return { routine, values: Object.fromEntries(values) };
}

/** Checks and starts what a schedule runs: one routine, or a pair as a batch. */
export class Jobs {
  readonly #parts: JobsParts;

  constructor(parts: JobsParts) {
    this.#parts = parts;
  }

  /** Throws what would keep it from starting at any of these times. */
  async check(schedule: StoredSchedule, times: string[]): Promise<void> {
    const { ownerId, source, columns, browsers, profile } = schedule;
    if (!source && (columns ?? browsers) !== undefined)
      throw invalidArguments('columns and browsers are for a pair, which has a source.');
    const written = textsIn([schedule.arguments, source?.arguments]);
    if (JSON.stringify([schedule.arguments, source, columns]).length > scheduleLimits.argumentCharacters) {
      throw invalidArguments(`A schedule's arguments may have ${scheduleLimits.argumentCharacters} characters in all.`);
    }
    for (const dueAt of times) await this.#checkedCalls(schedule, dueAt);
    const { redact } = await this.#parts.secrets.known(ownerId);
    await refuseSecretValues(written, async (text) => redact(text));
    await this.#parts.profiles.checkRoom(ownerId, profile);
  }

  /** Harmless to repeat. */
  async start(
    owner: User,
    schedule: StoredSchedule,
    { id, dueAt }: StoredOccurrence,
  ): Promise<Pick<StoredOccurrence, 'runId' | 'batchId'>> {
    const { runs, batches, profiles } = this.#parts;
    const { id: scheduleId, name, profile, columns, browsers } = schedule;
    const { main, first } = await this.#checkedCalls(schedule, dueAt);
    await profiles.checkRoom(owner.id, profile);
    if (!first)
      return { runId: (await runs.runRoutine(owner, main.routine, main.values, { id, scheduleId, profile })).id };

    const source = { routineId: first.routine.id, arguments: first.values, output: schedule.source?.output };
    const request = { name, source, arguments: main.values, columns, browsers, profile };
    return { batchId: (await batches.create(owner, main.routine, request, { id, scheduleId })).id };
  }

  async #checkedCalls(schedule: StoredSchedule, dueAt: string): Promise<{ main: Call; first?: Call }> {
    const { library, preferences, files } = this.#parts;
    const { ownerId, source, columns, timeZone } = schedule;
    const locale = { ...(await preferences.of(ownerId)), timeZone };
    const ownFiles = filesOfUser(files, ownerId);
    const callOf = async (id: string, written: RunArguments = {}): Promise<Call> => {
      const routine = await library.get(ownerId, id);
      if (!routine) throw new ProblemError('not_found', 'Its routine does not exist, or is not shared with you.');
      return callAt(dueAt, routine, written, locale);
    };

    const main = await callOf(schedule.routineId, schedule.arguments);
    const first = source && (await callOf(source.routineId, source.arguments));
    const { routine, values } = first ?? main;
    await withFiles(planRoutine(routine, values, undefined, locale).task, ownFiles);
    if (first) {
      const table = chooseTable(tablesOfRoutine(first.routine), source.output);
      await rowsOfTable(main.routine, table, [], { columns, arguments: main.values, ownFiles, locale });
    }
    return { main, first };
  }
}
