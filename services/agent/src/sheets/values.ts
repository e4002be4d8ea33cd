import { isDeepStrictEqual } from 'node:util';
import { limits, type Parameter, ProblemError, type Routine } from '@watch-and-learn/contracts';
import { plainName } from '../files/names.ts';
import type { FileSource } from '../files/run-files.ts';
import { blankPicks, dateContext, type Locale } from '../routines/replay/plan.ts';
import { readArgument } from '../routines/wording/arguments.ts';
import type { DateOrder } from '../routines/wording/dates.ts';
import { readList, writeList } from '../routines/wording/lists.ts';
import type { Reading } from '../routines/wording/read-date.ts';
import { readDateCell } from './dates.ts';

export interface ValueOptions {
  dateOrder?: DateOrder;
  /** The id of a file, by the name that the sheet gives it. */
  files?: Record<string, string>;
  ownFiles?: Pick<FileSource, 'resolve'>;
}

export type ReadValue = (text: string) => Promise<Reading>;

export function fileNamesIn(text: string, { multiple }: Parameter): string[] {
  return ((multiple && readList(text)) || [text]).filter(Boolean);
}

/** Its name without any folder, which people can read; but its id where that name would not lead to it. */
async function fileArgument(written: string, { files = {}, ownFiles }: ValueOptions): Promise<string> {
  const name = plainName(written);
  const id = Object.hasOwn(files, written) ? files[written] : undefined;
  const meant = await ownFiles?.resolve(id ?? name);
  if (id === undefined) return name;
  return meant && isDeepStrictEqual(meant, await ownFiles?.resolve(name).catch(() => undefined)) ? name : id;
}

async function readFileNames(text: string, parameter: Parameter, options: ValueOptions): Promise<Reading> {
  try {
    const names = await Promise.all(fileNamesIn(text, parameter).map((name) => fileArgument(name, options)));
    return { value: parameter.multiple ? writeList(names) : names.join('') };
  } catch (error) {
    if (error instanceof ProblemError && error.code === 'invalid_arguments') return { fault: error.message };
    throw error;
  }
}

/** An empty cell leaves its field empty. It never stands for the taught value, which belongs to some other record. */
export function valueReader(
  routine: Routine,
  parameter: Parameter,
  options: ValueOptions,
  locale: Locale,
  shown: Set<DateOrder>,
): ReadValue {
  const { name, kind, required } = parameter;
  const dates = dateContext(routine, locale);
  const picks = blankPicks(routine.steps, new Map([[name, '']])).length > 0;
  const mayBeEmpty = !required && !picks && (kind === undefined || kind === 'date');

  async function read(text: string): Promise<Reading> {
    if (text.length > limits.argumentCharacters)
      return { fault: `It has over ${limits.argumentCharacters} characters.` };
    if (parameter.secret) return { value: text };
    if (text.trim() === '') return mayBeEmpty ? { value: '' } : { fault: 'It is empty, and a value is needed.' };
    if (kind === 'file') return readFileNames(text, parameter, options);
    if (kind === 'date' && dates) return readDateCell(text, parameter, dates, shown, options.dateOrder);
    return kind ? readArgument(text, parameter, dates) : { value: text };
  }

  const known = new Map<string, Reading>();
  return async (text) => {
    const reading = known.get(text) ?? (await read(text));
    known.set(text, reading);
    return reading;
  };
}
