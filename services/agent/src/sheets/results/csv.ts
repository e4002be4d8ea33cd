import { stringify } from 'csv-stringify/sync';
import { guard } from '../formulas.ts';
import type { Table } from './tables.ts';

/** Without its byte-order mark, Excel would not take it for UTF-8. */
export async function* csvOf(table: Table, delimiter: string): AsyncIterable<string> {
  const lines = (rows: string[][]): string =>
    stringify(
      rows.map((cells) => cells.map(guard)),
      { delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]|^\s|\s$/ },
    );
  yield `\uFEFF${lines([table.headers])}`;
  for await (const rows of table.rows()) yield lines(rows);
}
