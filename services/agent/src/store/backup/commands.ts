import { createWriteStream, existsSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { parseArgs } from 'node:util';
import { dataFolderPath, ProblemError, type Settings } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { accountsSchema } from '../../accounts/auth.ts';
import { DataFolder } from '../data-folder.ts';
import { openMongoStore } from '../mongo-store.ts';
import { openSqliteStore, sqliteFileName } from '../sqlite-store.ts';
import type { Store } from '../store.ts';
import { BackupError } from './archive.ts';
import { backUp } from './back-up.ts';
import { restore } from './restore.ts';

const usage = 'Expected "backup FILE" or "restore [--replace] FILE". A FILE of - is standard output or input.';
const keys =
  'WL_SECRET, WL_ENCRYPTION_KEYS and WL_ADMIN_TOKEN (on one machine, `secret`, `encryption-keys` and `admin-token` in the data folder)';

function storeFile(settings: Settings): string {
  return join(dataFolderPath(settings, process.env.XDG_DATA_HOME, homedir()), sqliteFileName);
}

async function withStore(settings: Settings, use: (store: Store) => Promise<number>): Promise<number> {
  const { MONGODB_URI } = settings;
  const store = MONGODB_URI
    ? await openMongoStore(MONGODB_URI, pino(process.stderr))
    : openSqliteStore(storeFile(settings));
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

/** Under its name only once it is whole. */
async function backUpToFile(store: Store, file: string): Promise<number> {
  const partial = `${file}.partial`;
  try {
    const count = await backUp(store, accountsSchema, createWriteStream(partial, { mode: 0o600, flush: true }));
    await rename(partial, file);
    return count;
  } finally {
    await rm(partial, { force: true });
  }
}

async function backUpCommand(settings: Settings, file: string): Promise<string> {
  if (!settings.MONGODB_URI && !existsSync(storeFile(settings))) {
    throw new BackupError(`There is nothing to back up: ${storeFile(settings)} does not exist. Check WL_DATA_DIR.`);
  }
  if (file === '-' && process.stdout.isTTY) {
    throw new BackupError('A terminal would garble the backup. Send it to a file, and run kubectl exec without -t.');
  }
  if (file !== '-' && existsSync(file)) throw new BackupError(`${file} exists. Choose another name.`);
  const count = await withStore(settings, (store) =>
    file === '-' ? backUp(store, accountsSchema, process.stdout) : backUpToFile(store, file),
  );
  return `Backed up ${count} records. The backup holds no keys: also keep ${keys}.`;
}

async function restoreCommand(settings: Settings, file: string, replace: boolean): Promise<string> {
  const input = file === '-' ? process.stdin.pipe(new PassThrough()) : (await open(file)).createReadStream();
  // Its lock keeps the service out meanwhile.
  const folder = settings.MONGODB_URI ? undefined : new DataFolder(settings);
  try {
    const count = await withStore(settings, (store) => restore(store, accountsSchema, input, { replace }));
    return [
      `Restored a backup of ${count} records. Now ${folder ? 'start the service' : 'start the service, or restart every replica'}, with the backup's own ${keys}.`,
      'Sign-ins, invitations and reset links are left out, so everyone signs in again.',
      'Accounts are as they were then: repeat any later token revocations, password changes and disablings.',
    ].join('\n');
  } finally {
    folder?.release();
  }
}

/** `kubectl exec -i` never returns if much of its input is left unread. */
async function readToEnd(input: NodeJS.ReadStream): Promise<void> {
  if (!input.isTTY) await finished(input.unpipe().resume());
}

/** Returns the exit code. It speaks on standard error, since standard output may carry the backup. */
export async function runBackupCommand(args: string[], settings: Settings): Promise<number> {
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: { replace: { type: 'boolean' } },
    });
    const [command, file, ...more] = positionals;
    const { replace = false } = values;
    if (!file || more.length > 0 || (replace && command === 'backup')) throw new BackupError(usage);
    console.error(
      await (command === 'backup' ? backUpCommand(settings, file) : restoreCommand(settings, file, replace)),
    );
    return 0;
  } catch (error) {
    // The system's own errors name the file and the cause.
    const explained =
      error instanceof BackupError || error instanceof ProblemError || (error instanceof Error && 'code' in error);
    if (!explained) throw error;
    console.error(error.message);
    if (args[0] === 'restore' && args.includes('-')) await readToEnd(process.stdin);
    return 1;
  }
}
