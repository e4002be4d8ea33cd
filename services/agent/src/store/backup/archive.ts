import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';

const name = 'watch-and-learn backup';
/** Of the lines below. The documents inside have the store's format, which the header also gives. */
const archiveVersion = 2;

/** A backup or restore that was refused, for a reason that its message gives. */
export class BackupError extends Error {}

const Header = z.object({ name: z.literal(name), version: z.int(), format: z.int() });
const Identified = z.custom<{ id: string } & Record<string, unknown>>(
  (value) => z.object({ id: z.string() }).safeParse(value).success,
);
const Entry = z.discriminatedUnion('type', [
  z.object({ type: z.literal('document'), collection: z.string(), doc: Identified }),
  z.object({ type: z.literal('frame'), id: z.string(), ownerId: z.string(), parentId: z.string(), jpeg: z.string() }),
  z.object({
    type: z.literal('embedding'),
    id: z.string(),
    ownerId: z.string(),
    model: z.string(),
    vector: z.array(z.number()),
  }),
  z.object({ type: z.literal('chunk'), fileId: z.string(), index: z.int(), ownerId: z.string(), bytes: z.string() }),
  z.object({ type: z.literal('account'), model: z.string(), record: Identified }),
]);
export type Entry = z.infer<typeof Entry>;
const Line = z.union([Entry, z.object({ type: z.literal('end'), entries: z.int() })]);

/** Gzip of JSON lines: a header, the entries, and their count. Returns that count. */
export async function writeArchive(format: number, entries: AsyncIterable<Entry>, output: Writable): Promise<number> {
  let count = 0;
  async function* lines(): AsyncIterable<string> {
    yield `${JSON.stringify({ name, version: archiveVersion, format, createdAt: new Date() })}\n`;
    for await (const entry of entries) {
      count++;
      yield `${JSON.stringify(entry)}\n`;
    }
    yield `${JSON.stringify({ type: 'end', entries: count })}\n`;
  }
  await pipeline(lines, createGzip(), output);
  return count;
}

export function fromNewerRelease(what: string): BackupError {
  return new BackupError(`The backup is from a newer release: ${what}. Upgrade Watch and Learn, then restore it.`);
}

function damaged(why: string): BackupError {
  return new BackupError(`The backup is cut short, damaged, or no backup of Watch and Learn (${why}).`);
}

/** `readline` would also end a line at U+2028, which JSON leaves as it is. */
async function* jsonLines(input: Readable): AsyncGenerator<unknown> {
  const text = createGunzip().setEncoding('utf8');
  // Any failure also ends `text`, and so is thrown below.
  pipeline(input, text).catch(() => undefined);
  let rest = '';
  try {
    for await (const chunk of text) {
      const [first = '', ...others] = String(chunk).split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      for (const line of lines) yield JSON.parse(line);
    }
  } catch (error) {
    throw damaged(error instanceof SyntaxError ? 'a line is not JSON' : (error as Error).message);
  }
}

/** `entries` ends without an error only if the whole archive was there and its checksum holds. */
export async function readArchive(input: Readable): Promise<{ format: number; entries: AsyncIterable<Entry> }> {
  const lines = jsonLines(input);
  const header = Header.safeParse((await lines.next()).value).data;
  if (!header) throw damaged('it has no header');
  if (header.version > archiveVersion) throw fromNewerRelease(`it is an archive of version ${header.version}`);

  async function* entries(): AsyncIterable<Entry> {
    let count = 0;
    let promised: number | undefined;
    for await (const json of lines) {
      const line = Line.safeParse(json).data;
      if (!line) throw damaged(`entry ${count + 1} cannot be read`);
      if (line.type === 'end') {
        promised = line.entries;
      } else {
        count++;
        yield line;
      }
    }
    if (count !== promised) throw damaged('entries are missing');
  }
  return { format: header.format, entries: entries() };
}
