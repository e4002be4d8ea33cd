import type { ColumnChoices } from '@watch-and-learn/contracts';
import { headerKey, type Named, namesOf } from '../columns.ts';
import type { SheetRow } from '../sheet.ts';

export interface Sought {
  parameters: Named[];
  columns?: ColumnChoices;
  headerLine?: number;
}

export interface Header {
  row: SheetRow;
  /** How many of its cells name a parameter or a chosen column. */
  matches: number;
}

/** How far down the header is sought, in lines that are not empty. */
export const linesSearched = 50;

export function widthOf({ cells }: SheetRow): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

/** The larger, among those that are as common. */
export function commonest(numbers: number[]): number {
  const groups = [...Map.groupBy(numbers, (number) => number)];
  return groups.sort(([a, as], [b, bs]) => bs.length - as.length || b - a)[0]?.[0] ?? 0;
}

/** The line that names the most parameters; if none names any, the first that is as wide as the table. */
export function findHeader(lines: SheetRow[], { parameters, columns = {}, headerLine }: Sought): Header | undefined {
  const names = [...parameters.flatMap(namesOf), ...Object.values(columns)];
  const keys = new Set(names.map(headerKey).filter(Boolean));
  const rate = (row: SheetRow): Header => ({ row, matches: keys.intersection(new Set(row.cells.map(headerKey))).size });
  if (headerLine !== undefined) return lines.filter(({ line }) => line === headerLine).map(rate)[0];

  const top = lines.slice(0, linesSearched).map(rate);
  const widths = top.map(({ row }) => widthOf(row));
  // A value far down that happens to be a parameter's name must not make a title of the rows above it.
  const isBelowRows = (index: number, width: number): boolean =>
    widths.slice(0, index).filter((each) => each >= width).length > (width > 1 ? 2 : 4);
  const [named] = top
    .filter(({ row, matches }, index) => matches > 1 || (matches === 1 && !isBelowRows(index, widthOf(row))))
    .sort((a, b) => b.matches - a.matches || widthOf(b.row) - widthOf(a.row));
  if (named) return named;

  const usual = commonest(widths.filter((width) => width > 1));
  const fillsWidth = ({ row }: Header): boolean =>
    widthOf(row) >= usual && row.cells.filter(Boolean).length >= usual / 2;
  return top.find(fillsWidth) ?? top[0];
}
