import { limits, ProblemError } from '@watch-and-learn/contracts';
import { SaxesParser } from 'saxes';
import yauzl, { type Entry } from 'yauzl';

/** Names come without their namespace prefixes, which differ between the programs that write these files. */
export interface XmlVisitor {
  open?(name: string, attributes: Record<string, string | undefined>, parent: string | undefined): void;
  /** With the text directly before its closing tag. */
  close?(name: string, text: string, parent: string | undefined): void;
}

/** Streams one XML part of the file. A part that is not there has nothing in it. */
export type VisitPart = (path: string, visitor: XmlVisitor) => Promise<void>;

const mostParts = 5_000;
const deepestNesting = 100;

function unprefixed(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

function tooLarge(): ProblemError {
  const most = limits.unpackedSheetBytes / 2 ** 20;
  return new ProblemError(
    'too_large',
    `The Excel file unpacks to more than ${most} MB. Copy the rows that you need to a new file, or save them as CSV.`,
  );
}

function parserFor(visitor: XmlVisitor): SaxesParser {
  const parser = new SaxesParser();
  const path: string[] = [];
  let text = '';
  parser.on('opentag', ({ name, attributes }) => {
    const own = Object.entries(attributes).map(([key, value]): [string, string] => [unprefixed(key), value]);
    visitor.open?.(unprefixed(name), Object.fromEntries(own), path.at(-1));
    if (path.push(unprefixed(name)) > deepestNesting) throw new Error('Its XML is nested too deeply.');
    text = '';
  });
  parser.on('text', (more) => void (text += more));
  parser.on('cdata', (more) => void (text += more));
  parser.on('closetag', () => {
    const name = path.pop() ?? '';
    visitor.close?.(name, text, path.at(-1));
  });
  return parser;
}

export async function openParts(bytes: Buffer): Promise<VisitPart> {
  const zip = await yauzl.fromBufferPromise(bytes, { lazyEntries: true });
  if (zip.entryCount > mostParts) throw new Error(`It has more than ${mostParts} parts.`);
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);

  let unpacked = 0;
  return async (path, visitor) => {
    const entry = entries.get(path.toLowerCase());
    if (!entry) return;
    // The library fails a part as soon as it proves larger than it says.
    unpacked += entry.uncompressedSize;
    if (unpacked > limits.unpackedSheetBytes) throw tooLarge();
    const parser = parserFor(visitor);
    const stream = await zip.openReadStreamPromise(entry);
    for await (const chunk of stream.setEncoding('utf8')) parser.write(chunk as string);
    parser.close();
  };
}
