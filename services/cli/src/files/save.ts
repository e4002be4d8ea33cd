import { createWriteStream } from 'node:fs';
import { access, constants, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Api } from '../api/api.ts';
import type { RequestOptions } from '../api/client.ts';
import { CommandError } from '../command.ts';

/** Leaves room, in a name of 255 bytes, for an extension, a number and the draft's ending. */
const stemBytes = 160;

/** A site may have chosen `name`. What is left is not a path, a hidden file or an option, and holds nothing for a shell. */
export function safeName(name: string): string {
  const plain = name
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}._+@-]+/gu, '_')
    .replace(/^[._-]+/, '');
  const extension = /\.\w{1,10}$/.exec(plain)?.[0] ?? '';
  const stem = [...plain.slice(0, plain.length - extension.length)].slice(0, stemBytes);
  while (Buffer.byteLength(stem.join('')) > stemBytes) stem.pop();
  return (stem.join('') || 'file') + extension;
}

function cannotWrite(path: string, error: unknown): CommandError {
  return new CommandError(`Could not write to ${path}: ${(error as Error).message}`, 'usage');
}

/** Called before the work, so that its results have somewhere to go. */
export async function prepareFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw cannotWrite(folder, error);
  }
}

/** Makes an empty file under the first free name: `a.pdf`, `a-2.pdf` and so on. */
async function reserve(folder: string, name: string): Promise<string> {
  const extension = extname(name);
  for (let number = 1; ; number += 1) {
    const path = join(
      folder,
      number === 1 ? name : `${name.slice(0, name.length - extension.length)}-${number}${extension}`,
    );
    try {
      await writeFile(path, '', { flag: 'wx' });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw cannotWrite(path, error);
    }
  }
}

export interface Download extends Pick<RequestOptions, 'query' | 'signal'> {
  route: string;
}

/** What was at `path` stays until the whole file has come. */
export async function download(api: Api, { route, ...options }: Download, path: string): Promise<void> {
  const draft = `${path}.${process.pid}.partial`;
  async function receive(bytes: ReadableStream<Uint8Array>): Promise<void> {
    try {
      await pipeline(bytes, createWriteStream(draft));
      await rename(draft, path);
    } catch (error) {
      // The others are the connection's, and worth another try.
      throw 'syscall' in (error as Error) ? cannotWrite(path, error) : error;
    } finally {
      await rm(draft, { force: true }).catch(() => {});
    }
  }
  await api.call('GET', route, { ...options, receive });
}

/** Never replaces a file. Returns the path. */
export async function downloadAsNew(api: Api, source: Download, folder: string, name: string): Promise<string> {
  const path = await reserve(folder, safeName(name));
  try {
    await download(api, source, path);
    return path;
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}
