/** The values of a batch's rows, checked before any of them runs. */
import {
  type BatchOptions,
  invalidArguments,
  type Output,
  OutputValue,
  type Routine,
  type RunArguments,
  type StoredRun,
} from '@watch-and-learn/contracts';
import type { FileSource } from '../files/run-files.ts';
import { type Arguments, dateContext, type Locale, settledArguments } from '../routines/replay/plan.ts';
import { quote } from '../routines/step-summary.ts';
import { rowsFor, type RowValues, sheetOfOutput } from '../sheets/index.ts';
import { checkEach } from './check-each.ts';

export interface RowReading extends Pick<BatchOptions, 'columns' | 'arguments'> {
  locale: Locale;
  ownFiles: FileSource;
}

export function asTexts(values: RunArguments = {}): Arguments {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, Array.isArray(value) ? value.map(String) : String(value)]),
  );
}

/** Each is taken as the arguments of a run are. */
export function rowsOfJson(routine: Routine, given: RunArguments[], reading: RowReading): Promise<RowValues[]> {
  const dates = dateContext(routine, reading.locale);
  return checkEach(given, (values) => ({
    arguments: settledArguments(routine, asTexts({ ...reading.arguments, ...values }), dates),
  }));
}

type Table = Pick<Output, 'name' | 'columns'>;

/** The one that is named, or else the only one. */
export function chooseTable(tables: Table[], name: string | undefined): Table {
  const [chosen, other] = tables.filter((table) => name === undefined || table.name === name);
  if (chosen && !other) return chosen;
  const names = tables.map((table) => quote(table.name)).join(', ');
  throw invalidArguments(names ? `source.output: must be one of ${names}.` : 'The source returns no table or list.');
}

export function tablesOfRoutine({ outputs = [] }: Routine): Table[] {
  return outputs.filter(({ kind }) => kind === 'table' || kind === 'list');
}

export function tablesOfRun({ outputs }: StoredRun): Table[] {
  return Object.entries(outputs).flatMap(([name, value]) => {
    if (!Array.isArray(value)) return [];
    const first: unknown = value[0];
    return { name, columns: first && typeof first === 'object' ? Object.keys(first) : undefined };
  });
}

/** A list has no headers of its own to match, so it feeds the routine's one value. */
export function columnsForTable(
  { parameters }: Routine,
  table: Table,
  { columns, arguments: fixed = {} }: Pick<BatchOptions, 'columns' | 'arguments'>,
): BatchOptions['columns'] {
  const open = parameters.filter(({ name, secret }) => !secret && !Object.hasOwn(fixed, name));
  const [only, other] = open.length > 1 ? open.filter(({ required }) => required) : open;
  const isPlain = !table.columns && only && !other && !Object.values(columns ?? {}).some(Boolean);
  return isPlain ? { [only.name]: table.name, ...columns } : columns;
}

/** With an empty `value`, this checks only the columns. */
export function rowsOfTable(routine: Routine, table: Table, value: unknown, reading: RowReading): Promise<RowValues[]> {
  const sheet = sheetOfOutput(table, OutputValue.parse(value));
  return rowsFor(routine, sheet, { ...reading, columns: columnsForTable(routine, table, reading) }, reading.locale);
}

export async function rowsOfRun(
  routine: Routine,
  run: StoredRun,
  output: string | undefined,
  reading: RowReading,
): Promise<RowValues[]> {
  const table = chooseTable(tablesOfRun(run), output);
  const value = run.outputs[table.name] as unknown[];
  return value.length > 0 ? rowsOfTable(routine, table, value, reading) : [];
}
