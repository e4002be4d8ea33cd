import { PassThrough, Readable } from 'node:stream';
import { ZipFile } from 'yazl';

export interface ArchiveEntry {
  path: string;
  /** Called when its turn comes. */
  content(): AsyncIterable<string | Uint8Array>;
  /** It is packed already, as PDFs and pictures are. */
  packed?: boolean;
}

/** Made as it is read. If an entry fails, so does the stream, and the download is not taken for a whole one. */
export function zipOf(entries: ArchiveEntry[]): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream.pipe(new PassThrough());
  const fail = (error: Error): void => void output.destroy(error);
  let current: Readable | undefined;
  zip.on('error', fail);
  output.on('close', () => current?.destroy());
  for (const entry of entries) {
    zip.addReadStreamLazy(entry.path, { compress: !entry.packed }, (give) => {
      current = Readable.from(entry.content(), { objectMode: false }).on('error', fail);
      give(null, current);
    });
  }
  zip.end();
  return output;
}

/** Gives each name once, as a file system that ignores letter case sees it. */
export function uniqueNamer(): (stem: string, ending?: string) => string {
  const taken = new Set<string>();
  return (stem, ending = '') => {
    let name = stem + ending;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem} (${copy})${ending}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

/** Without what Windows forbids in a file's name, or Excel in a sheet's. */
export function safeName(name: string, length: number): string {
  const safe = name.replace(/[\p{Cc}\p{Bidi_Control}<>:"'/\\|?*[\]]/gu, '_');
  return (
    safe
      .slice(0, length)
      .toWellFormed()
      .replace(/[. ]+$/, '') || '_'
  );
}
