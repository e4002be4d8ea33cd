import {
  type BatchFileQuery,
  type ColumnChoices,
  invalidArguments,
  type Parameter,
  type Routine,
  type SheetProblem,
} from '@watch-and-learn/contracts';
import { inTurns } from '../in-turns.ts';
import { currentName } from '../routines/editing/names.ts';
import type { Locale } from '../routines/replay/plan.ts';
import { quote } from '../routines/step-summary.ts';
import type { DateOrder } from '../routines/wording/dates.ts';
import { writeList } from '../routines/wording/lists.ts';
import { headerKey, listed, matchColumns, namesOf, parameterInWords, resultHeaders } from './columns.ts';
import { ordersOf } from './dates.ts';
import { type Sheet, type SheetRow } from './sheet.ts';
import { type ReadValue, type ValueOptions, valueReader } from './values.ts';

export type RowOptions = Pick<BatchFileQuery, 'columns' | 'arguments'> & ValueOptions;

export interface RowValues {
  line?: number;
  /** With the fixed values, and any secret ones. */
  arguments: Record<string, string>;
  /** The cells of the columns that feed no parameter, by header. */
  extra?: Record<string, string>;
}

export interface CheckedRows {
  columns: ColumnChoices;
  rows: RowValues[];
  problems: SheetProblem[];
  twoWayDates: boolean;
}

const problemsNamed = 5;

function textIn({ cells, days }: SheetRow, column: number, { kind, dateOrder }: Parameter): string {
  return (kind === 'date' && dateOrder !== 'unknown' ? days?.[column] : undefined) ?? cells[column] ?? '';
}

/** Secrets are never kept in the open, and what an earlier batch's results say about a row is no part of this one's. */
function extraColumns({ parameters, outputs = [] }: Routine, { headers }: Sheet, used: string[]): [string, number][] {
  const isResults = headers.includes(resultHeaders.status);
  const earlier = [...Object.values(resultHeaders), ...outputs.flatMap(({ name }) => [name, `${name} (output)`])];
  const secrets = parameters.filter(({ secret }) => secret).flatMap(namesOf);
  const dropped = new Set([...secrets, ...(isResults ? earlier : [])].map(headerKey));
  return headers
    .map((header, index): [string, number] => [header, index])
    .filter(([header]) => !used.includes(header) && !dropped.has(headerKey(header)));
}

/** Which column feeds which parameter, and what is wrong before any row is looked at. */
function planColumns(
  { parameters }: Routine,
  sheet: Sheet,
  options: RowOptions,
): Pick<CheckedRows, 'columns' | 'problems'> {
  const fixed = Object.keys(options.arguments ?? {});
  const choices = { ...Object.fromEntries(fixed.map((name) => [name, ''])), ...options.columns };
  const strangers = fixed.filter((name) => !parameters.some((parameter) => parameter.name === name));
  if (strangers.length > 0) throw invalidArguments(`This routine has no parameter ${listed(strangers)}.`);
  const { columns, problems } = matchColumns(parameters, sheet.headers, choices);

  for (const parameter of parameters) {
    const { name, required, secret } = parameter;
    const sources = Number(Object.hasOwn(columns, name)) + Number(fixed.includes(name));
    const say = (message: string): number => problems.push({ parameter: name, message });
    if (sources === 2) say(`${parameterInWords(parameter)} has both a column and a fixed value.`);
    if (sources > 0 || !required || secret || problems.some((problem) => problem.parameter === name)) continue;
    say(`The column for ${parameterInWords(parameter)} is missing. The columns are ${listed(sheet.headers)}.`);
  }
  const takesValues = parameters.some(({ secret }) => !secret);
  if (takesValues && problems.length === 0 && Object.keys(columns).length === 0) {
    const wanted = parameters.map(parameterInWords).join(', ');
    problems.push({ message: `No column feeds any of ${wanted}. The columns are ${listed(sheet.headers)}.` });
  }
  if (sheet.rivals?.length) {
    const names = listed([sheet.name ?? '', ...sheet.rivals]);
    problems.unshift({ message: `The file has several sheets that could be meant: ${names}. Choose a sheet.` });
  }
  if (sheet.headerLine && sheet.rows.length === 0) {
    problems.push({ message: `The file has no rows below its headers, which are on line ${sheet.headerLine}.` });
  }
  return { columns, problems };
}

