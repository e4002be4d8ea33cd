import { plainLine } from '../plain-text.ts';

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A line for each row, whatever its cells hold. */
export function table(rows: string[][], indent = ''): string {
  const lines = rows.map((cells) => cells.map(plainLine));
  const widths: number[] = [];
  for (const cells of lines)
    cells.forEach(({ length }, column) => (widths[column] = Math.max(widths[column] ?? 0, length)));
  const padded = (cells: string[]): string[] => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return lines.map((cells) => (indent + padded(cells).join('  ')).trimEnd()).join('\n');
}
