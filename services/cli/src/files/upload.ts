import { openAsBlob } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { UserFile } from '@watch-and-learn/contracts';
import { lookup } from 'mime-types';
import type { Api } from '../api/api.ts';
import { CommandError } from '../command.ts';

/** `-` is standard input. */
export async function openLocal(
  path: string,
  type = lookup(extname(path)) || 'application/octet-stream',
): Promise<Blob> {
  if (path === '-') return new Blob([await buffer(process.stdin)], { type });
  try {
    await access(path, constants.R_OK);
    if (!(await stat(path)).isFile()) throw new Error('it is not a file');
    return await openAsBlob(path, { type });
  } catch (error) {
    throw new CommandError(`Could not read ${path}: ${(error as Error).message}`, 'usage');
  }
}

export async function upload(api: Api, path: string): Promise<UserFile> {
  return api.call('POST', '/files', { query: { name: basename(path) }, body: await openLocal(path) });
}
