import { invalidArguments, limits, type Output, ProblemError } from '@watch-and-learn/contracts';

export interface SheetRow {
  /** As a spreadsheet numbers them: a quoted line break starts no new one. */
  line: number;
  cells: string[];
  /** By column: the day in an Excel date cell, which what it shows may leave open. */
  days?: Record<number, string>;
  /** By column: why a cell has no value that could be used. */
  faults?: Record<number, string>;
  /** Why its cells may not be under the right headers. */
  misfit?: string;
  hidden?: boolean;
}

export interface Sheet {
  headers: string[];
  rows: SheetRow[];
  /** Absent for a table that is no file. */
  headerLine?: number;
  name?: string;
  /** The Excel file's sheets that are not hidden. */
  names?: string[];
  /** Others would do as well as this sheet, and none was asked for. */
  rivals?: string[];
}

/** Room for titles and the header. The rows themselves are counted once those are known. */
export const mostLines = limits.batchRows + 100;

export function tooManyRows(): ProblemError {
  const most = limits.batchRows.toLocaleString('en');
  return new ProblemError('too_large', `The file has more than ${most} rows. Split it into several batches.`);
}

export function checkWidth(columns: number, line: number): void {
  if (columns <= limits.sheetColumns) return;
  throw new ProblemError('too_large', `Line ${line} has more than ${limits.sheetColumns} columns.`);
}

export function errorShown(error: string): string {
  return `Excel shows the error ${error} there.`;
}

export function isFilled({ cells }: Pick<SheetRow, 'cells'>): boolean {
  return cells.some((cell) => cell.trim() !== '');
}

/** A list is a table with one column, named as the output is. */
export function sheetOfOutput({ name, columns }: Pick<Output, 'name' | 'columns'>, value: unknown): Sheet {
  if (!Array.isArray(value)) throw invalidArguments(`The output “${name}” is not a table or a list.`);
  const records = (value as (string | Record<string, string>)[]).map((item) =>
    typeof item === 'string' ? { [name]: item } : item,
  );
  const found = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const headers = found.length > 0 ? found : (columns ?? [name]);
  const rows = records.map((record, index) => ({
    line: index + 1,
    cells: headers.map((header) => record[header] ?? ''),
  }));
  return { headers, rows: rows.filter(isFilled) };
}
