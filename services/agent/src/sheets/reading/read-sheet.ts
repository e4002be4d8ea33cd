import { isDeepStrictEqual } from 'node:util';
import { invalidArguments, limits } from '@watch-and-learn/contracts';
import { quote } from '../../routines/step-summary.ts';
import { listed, uniqueHeaders } from '../columns.ts';
import { unguard } from '../formulas.ts';
import { type Sheet, type SheetRow, tooManyRows } from '../sheet.ts';
import { findHeader, type Sought, widthOf } from './header.ts';

interface ReadOptions extends Sought {
  sheet?: string;
}

const zipSignature = '504b0304';
/** Of .xls files, and of any workbook with a password. */
const oldOfficeSignature = 'd0cf11e0';

/** macOS may store “é” as two characters. To normalize all of the text would change some kanji in names. */
function withAccentsJoined(cell: string): string {
  return cell.replace(/\p{L}\p{M}+/gu, (letter) => letter.normalize());
}

function asTable(lines: SheetRow[], sought: Sought): Sheet {
  if (lines.length === 0) throw invalidArguments('The file is empty.');
  const header = findHeader(lines, sought)?.row;
  if (!header) throw invalidArguments(`Line ${sought.headerLine} is empty, so it cannot hold the headers.`);
  const filled = (row: SheetRow): string[] => row.cells.slice(0, widthOf(row));
  const repeatsHeader = (row: SheetRow): boolean =>
    row.cells[0] === header.cells[0] && widthOf(header) > 1 && isDeepStrictEqual(filled(row), filled(header));
  const rows = lines.filter((row) => row.line > header.line && !repeatsHeader(row));
  if (rows.length > limits.batchRows) throw tooManyRows();

  const width = rows.reduce((most, row) => (row.misfit ? most : Math.max(most, widthOf(row))), widthOf(header));
  if (width * rows.length > limits.sheetBytes) throw invalidArguments('The file has too many cells for one batch.');
  const cellsOf = ({ cells }: SheetRow): string[] =>
    Array.from({ length: width }, (_, index) => withAccentsJoined(unguard(cells[index] ?? '')));
  return {
    headers: uniqueHeaders(cellsOf(header)),
    rows: rows.map((row) => ({ ...row, cells: cellsOf(row) })),
    headerLine: header.line,
  };
}

/** The sheet that is asked for, else the one whose headers fit best. */
async function readExcel(bytes: Buffer, options: ReadOptions): Promise<Sheet> {
  const { openExcel } = await import('./excel.ts');
  const all = await openExcel(bytes);
  const names = all.map(({ name }) => name);
  const fold = (name: string): string => name.trim().toLowerCase();
  const asked = all.filter(({ name }) => options.sheet === undefined || fold(name) === fold(options.sheet));
  if (asked.length === 0)
    throw invalidArguments(`There is no sheet ${quote(options.sheet ?? '')}, only ${listed(names)}.`);

  let best: { name: string; lines: SheetRow[]; fit: number; rivals: string[] } | undefined;
  for (const sheet of asked) {
    const lines = await sheet.read();
    const header = findHeader(lines, options);
    const fit = header && header.row !== lines.at(-1) ? header.matches : Math.min(lines.length, 1) - 2;
    if (!best || fit > best.fit) best = { name: sheet.name, lines, fit, rivals: [] };
    else if (fit === best.fit && fit >= 0) best.rivals.push(sheet.name);
  }
  return { ...asTable(best?.lines ?? [], options), name: best?.name, names, rivals: best?.rivals };
}

/** A CSV or Excel file, told apart by its bytes: Windows calls both `application/vnd.ms-excel`. */
export async function readSheet(bytes: Buffer, options: ReadOptions): Promise<Sheet> {
  const signature = bytes.toString('hex', 0, 4);
  if (signature === zipSignature) return readExcel(bytes, options);
  if (signature === oldOfficeSignature) {
    throw invalidArguments(
      'The file is in Excel’s old format (.xls), or has a password. Save it as “Excel Workbook (.xlsx)” without one.',
    );
  }
  const { readCsv } = await import('./csv.ts');
  return asTable(await readCsv(bytes, options), options);
}