/** Scripts and schedules may still use a name that a parameter had before. */
function underPresentNames<Value>({ parameters }: Routine, values: Record<string, Value> = {}): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [currentName(parameters, name), value]));
}

/** Checks every row as its run would, and gathers all that is wrong. */
export async function checkRows(
  routine: Routine,
  sheet: Sheet,
  asked: RowOptions,
  locale: Locale = {},
): Promise<CheckedRows> {
  const options = {
    ...asked,
    columns: underPresentNames(routine, asked.columns),
    arguments: underPresentNames(routine, asked.arguments),
  };
  const { columns, problems } = planColumns(routine, sheet, options);
  const [given, fed] = [new Map(Object.entries(options.arguments)), new Map(Object.entries(columns))];
  const fixed: [string, string][] = [];
  const feeds: { parameter: Parameter; header: string; column: number; read: ReadValue }[] = [];
  let twoWayDates = false;

  for (const parameter of routine.parameters) {
    const [value, header] = [given.get(parameter.name), fed.get(parameter.name)];
    const shown = new Set<DateOrder>();
    const read = valueReader(routine, parameter, options, locale, shown);
    if (header !== undefined) {
      const column = sheet.headers.indexOf(header);
      feeds.push({ parameter, header, column, read });
      if (parameter.kind !== 'date' || parameter.dateOrder === 'unknown') continue;
      for await (const text of inTurns(new Set(sheet.rows.map((row) => textIn(row, column, parameter))))) {
        const [order, other] = ordersOf(text);
        if (other) twoWayDates = true;
        else if (order) shown.add(order);
      }
    } else if (value !== undefined) {
      const text = Array.isArray(value) ? writeList(value.map(String)) : String(value);
      const isWrongList = Array.isArray(value) && parameter.kind !== 'list' && !parameter.multiple;
      const reading = isWrongList ? { fault: 'It takes one value, and not a list.' } : await read(text);
      if ('value' in reading) fixed.push([parameter.name, reading.value]);
      else problems.push({ parameter: parameter.name, message: `${parameterInWords(parameter)}: ${reading.fault}` });
    }
  }

  const extras = extraColumns(routine, sheet, [...fed.values()]);
  const rows: RowValues[] = [];
  for await (const row of inTurns(sheet.rows)) {
    const { line } = row;
    const place = `${sheet.headerLine ? 'Line' : 'Row'} ${line}`;
    const values = [...fixed];
    if (row.misfit) problems.push({ line, message: `${place}: ${row.misfit}` });
    for (const { parameter, header, column, read } of row.misfit ? [] : feeds) {
      const fault = row.faults?.[column];
      const reading = fault ? { fault } : await read(textIn(row, column, parameter));
      if ('fault' in reading) {
        problems.push({ line, parameter: parameter.name, message: `${place}, ${quote(header)}: ${reading.fault}` });
      } else if (reading.value || !parameter.secret) values.push([parameter.name, reading.value]);
    }
    const extra = extras.map(([header, column]): [string, string] => [header, row.cells[column] ?? '']);
    rows.push({
      ...(sheet.headerLine && { line }),
      arguments: Object.fromEntries(values),
      ...(extra.length > 0 && { extra: Object.fromEntries(extra) }),
    });
  }
  return { columns, rows, problems, twoWayDates };
}

export function refuseIfAny(problems: string[]): void {
  if (problems.length === 0) return;
  const more = problems.length - problemsNamed;
  const rest = more > 0 ? [more === 1 ? 'There is 1 more problem.' : `There are ${more} more problems.`] : [];
  throw invalidArguments([...problems.slice(0, problemsNamed), ...rest, 'Nothing has run.'].join(' '));
}

/** The rows to run, or a refusal that names the first things wrong. */
export async function rowsFor(
  routine: Routine,
  sheet: Sheet,
  options: RowOptions,
  locale?: Locale,
): Promise<RowValues[]> {
  const { rows, problems } = await checkRows(routine, sheet, options, locale);
  refuseIfAny(problems.map(({ message }) => message));
  return rows;
}
