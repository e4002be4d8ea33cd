import {
  type ColumnChoices,
  type EditScheduleRequest,
  type Output,
  type Parameter,
  type Routine,
  type RunArguments,
  type Schedule,
  scheduleLimits,
} from '@watch-and-learn/contracts';
import type { Feeds } from '../batches/new/draft.ts';
import { argumentsOf, type Texts, textsOf, withoutSecrets } from '../routines/arguments.ts';
import { cronOf, type Repeat, repeatOf } from './repeat.ts';

/** A table or list that a routine returns. */
export interface Source {
  key: string;
  routine: Routine;
  output: Output;
}

/** A schedule as its form has it. */
export interface Draft {
  name: string;
  repeat: Repeat;
  routine: Routine;
  texts: Texts;
  source?: Source;
  sourceTexts: Texts;
  feeds: Feeds;
  browsers: number;
  /** Until one is chosen, the user's usual one. */
  profile?: string;
  lateMinutes: number;
}

export function sourcesAmong(routines: Routine[]): Source[] {
  return routines.flatMap((routine) =>
    (routine.outputs ?? [])
      .filter(({ kind }) => kind === 'table' || kind === 'list')
      .map((output) => ({ key: `${routine.id} ${output.name}`, routine, output })),
  );
}

/** Under their parameters' present names, and without those of parameters that are gone. */
function forParameters<Value>(parameters: Parameter[], values: Record<string, Value> = {}): Record<string, Value> {
  return Object.fromEntries(
    parameters.flatMap(({ name, formerNames = [] }) => {
      const found = Object.entries(values).find(([given]) => given === name || formerNames.includes(given));
      return found ? [[name, found[1]]] : [];
    }),
  );
}

function feedsOf(columns: ColumnChoices, values: RunArguments): Feeds {
  const texts = Object.entries(values).map(
    ([name, value]) => [name, Array.isArray(value) ? value.map(String) : String(value)] as const,
  );
  return { columns, arguments: Object.fromEntries(texts) };
}

export function draftOf(routine: Routine, sources: Source[], schedule?: Schedule): Draft {
  const given = schedule?.source;
  const source = sources.find(
    ({ routine, output }) => routine.id === given?.routineId && output.name === (given.output ?? output.name),
  );
  const values = forParameters(routine.parameters, schedule?.arguments);
  return {
    name: schedule?.name ?? '',
    repeat: repeatOf(schedule?.cron ?? '0 9 * * *'),
    routine,
    texts: textsOf(values),
    source,
    sourceTexts: textsOf(forParameters(source?.routine.parameters ?? [], given?.arguments)),
    feeds: feedsOf(forParameters(routine.parameters, schedule?.columns), source ? values : {}),
    browsers: schedule?.browsers ?? 1,
    profile: schedule && (schedule.profile ?? ''),
    lateMinutes: schedule?.lateMinutes ?? scheduleLimits.defaultLateMinutes,
  };
}

export function headersOf({ output }: Source): string[] {
  return output.columns ?? [output.name];
}

/** What the form shows and saves for each parameter: the chosen column, else one that is called as it is. */
export function columnsOf({ routine, feeds }: Draft, source: Source): ColumnChoices {
  const key = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const guesses = routine.parameters.map(({ name, label }): [string, string] => {
    const like = headersOf(source).find((header) => [key(name), key(label)].includes(key(header)));
    return [name, Object.hasOwn(feeds.arguments, name) ? '' : (like ?? '')];
  });
  return { ...Object.fromEntries(guesses), ...feeds.columns };
}

/** What is not set is `null`, which clears it. */
export function fieldsOf(draft: Draft): EditScheduleRequest {
  const { name, repeat, routine, texts, source, sourceTexts, feeds, browsers, profile, lateMinutes } = draft;
  const always = { name: name.trim() || null, cron: cronOf(repeat), profile: profile || null, lateMinutes };
  if (!source) {
    return {
      ...always,
      arguments: argumentsOf(withoutSecrets(routine.parameters), texts),
      source: null,
      columns: null,
      browsers: null,
    };
  }
  return {
    ...always,
    arguments: feeds.arguments,
    source: {
      routineId: source.routine.id,
      output: source.output.name,
      arguments: argumentsOf(withoutSecrets(source.routine.parameters), sourceTexts),
    },
    columns: columnsOf(draft, source),
    browsers,
  };
}
