import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Runs a program until it prints the loopback address that it serves. */
export async function serve(program: string, args: string[], ready: RegExp) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  const lines: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        lines.push(line);
        if (ready.test(line)) resolve(/http:\/\/127\.0\.0\.1:\d+/.exec(line)![0]);
      });
    }
    exited.then(() => reject(new Error(`${program} did not start:\n${lines.join('\n')}`)), reject);
  });
  return {
    url,
    async stop() {
      child.kill();
      await exited;
    },
  };
}

export async function call(method: string, url: string, body?: unknown): Promise<any> {
  const headers = { 'content-type': 'application/json', 'x-requested-with': 'TiddlyWiki' };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}: ${text}`);
  return text ? JSON.parse(text) : undefined;
}
