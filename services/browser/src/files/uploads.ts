import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { type FileRef, ProblemError } from '@watch-and-learn/contracts';
import { typeByName, unknownType } from './kinds.ts';

export interface Upload extends FileRef {
  path: string;
}

export interface Room {
  folder: string;
  fileBytes: number;
  /** Of all the files together. */
  totalBytes: number;
}

/** The files that the agent service has put here. A page can be given these and no others. */
export class Uploads {
  readonly #room: Room;
  /** The one put longest ago first. */
  readonly #held = new Map<string, Upload>();

  constructor(room: Room) {
    this.#room = room;
  }

  get(id: string): Upload | undefined {
    return this.#held.get(id);
  }

  async put({ id, name, mediaType }: Omit<FileRef, 'bytes'>, body: Readable): Promise<void> {
    const known = this.#held.get(id);
    // An id's bytes never change, and a page may still be reading them.
    if (known) await finished(body.resume());
    const stored = known ?? (await this.#write(body));
    this.#held.delete(id);
    this.#held.set(id, { ...stored, id, name, mediaType: mediaType === unknownType ? typeByName(name) : mediaType });
    await this.#makeRoom();
  }

  async #write(body: Readable): Promise<Pick<Upload, 'path' | 'bytes'>> {
    const { folder, fileBytes } = this.#room;
    const path = join(folder, randomUUID());
    let bytes = 0;
    async function* limited(): AsyncGenerator<Buffer> {
      // Left open, so that the refusal can be sent.
      for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        bytes += chunk.length;
        if (bytes > fileBytes) {
          throw new ProblemError('too_large', `A file is limited to ${fileBytes} bytes (WL_MAX_FILE_BYTES).`);
        }
        yield chunk;
      }
    }
    await pipeline(limited, createWriteStream(path)).catch(async (error: unknown) => {
      body.resume();
      await rm(path, { force: true });
      throw error;
    });
    return { path, bytes };
  }

  /** The service puts a file here before each use, so an old one can go. */
  async #makeRoom(): Promise<void> {
    let total = this.#held.values().reduce((sum, { bytes }) => sum + bytes, 0);
    for (const { id, path, bytes } of this.#held.values()) {
      if (total <= this.#room.totalBytes) return;
      total -= bytes;
      this.#held.delete(id);
      await rm(path, { force: true });
    }
  }
}
