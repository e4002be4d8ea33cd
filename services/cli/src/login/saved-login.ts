import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Connection } from '../api/connect.ts';
import { CommandError } from '../command.ts';

const formatVersion = 1;
const SavedLogin = z.object({ formatVersion: z.literal(formatVersion), url: z.url(), token: z.string() });

export function loginPath(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'watch-and-learn/login.json');
}

export function readLogin(): Connection | undefined {
  if (!existsSync(loginPath())) return undefined;
  try {
    const { url, token } = SavedLogin.parse(JSON.parse(readFileSync(loginPath(), 'utf8')));
    return { url, token };
  } catch (error) {
    // A parser's message can quote the token.
    const cause = (error as NodeJS.ErrnoException).code ?? 'it is damaged, or from a newer release';
    throw new CommandError(
      `Could not read ${loginPath()} (${cause}). Run watch-and-learn login again, or logout.`,
      'usage',
    );
  }
}

/** By way of a new file, so that it is never half written and never has an older file's permissions. */
export function saveLogin({ url, token }: Connection): void {
  const draft = `${loginPath()}.${process.pid}`;
  try {
    mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify({ formatVersion, url, token }, null, 2)}\n`, { mode: 0o600, flag: 'wx' });
    renameSync(draft, loginPath());
  } catch (error) {
    throw new CommandError(`Could not keep the login: ${(error as Error).message}`);
  }
}

/** False if there was none. */
export function forgetLogin(): boolean {
  if (!existsSync(loginPath())) return false;
  rmSync(loginPath());
  return true;
}
