import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { dataFolderPath, type Settings, SettingsError } from '@watch-and-learn/contracts';

const sqliteBusy = 5;

/** The folder in which one service at a time keeps everything. */
export class DataFolder {
  readonly path: string;
  readonly #lock: DatabaseSync;

  constructor(settings: Settings) {
    this.path = resolve(dataFolderPath(settings, process.env.XDG_DATA_HOME, homedir()));
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      // A file lock that the kernel drops however this process ends.
      this.#lock = new DatabaseSync(this.file('service.lock'));
      this.#lock.exec('BEGIN EXCLUSIVE');
    } catch (error) {
      throw new SettingsError(
        (error as { errcode?: number }).errcode === sqliteBusy
          ? `WL_DATA_DIR (${this.path}) is in use by another Watch and Learn. Stop that one, or choose another folder.`
          : `WL_DATA_DIR is "${this.path}". Expected a folder that this user can write to (${(error as Error).message}).`,
      );
    }
  }

  file(name: string): string {
    return join(this.path, name);
  }

  write(name: string, text: string): void {
    writeFileSync(this.file(`${name}.new`), text, { mode: 0o600, flush: true });
    renameSync(this.file(`${name}.new`), this.file(name));
  }

  /** Made on first use, then kept. */
  secret(name: string): string {
    if (!existsSync(this.file(name))) this.write(name, `${randomBytes(32).toString('base64url')}\n`);
    return readFileSync(this.file(name), 'utf8').trim();
  }

  release(): void {
    this.#lock.close();
  }
}
