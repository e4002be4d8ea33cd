import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import {
  type FileQuery,
  fileSize,
  type List,
  ProblemError,
  type Settings,
  type StoredFile,
  UserFile,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import { eraseFile } from '../retention/erase.ts';
import { quote } from '../routines/step-summary.ts';
import { listOwned } from '../store/paging.ts';
import type { Store } from '../store/store.ts';
import { nameKey, plainName } from './names.ts';

const chunkBytes = 2 ** 20;

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
type FileLimits = Pick<Settings, 'WL_MAX_FILE_BYTES' | 'WL_MAX_FILE_BYTES_PER_USER'>;

export interface FileDetails {
  mediaType?: string;
  /** Its size, if that is known, so that too large a file is refused unread. */
  bytes?: number;
}

/** Always cut at the same places, so that two writers of one file write the same chunks. */
async function* inChunks(source: Bytes): AsyncIterable<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (let piece of source) {
    while (size + piece.length >= chunkBytes) {
      yield Buffer.concat([...held, piece], chunkBytes);
      piece = piece.subarray(chunkBytes - size);
      [held, size] = [[], 0];
    }
    held.push(piece);
    size += piece.length;
  }
  if (size > 0) yield Buffer.concat(held);
}

/** Each user's uploads and downloads. A file's record comes first, so that what a crash leaves can be found. */
export class UserFiles {
  readonly #store: Store;
  readonly #limits: FileLimits;

  constructor(store: Store, limits: FileLimits) {
    this.#store = store;
    this.#limits = limits;
  }

  async add(ownerId: string, name: string, source: Bytes, details: FileDetails = {}): Promise<StoredFile> {
    const id = uuid();
    try {
      const file = await this.write({ id, ownerId, name, source: 'upload', ...details }, source);
      if (!file) throw new ProblemError('not_found', 'The file was erased while it arrived.');
      return file;
    } catch (error) {
      await eraseFile(this.#store, id);
      throw error;
    }
  }

  /** Several may write the same file at once. Only the first to finish gets it back. */
  async write(
    given: Pick<StoredFile, 'id' | 'ownerId' | 'name' | 'source' | 'sessionId' | 'runId'> & FileDetails,
    source: Bytes,
  ): Promise<StoredFile | undefined> {
    const { files, chunks } = this.#store;
    const { id, ownerId } = given;
    const name = plainName(given.name);
    await this.checkRoom(ownerId, name, given.bytes ?? 0, id);
    const mediaType = /^[\w.+-]{1,100}\/[\w.+-]{1,100}(?=\s*(?:;|$))/.exec(given.mediaType ?? '')?.[0].toLowerCase();
    await files.insert({
      ...given,
      name,
      nameKey: nameKey(name),
      mediaType: mediaType ?? 'application/octet-stream',
      state: 'partial',
      bytes: 0,
      chunks: 0,
      sha256: '',
      createdAt: new Date().toISOString(),
    });
    // A browser process chooses a download's id, and a page may have broken into it.
    const record = await files.get(id);
    if (record?.ownerId !== ownerId || record.sessionId !== given.sessionId) {
      throw new ProblemError('forbidden', 'That id is another file’s.');
    }
    if (record.state === 'whole') return undefined;

    const hash = createHash('sha256');
    const written = { bytes: 0, chunks: 0 };
    for await (const bytes of inChunks(source)) {
      await this.checkRoom(ownerId, name, written.bytes + bytes.length, id);
      await chunks.put({ fileId: id, index: written.chunks++, ownerId, bytes });
      hash.update(bytes);
      written.bytes += bytes.length;
    }
    const sha256 = hash.digest('hex');
    const whole = await files.update(id, (file) =>
      file.state === 'partial' ? { ...file, ...written, sha256, state: 'whole' } : undefined,
    );
    if (!whole && !(await files.get(id))) await chunks.removeOf(id);
    return whole;
  }

  /** What is stored of the file `id` already does not count twice. */
  async checkRoom(ownerId: string, name: string, bytes: number, id: string): Promise<void> {
    const { WL_MAX_FILE_BYTES: perFile, WL_MAX_FILE_BYTES_PER_USER: perUser } = this.#limits;
    if (bytes > perFile) {
      const detail = `${quote(name)} is too large: a file may have up to ${fileSize(perFile)} (WL_MAX_FILE_BYTES).`;
      throw new ProblemError('too_large', detail);
    }
    if ((await this.#store.chunks.bytesOf(ownerId, id)) + bytes > perUser) {
      const detail = `There is no room for ${quote(name)}: your files may take up to ${fileSize(perUser)} (WL_MAX_FILE_BYTES_PER_USER). Delete some under Files.`;
      throw new ProblemError('no_room_for_file', detail);
    }
  }

  async find(ownerId: string, id: string): Promise<StoredFile | undefined> {
    const file = await this.#store.files.get(id);
    return file?.ownerId === ownerId && file.state === 'whole' ? file : undefined;
  }

  async owned(ownerId: string, id: string): Promise<StoredFile> {
    const file = await this.find(ownerId, id);
    if (!file) throw new ProblemError('not_found', 'There is no such file. It may have been deleted.');
    return file;
  }

  list(ownerId: string, query: FileQuery): Promise<List<UserFile>> {
    const { source, sessionId, runId } = query;
    return listOwned(this.#store.files, ownerId, query, { state: 'whole', source, sessionId, runId });
  }

  /** Nothing is fetched until `bytes` is read. */
  async read(ownerId: string, id: string): Promise<{ file: UserFile; bytes: Readable }> {
    const file = await this.owned(ownerId, id);
    return { file: UserFile.parse(file), bytes: Readable.from(this.#chunksOf(file), { objectMode: false }) };
  }

  /** Files of one name count as one if their bytes are the same. */
  async resolve(ownerId: string, idOrName: string): Promise<UserFile> {
    const where = { ownerId, nameKey: nameKey(idOrName), state: 'whole' };
    const byId = await this.find(ownerId, idOrName.trim());
    const named = byId ? [byId] : await this.#store.files.find({ where, newestFirst: true });
    const [newest] = named;
    if (newest && named.every(({ sha256 }) => sha256 === newest.sha256)) return UserFile.parse(newest);
    throw new ProblemError(
      'invalid_arguments',
      newest
        ? `You have ${named.length} files called ${quote(idOrName)}, and they differ. Choose one, or give its id: the newest is ${newest.id}.`
        : `You have no file called ${quote(idOrName)}.`,
    );
  }

  /** The text as people are to see it, with the names of files in place of their ids. */
  async withNames(ownerId: string, text: string): Promise<string> {
    const parts = text.split(/\b([\da-f]{8}-[\da-f-]{27})\b/);
    const named = parts.map(async (part, index) => (index % 2 && (await this.find(ownerId, part))?.name) || part);
    return (await Promise.all(named)).join('');
  }

  remove({ id }: Pick<StoredFile, 'id'>): Promise<void> {
    return eraseFile(this.#store, id);
  }

  async *#chunksOf({ id, name, chunks }: StoredFile): AsyncIterable<Uint8Array> {
    for (let index = 0; index < chunks; index++) {
      const bytes = await this.#store.chunks.read(id, index);
      if (!bytes) throw new ProblemError('not_found', `${quote(name)} was deleted while it was being read.`);
      yield bytes;
    }
  }
}
