import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const program = fileURLToPath(import.meta.resolve('tiddlywiki/tiddlywiki.js'));

/** The real TiddlyWiki server, on an empty wiki. */
export async function startTiddlyWiki(address = '127.0.0.1') {
  const folder = await mkdtemp(join(tmpdir(), 'wl-wiki-'));
  await promisify(execFile)(process.execPath, [program, folder, '--init', 'server']);
  const child = spawn(process.execPath, [program, folder, '--listen', 'port=0', `host=${address}`], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      const served = /http:\/\/[\d.]+:\d+/.exec(line);
      if (served) resolve(served[0]);
    });
    void exited.then(() => reject(new Error('TiddlyWiki did not start.')));
  });

  return {
    url,
    /** The note's text as the server has it, if it has the note. */
    async note(title: string) {
      const response = await fetch(`${url}/recipes/default/tiddlers/${encodeURIComponent(title)}`);
      return response.ok ? ((await response.json()) as { text: string }).text : undefined;
    },
    async stop() {
      child.kill();
      await exited;
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export type TiddlyWiki = Awaited<ReturnType<typeof startTiddlyWiki>>;
