import type { BatchPreview, Routine } from '@watch-and-learn/contracts';
import { hiddenSecret } from '../runs/planned.ts';
import type { Locale } from '../routines/replay/plan.ts';
import { headerKey, namesOf, resultHeaders } from './columns.ts';
import { checkRows, type RowOptions, type RowValues } from './rows.ts';
import type { Sheet } from './sheet.ts';
import { fileNamesIn } from './values.ts';

const rowsShown = 5;
const problemsShown = 100;
const linesNamed = 5;
/** How Excel writes a number of twelve digits or more to a CSV file. */
const shortenedNumber = /^-?\d(?:[.,]\d+)?E\+\d\d$/;

function warning(what: string, lines: number[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > linesNamed ? ` and ${lines.length - linesNamed} more` : '';
  return [`${what}: ${lines.length > 1 ? 'lines' : 'line'} ${lines.slice(0, linesNamed).join(', ')}${more}.`];
}

function repeatedLines(rows: RowValues[]): number[] {
  const seen = new Set<string>();
  return rows.flatMap(({ line, arguments: values }) => {
    const before = seen.size;
    return seen.add(JSON.stringify(values)).size === before && line ? line : [];
  });
}

function warningsAbout({ headers, rows }: Sheet, checked: RowValues[]): string[] {
  const status = headers.indexOf(resultHeaders.status);
  const done = rows.filter(({ cells }) => /^(?:succeeded|unknown|running|waiting)$/.test(cells[status] ?? ''));
  const totals = rows
    .slice(-1)
    .filter(({ cells }) => /^(?:(?:grand )?totals?|sum):?$/i.test(cells.find(Boolean) ?? ''));
  const shortened = checked.filter((row) => Object.values(row.arguments).some((value) => shortenedNumber.test(value)));
  const linesOf = (some: { line?: number }[]): number[] => some.flatMap(({ line }) => line ?? []);
  return [
    ...warning('Done or begun in an earlier batch, and would run again', linesOf(done)),
    ...warning('Hidden in Excel, and would run all the same', linesOf(rows.filter(({ hidden }) => hidden))),
    ...warning('Looks like a total, and would run as a row', linesOf(totals)),
    ...warning('Holds a number such as 4.7E+12, whose last digits Excel may have dropped', linesOf(shortened)),
    ...warning('The same as an earlier row, and would run too', repeatedLines(checked)),
  ];
}

/** What a batch of this sheet would do. */
export async function previewOf(
  routine: Routine,
  sheet: Sheet,
  options: RowOptions,
  locale: Locale,
): Promise<BatchPreview> {
  const { columns, rows, problems, twoWayDates } = await checkRows(routine, sheet, options, locale);
  const columnOf = (name: string): number => sheet.headers.indexOf(columns[name] ?? '');
  const secretParameters = routine.parameters.filter(({ secret }) => secret);
  const secrets = secretParameters.map(({ name }) => name);
  const secretKeys = secretParameters.flatMap(namesOf).map(headerKey);
  const isSecret = sheet.headers.map(
    (header) => secretKeys.includes(headerKey(header)) || secrets.some((name) => columns[name] === header),
  );
  const fileNames = routine.parameters
    .filter(({ kind }) => kind === 'file')
    .flatMap((parameter) =>
      sheet.rows.flatMap(({ cells }) => fileNamesIn(cells[columnOf(parameter.name)] ?? '', parameter)),
    );
  return {
    sheet: sheet.name,
    sheets: sheet.names,
    isSheetOpen: sheet.rivals && sheet.rivals.length > 0,
    headerLine: sheet.headerLine,
    headers: sheet.headers,
    total: rows.length,
    rows: sheet.rows.slice(0, rowsShown).map(({ cells }, index) => ({
      line: rows[index]?.line,
      cells: cells.map((cell, column) => (cell && isSecret[column] ? hiddenSecret : cell)),
      arguments: Object.fromEntries(
        Object.entries(rows[index]?.arguments ?? {}).filter(([name]) => !secrets.includes(name)),
      ),
    })),
    columns,
    problems: problems.slice(0, problemsShown),
    problemCount: problems.length,
    warnings: warningsAbout(sheet, problems.length > 0 ? [] : rows),
    twoWayDates,
    fileNames: [...new Set(fileNames)],
  };
}
