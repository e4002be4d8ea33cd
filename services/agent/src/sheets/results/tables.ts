import { type BatchRow, type FileRef, isFileRef } from '@watch-and-learn/contracts';
import { headerKey, resultHeaders } from '../columns.ts';

/** Each call goes through the rows afresh, so that they never have to be in memory together. */
export type Rows = () => AsyncIterable<BatchRow>;

export interface Table {
  name: string;
  headers: string[];
  /** A few hundred at a time. */
  rows(): AsyncIterable<string[][]>;
}

/** What a cell says for a file output. */
export type NameFile = (file: FileRef) => string;

type Item = Record<string, string>;

const rowsPerGroup = 200;

export function filesIn(value: unknown): FileRef[] {
  return [value].flat().filter((item) => typeof item === 'object' && isFileRef(item));
}

/** Those of a list or table. A list has one column. */
function itemsIn(name: string, value: unknown): Item[] {
  if (!Array.isArray(value) || filesIn(value).length > 0) return [];
  return (value as (string | Item)[]).map((item) => (typeof item === 'string' ? { [name]: item } : item));
}

function cellFor(value: unknown, nameFile: NameFile): string {
  const files = filesIn(value);
  if (files.length > 0) return files.map(nameFile).join('\n');
  const items = [value ?? []].flat();
  return items.every((item) => typeof item === 'string') ? items.join('\n') : JSON.stringify(value);
}

function own<Value>(record: Record<string, Value> = {}, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

async function* inGroups(rows: Rows, cellsOf: (row: BatchRow) => string[][]): AsyncIterable<string[][]> {
  let group: string[][] = [];
  for await (const row of rows()) {
    group.push(...cellsOf(row));
    if (group.length < rowsPerGroup) continue;
    yield group;
    group = [];
  }
  yield group;
}

async function survey(rows: Rows): Promise<{
  hasLines: boolean;
  values: Set<string>;
  extras: Set<string>;
  /** Each with its columns, if it is a list or table. */
  outputs: Map<string, Set<string>>;
}> {
  const found = { hasLines: false, values: new Set<string>(), extras: new Set<string>() };
  const outputs = new Map<string, Set<string>>();
  for await (const row of rows()) {
    found.hasLines ||= row.line !== undefined;
    for (const name of Object.keys(row.arguments)) found.values.add(name);
    for (const header of Object.keys(row.extra ?? {})) found.extras.add(header);
    for (const [name, value] of Object.entries(row.outputs)) {
      outputs.set(name, new Set([...(outputs.get(name) ?? []), ...Object.keys(itemsIn(name, value)[0] ?? {})]));
    }
  }
  return { ...found, outputs };
}

/**
 * The results, a line for each row, and then a table for each list or table output, a line for each item.
 * Values stand under their parameters' names and no other header is like those, so the first can feed a new batch.
 */
export async function resultTables(rows: Rows, nameFile: NameFile): Promise<[Table, ...Table[]]> {
  const { hasLines, values, extras, outputs } = await survey(rows);
  const columns: [header: string, cell: (row: BatchRow) => string | number | undefined][] = [];
  const add = (name: string, role: string, cell: (typeof columns)[number][1]): void => {
    const isTaken = columns.some(([header]) => headerKey(header) === headerKey(name));
    columns.push([isTaken && role ? `${name} (${role})` : name, cell]);
  };
  add(resultHeaders.row, '', ({ number }) => number);
  if (hasLines) add(resultHeaders.line, '', ({ line }) => line);
  for (const name of values) add(name, '', (row) => own(row.arguments, name));
  for (const header of extras) add(header, 'not used', ({ extra }) => own(extra, header));
  add(resultHeaders.status, '', ({ status }) => status);
  add(resultHeaders.error, '', ({ error, waitingFor }) => (error ?? waitingFor)?.message);
  for (const name of outputs.keys()) add(name, 'output', (row) => cellFor(own(row.outputs, name), nameFile));

  const results: Table = {
    name: 'Results',
    headers: columns.map(([header]) => header),
    rows: () => inGroups(rows, (row) => [columns.map(([, cell]) => String(cell(row) ?? ''))]),
  };
  const details = [...outputs]
    .filter(([, keys]) => keys.size > 0)
    .map(([name, keys]): Table => ({
      name,
      headers: [resultHeaders.row, ...keys],
      rows: () =>
        inGroups(rows, (row) =>
          itemsIn(name, own(row.outputs, name)).map((item) => [
            String(row.number),
            ...[...keys].map((key) => own(item, key) ?? ''),
          ]),
        ),
    }));
  return [results, ...details];
}
