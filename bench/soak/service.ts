import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServiceReady } from '@watch-and-learn/contracts';
import { root } from '../../scripts/root.js';
import type { Connection } from '../../services/cli/src/api/connect.ts';
import { livingProcesses, type Process, processTrees, readProcessFile } from '../processes.ts';
import { Scratch } from '../stacks/scratch.ts';

const lookMilliseconds = 200;

/** System V shared memory that no process has attached, and that stays until the machine restarts. */
function abandonedSegments(): { id: string; creator: number }[] {
  const rows = readFileSync('/proc/sysvipc/shm', 'utf8').trim().split('\n').slice(1);
  return rows.flatMap((row) => {
    const [, id = '', , , creator, , attached] = row.trim().split(/\s+/);
    return attached === '0' ? { id, creator: Number(creator) } : [];
  });
}

/** The agent service, with every process that was ever seen below it. */
export class SoakedService implements AsyncDisposable {
  readonly connection: Connection = { url: '', token: randomUUID() };
  readonly #scratch = new Scratch();
  readonly #temporary = join(this.#scratch.folder, 'tmp');
  readonly #seen = new Map<number, string>();
  readonly #looking = setInterval(() => this.descendants(), lookMilliseconds);
  #child: ChildProcess | undefined;

  async start(): Promise<void> {
    const { PATH, HOME, WL_CHROMIUM_PATH } = process.env;
    mkdirSync(this.#temporary, { recursive: true });
    this.#child = this.#scratch.spawn(process.execPath, [join(root, 'services/agent/dist/main.js')], {
      env: {
        ...{ PATH, HOME, WL_CHROMIUM_PATH, TMPDIR: this.#temporary },
        WL_PORT: URL.parse(this.connection.url)?.port ?? '0',
        WL_DATA_DIR: join(this.#scratch.folder, 'data'),
        WL_ADMIN_TOKEN: this.connection.token,
        // A spare browser could not be told from a leftover one.
        WL_WARM_BROWSERS: '0',
      },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    const [ready] = (await once(this.#child, 'message', { signal: AbortSignal.timeout(120_000) })) as unknown[];
    this.connection.url = ServiceReady.parse(ready).url;
  }

  async crashAndStart(): Promise<void> {
    this.descendants();
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'exit');
    await this.start();
  }

  descendants(): Process[] {
    const below = processTrees([this.#child?.pid]).slice(1);
    for (const { pid, name } of below) this.#seen.set(pid, name);
    return below;
  }

  anonymousMebibytes(): number {
    return Number(/RssAnon:\s*(\d+)/.exec(readProcessFile(this.#child?.pid ?? 0, 'status'))?.[1]) / 1024;
  }

  openFiles(): number {
    return readdirSync(`/proc/${this.#child?.pid}/fd`).length;
  }

  leftovers(): string[] {
    const processes = livingProcesses().filter(({ pid, name }) => this.#seen.get(pid) === name);
    const segments = abandonedSegments().filter(({ creator }) => this.#seen.has(creator));
    return [
      ...processes.map(({ pid, name }) => `process ${pid} (${name})`),
      ...segments.map(({ id, creator }) => `shared memory ${id} (of ${this.#seen.get(creator)})`),
      ...readdirSync(this.#temporary),
    ];
  }

  [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#looking);
    return this.#scratch.clear();
  }
}
