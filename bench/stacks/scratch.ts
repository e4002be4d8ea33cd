import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary folder and the programs started in it, which end in reverse order. */
export class Scratch {
  readonly folder = mkdtempSync(join(tmpdir(), 'wl-bench-'));
  readonly children: ChildProcess[] = [];

  spawn(program: string, args: string[], options: SpawnOptions = {}): ChildProcess {
    const child = spawn(program, args, { cwd: this.folder, stdio: 'ignore', ...options });
    this.children.push(child);
    return child;
  }

  async clear(): Promise<void> {
    for (const child of this.children.toReversed()) {
      if (child.kill('SIGTERM')) await once(child, 'exit');
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
