import { posix } from 'node:path';
import { invalidArguments, limits, ProblemError } from '@watch-and-learn/contracts';
import { checkWidth, errorShown, isFilled, mostLines, type SheetRow, tooManyRows } from '../sheet.ts';
import { type NumberReader, numberReader } from './excel-numbers.ts';
import { openParts, type VisitPart } from './excel-parts.ts';

export interface ExcelSheet {
  name: string;
  /** Its lines that are not empty. */
  read(): Promise<SheetRow[]>;
}

interface Workbook {
  visit: VisitPart;
  strings: string[];
  /** By a cell's style. */
  numbers: NumberReader[];
}

interface Cell {
  column: number;
  type: string;
  style: number;
  value?: string;
  hasFormula?: boolean;
}

const isOn = (flag: string | undefined): boolean => flag === '1' || flag === 'true';

/** Excel writes a character that XML cannot hold as `_x000D_`. */
function cellText(text: string): string {
  return text
    .replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, '\n')
    .trim();
}

/** From 0, for a reference such as `AB12`. */
function columnOf(reference: string): number {
  return [...reference.replace(/\d+$/, '')].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0) - 1;
}

async function readLinks(visit: VisitPart, part: string): Promise<{ id?: string; type?: string; path: string }[]> {
  const { dir, base } = posix.parse(part);
  const links: { id?: string; type?: string; path: string }[] = [];
  await visit(posix.join(dir, '_rels', `${base}.rels`), {
    open(_name, { Id: id, Type: type, Target: target }) {
      if (target) links.push({ id, type: type?.split('/').pop(), path: posix.resolve('/', dir, target).slice(1) });
    },
  });
  return links;
}

async function readStrings(visit: VisitPart, path: string): Promise<string[]> {
  const strings: string[] = [];
  let runs = '';
  await visit(path, {
    close(name, text, parent) {
      // `rPh` holds how a Japanese word is pronounced, which is no part of the cell.
      if (name === 't' && parent !== 'rPh') runs += text;
      if (name !== 'si') return;
      strings.push(cellText(runs));
      runs = '';
    },
  });
  return strings;
}

async function readNumberFormats(visit: VisitPart, path: string, countsFrom1904: boolean): Promise<NumberReader[]> {
  const codes = new Map<number, string | undefined>();
  const styles: number[] = [];
  await visit(path, {
    open(name, { numFmtId = 0, formatCode }, parent) {
      if (name === 'numFmt' && parent === 'numFmts') codes.set(Number(numFmtId), formatCode?.slice(0, 255));
      if (name === 'xf' && parent === 'cellXfs') styles.push(Number(numFmtId));
    },
  });
  const readers = new Map<number, NumberReader>();
  return styles.map((id) => (value) => {
    const reader = readers.get(id) ?? numberReader(id, codes.get(id), countsFrom1904);
    readers.set(id, reader);
    return reader(value);
  });
}

function valueOf(cell: Cell, { strings, numbers }: Workbook): { text: string; day?: string; fault?: string } {
  const { type, value = '' } = cell;
  if (cell.hasFormula && value === '' && type !== 'str') {
    return { text: '', fault: 'Its formula has no value yet. Open the file in Excel and save it.' };
  }
  if (value === '') return { text: '' };
  if (type === 's') return { text: strings[Number(value)] ?? '' };
  if (type === 'b') return { text: isOn(value) ? 'TRUE' : 'FALSE' };
  if (type === 'e') return { text: value, fault: errorShown(value) };
  if (type === 'd') return { text: value.replace(/T00:00[:.0]*Z?$/, ''), day: value.slice(0, 10) };
  if (type !== 'n' || !Number.isFinite(Number(value))) return { text: cellText(value) };
  return (numbers[cell.style] ?? numberReader(0, undefined, false))(Number(value));
}

async function readLines(workbook: Workbook, path: string): Promise<SheetRow[]> {
  const lines: SheetRow[] = [];
  let row: SheetRow = { line: 0, cells: [] };
  let cell: Cell = { column: -1, type: 'n', style: 0 };
  // Cells share their texts, so a small file can stand for a huge table.
  let size = 0;

  function addCell(): void {
    const { text, day, fault } = valueOf(cell, workbook);
    if (text === '' && !fault) return;
    checkWidth(cell.column + 1, row.line);
    size += text.length + Math.max(0, cell.column - row.cells.length);
    if (size > limits.sheetBytes) throw new ProblemError('too_large', 'The sheet holds too much text for one batch.');
    while (row.cells.length < cell.column) row.cells.push('');
    row.cells[cell.column] = text;
    if (day) (row.days ??= {})[cell.column] = day;
    if (fault) (row.faults ??= {})[cell.column] = fault;
  }

  await workbook.visit(path, {
    open(name, { r: place, t: type = 'n', s: style = 0, hidden }) {
      if (name === 'c') cell = { column: place ? columnOf(place) : cell.column + 1, type, style: Number(style) };
      if (name !== 'row') return;
      row = { line: parseInt(place ?? '') || row.line + 1, cells: [], ...(isOn(hidden) && { hidden: true }) };
      cell.column = -1;
    },
    close(name, text, parent) {
      if (name === 'v' || (name === 't' && parent !== 'rPh')) cell.value = (cell.value ?? '') + text;
      if (name === 'f') cell.hasFormula = true;
      if (name === 'c') addCell();
      if (name === 'row' && (isFilled(row) || row.faults) && lines.push(row) >= mostLines) throw tooManyRows();
    },
  });
  return lines;
}

function damaged(error: unknown): never {
  if (error instanceof ProblemError) throw error;
  const cause = error instanceof Error ? error.message : String(error);
  throw invalidArguments(`The Excel file is damaged (${cause}). Open it in Excel and save it again.`);
}

async function readWorkbook(bytes: Buffer): Promise<ExcelSheet[]> {
  const visit = await openParts(bytes);
  const main = (await readLinks(visit, '')).find(({ type }) => type === 'officeDocument')?.path ?? '';
  const tabs: { name: string; id?: string }[] = [];
  let countsFrom1904 = false;
  if (main.endsWith('.xml')) {
    await visit(main, {
      open(tag, { name = '', id, state = 'visible', date1904 }, parent) {
        if (tag === 'workbookPr' && parent === 'workbook') countsFrom1904 = isOn(date1904);
        if (tag === 'sheet' && state === 'visible') tabs.push({ name, id });
      },
    });
  }
  if (tabs.length === 0) throw invalidArguments('The file is no Excel workbook. Save it as .xlsx, or as “CSV UTF-8”.');

  const links = await readLinks(visit, main);
  const partOf = (kind: string): string => links.find(({ type }) => type === kind)?.path ?? '';
  const workbook = {
    visit,
    strings: await readStrings(visit, partOf('sharedStrings')),
    numbers: await readNumberFormats(visit, partOf('styles'), countsFrom1904),
  };
  return tabs.map(({ name, id }) => ({
    name,
    read: () => readLines(workbook, links.find((link) => link.id === id)?.path ?? '').catch(damaged),
  }));
}

/** The sheets that are not hidden. */
export function openExcel(bytes: Buffer): Promise<ExcelSheet[]> {
  return readWorkbook(bytes).catch(damaged);
}
