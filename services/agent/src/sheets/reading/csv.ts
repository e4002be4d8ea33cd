import { setImmediate as nextTurn } from 'node:timers/promises';
import { invalidArguments, limits } from '@watch-and-learn/contracts';
import { CsvError, parse } from 'csv-parse';
import { checkWidth, errorShown, isFilled, mostLines, type SheetRow, tooManyRows } from '../sheet.ts';
import { commonest, findHeader, linesSearched, type Sought } from './header.ts';

interface CsvLine extends SheetRow {
  raw: string;
}

/** No text file holds it, so each line is one cell. */
const noSeparator = '\0';
const separators = [';', '\t', ',', '|', noSeparator];
/** It comes along with a table that is copied from a chat. */
const codeFence = /^```\w*\s*$/;
/** What Excel saves for a formula that failed. */
const excelError = /^#(?:N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/;
const bytesPerTurn = 16 * 1024;
const mostLineBytes = 2 ** 20;
const mostEmptyLines = 2 ** 20;

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalidArguments(
      'The file is not UTF-8 text. In Excel, choose Save As and then “CSV UTF-8” or “Excel Workbook (.xlsx)”.',
    );
  }
}

function quoteFault(line: number): Error {
  return invalidArguments(
    `Line ${line} has a quotation mark (") that is not closed where its cell ends. Close it, or double one that is part of the text.`,
  );
}

/** Adds to `lines` as it goes, so that those before a fault are there to be judged. */
async function parseInto(lines: CsvLine[], text: Buffer, delimiter: string, most: number): Promise<void> {
  let line = 0;
  let lineBytes = 0;
  const parser = parse({
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    raw: true,
    on_record: (found: unknown): undefined => {
      const { record: cells, raw } = found as { record: string[]; raw: string };
      lineBytes = 0;
      if (++line > mostEmptyLines) throw tooManyRows();
      if (lines.length >= most || !isFilled({ cells }) || codeFence.test(raw)) return;
      checkWidth(cells.findLastIndex(Boolean) + 1, line);
      // The parser, lenient for the sake of 5" disks, would let the next row's opening mark close this row's.
      const swallowsRows = (cell: string): boolean =>
        cell.includes('\n') && !raw.includes(`"${cell.replaceAll('"', '""')}"`);
      if (cells.some(swallowsRows)) throw quoteFault(line);
      lines.push({ line, cells: cells.slice(0, limits.sheetColumns), raw });
    },
  });
  parser.on('error', () => undefined).resume();
  const settle = (start: (done: (error?: Error | null) => void) => void): Promise<void> =>
    new Promise((resolve, reject) => start((error) => (error ? reject(error) : resolve())));
  try {
    for (let start = 0; start < text.length; start += bytesPerTurn) {
      await settle((done) => parser.write(text.subarray(start, start + bytesPerTurn), done));
      if (lines.length >= most) return;
      lineBytes += bytesPerTurn;
      if (lineBytes > mostLineBytes) {
        throw invalidArguments(`Line ${line + 1} is too long. A quotation mark (") on it may never be closed.`);
      }
      await nextTurn();
    }
    await settle((done) => parser.end(done));
  } catch (error) {
    throw error instanceof CsvError ? quoteFault(line + 1) : error;
  } finally {
    parser.destroy();
  }
}

/** Headers that are recognized count most, and then how many of the lines below have as many cells. */
function rate(lines: CsvLine[], separator: string, sought: Sought): number {
  const header = findHeader(lines, sought);
  if (!header) return -1;
  if (separator === noSeparator) return header.matches * 10 + 0.5;
  const width = header.row.cells.length;
  if (width < 2) return -1;
  const table = lines.filter(({ line }) => line >= header.row.line);
  // Under one header, “Smith, John” is a value, and not the headers under a title.
  const isProse = separator === ',' && table[0] !== lines[0] && !/,\S/.test(table[0]?.raw ?? '');
  if (isProse && header.matches === 0) return 0;
  const even = table.filter(({ cells }) => cells.length === width).length / table.length;
  return header.matches * 10 + 1 + even + Math.min(width, 50) / 100;
}

async function findSeparator(text: Buffer, sought: Sought): Promise<string> {
  let best = { separator: ',', rating: -1 };
  for (const separator of separators) {
    const lines: CsvLine[] = [];
    // A wrong separator makes faults of sound lines. The right one meets a real fault again in the full reading.
    await parseInto(lines, text.subarray(0, 16 * bytesPerTurn), separator, linesSearched).catch(() => undefined);
    const rating = rate(lines, separator, sought);
    if (rating > best.rating) best = { separator, rating };
  }
  return best.separator;
}

/** A separator inside a value pushes the rest to the right, where the last cell may well be an empty one. */
function markMisfits(lines: CsvLine[], header: SheetRow, separator: string): void {
  const rows = lines.filter(({ line }) => line > header.line);
  const width = header.cells.length;
  const usual = Math.max(width, commonest(lines.map(({ cells }) => cells.length)));
  for (const row of rows) {
    const mayBeSplit = row.raw.includes(`${separator} `) || (separator === ',' && /\d,\d/.test(row.raw));
    if (!row.cells.slice(width).some(Boolean) && !(row.cells.length > usual && mayBeSplit)) continue;
    const mark = separator === '\t' ? 'a tab' : `“${separator}”`;
    row.misfit = `It has ${row.cells.length} cells, and the header has ${width}. Put a value that holds ${mark} in quotation marks.`;
  }
}

function faultsIn(cells: string[]): SheetRow['faults'] {
  const faults = cells.flatMap((cell, column): [number, string][] =>
    excelError.test(cell) ? [[column, errorShown(cell)]] : [],
  );
  return faults.length > 0 ? Object.fromEntries(faults) : undefined;
}

/** The lines that are not empty. */
export async function readCsv(bytes: Uint8Array, sought: Sought): Promise<SheetRow[]> {
  const whole = decode(bytes).replace(/\r\n?/g, '\n');
  if (whole.includes(noSeparator)) throw invalidArguments('The file is neither UTF-8 text nor an Excel (.xlsx) file.');
  const declared = /^"?sep=(.)"?[ ,;\t]*\n/i.exec(whole);
  const text = Buffer.from(whole.slice(declared?.[0].length));
  const found = await findSeparator(text, sought);
  const separator = found === noSeparator ? found : (declared?.[1] ?? found);

  const lines: CsvLine[] = [];
  await parseInto(lines, text, separator, mostLines);
  if (lines.length >= mostLines) throw tooManyRows();
  const header = findHeader(lines, sought);
  if (header) markMisfits(lines, header.row, separator);
  return lines.map(({ line, cells, misfit }) => ({ line, cells, misfit, faults: faultsIn(cells) }));
}
