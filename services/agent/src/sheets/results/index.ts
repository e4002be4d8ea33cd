import { posix } from 'node:path';
import { Readable } from 'node:stream';
import type { Batch, FileRef, ResultsQuery } from '@watch-and-learn/contracts';
import { type ArchiveEntry, safeName, uniqueNamer, zipOf } from './archive.ts';
import { csvOf } from './csv.ts';
import { excelOf } from './excel.ts';
import { filesIn, resultTables, type Rows } from './tables.ts';

export interface OwnFiles {
  has(id: string): Promise<boolean>;
  read(id: string): AsyncIterable<Uint8Array>;
}

export interface ResultsFile {
  name: string;
  mediaType: string;
  bytes: Readable;
}

const mediaTypes = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  zip: 'application/zip',
};
const delimiters = { comma: ',', semicolon: ';' };
const stemCharacters = 70;

/** By file id. Each begins with its row's number, since a site may call every one “invoice.pdf”. */
async function pathsInZip(rows: Rows, total: number, files: OwnFiles): Promise<Map<string, string>> {
  const paths = new Map<string, string>();
  const unique = uniqueNamer();
  for await (const { number, outputs } of rows()) {
    for (const { id, name } of Object.values(outputs).flatMap(filesIn)) {
      if (paths.has(id) || !(await files.has(id))) continue;
      const ending = /^\.\w{1,10}$/.exec(posix.extname(name))?.[0] ?? '';
      const stem = safeName(name.slice(0, name.length - ending.length), stemCharacters);
      paths.set(id, unique(`files/${String(number).padStart(String(total).length, '0')}-${stem}`, ending));
    }
  }
  return paths;
}

async function zipWithFiles(rows: Rows, total: number, delimiter: string, files: OwnFiles): Promise<Readable> {
  const paths = await pathsInZip(rows, total, files);
  const tables = await resultTables(rows, ({ id, name }: FileRef) => paths.get(id) ?? `${name} (not in this zip)`);
  const unique = uniqueNamer();
  return zipOf([
    ...tables.map((table, index): ArchiveEntry => ({
      path: unique(index === 0 ? 'results' : `results-${safeName(table.name, stemCharacters)}`, '.csv'),
      content: () => csvOf(table, delimiter),
    })),
    { path: 'results.xlsx', packed: true, content: (): Readable => excelOf(tables) },
    ...[...paths].map(([id, path]): ArchiveEntry => ({ path, packed: true, content: () => files.read(id) })),
  ]);
}

export async function resultsFile(
  batch: Pick<Batch, 'name' | 'total'>,
  rows: Rows,
  { format, status, separator }: ResultsQuery,
  files: OwnFiles,
): Promise<ResultsFile> {
  const chosen: Rows = async function* () {
    for await (const row of rows()) if (!status || row.status === status) yield row;
  };
  const stem = safeName((batch.name || 'batch').replace(/\.(?:[ct]sv|txt|xls[xm])$/i, ''), stemCharacters);
  const file = { name: `${stem}-${status ?? 'results'}.${format}`, mediaType: mediaTypes[format] };
  const delimiter = delimiters[separator];
  if (format === 'zip') return { ...file, bytes: await zipWithFiles(chosen, batch.total, delimiter, files) };
  const tables = await resultTables(chosen, ({ name }) => name);
  const bytes = format === 'xlsx' ? excelOf(tables) : Readable.from(csvOf(tables[0], delimiter), { objectMode: false });
  return { ...file, bytes };
}
