import type { PageElement } from '@watch-and-learn/contracts';
import { functionWords } from '../../routines/wording/english.ts';
import { isSameName, wordsAround } from './words.ts';

/** The elements in the rows that are about the name. A row that says “invited by Ann” is not Ann's. */
export function inNamedRow(name: string, elements: PageElement[]): PageElement[] {
  const titleOf = ({ target: { row } }: PageElement): string => row?.identity ?? row?.texts[0] ?? '';
  const titled = elements.filter((element) => isSameName(titleOf(element), name));
  if (titled.length > 0) return titled;

  const having = (test: (cell: string, isTitle: boolean) => boolean): PageElement[] =>
    elements.filter((element) => element.target.row?.texts.some((cell) => test(cell, cell === titleOf(element))));
  const isAbout = (cell: string, isTitle: boolean): boolean => {
    const before = wordsAround(cell, name)?.before;
    return before !== undefined && !before.some((word) => (isTitle ? word === 'by' : functionWords.has(word)));
  };
  const likely = having((cell, isTitle) => (isTitle ? isAbout(cell, true) : isSameName(cell, name)));
  return likely.length > 0 ? likely : having(isAbout);
}

/** Those of `found` in the row at that place. In a table with headers, rows that lack the target count too. */
export function inNumberedRow(place: number, found: PageElement[], all: PageElement[]): PageElement[] {
  const inRows = found.filter(({ target }) => target.row);
  const headers = inRows[0]?.target.row?.columns;
  const cellsOf = ({ target }: PageElement): string => JSON.stringify(target.row?.texts);
  if (!headers) return inRows.slice(place, place + 1 || undefined);
  const inTable = all.filter(({ target }) => target.row?.columns?.some((column) => column && headers.includes(column)));
  const rows = inTable.map(cellsOf).filter((cells) => cells !== JSON.stringify(headers));
  const meant = [...new Set(rows)].at(place);
  return inRows.filter((element) => cellsOf(element) === meant);
}
