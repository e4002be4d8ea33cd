import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { root } from '../../scripts/root.js';
import { startProduct } from '../../test/support/product.ts';
import { Scratch } from '../stacks/scratch.ts';

/** An MCP client with one browser. */
export interface Driver extends AsyncDisposable {
  client: Client;
  /** The text of the tool's answer. Throws if that is an error. */
  call(tool: string, given?: object): Promise<string>;
}

async function callTool(client: Client, name: string, given: object = {}): Promise<string> {
  const { content, isError } = (await client.callTool({ name, arguments: { ...given } })) as CallToolResult;
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
  if (isError) throw new Error(`${name} failed: ${text}`);
  return text;
}

/** The reference on the snapshot's first line that fits. */
export function referenceIn(snapshot: string, line: RegExp): string | undefined {
  return new RegExp(`${line.source}.*?\\[ref=(\\w+)\\]`).exec(snapshot)?.[1];
}

/** A session of the product, through `/mcp`. */
export async function driveOurs(): Promise<Driver> {
  await using held = new AsyncDisposableStack();
  const { url, api } = held.adopt(await startProduct({ WL_LOG_LEVEL: 'warn' }), (product) => product.stop());
  const { id: sessionId } = await api.startSession();
  const client = held.adopt(new Client({ name: 'bench', version: '1' }), (each) => each.close());
  const requestInit = { headers: api.headers };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  const call: Driver['call'] = (tool, given) => callTool(client, tool, { sessionId, ...given });
  return Object.assign(held.move(), { client, call });
}

/** Playwright MCP with its own defaults, on the same Chromium. Nothing else of the reference stack slows it. */
export async function drivePlaywrightMcp(timeouts?: { settle: number }): Promise<Driver> {
  await using held = new AsyncDisposableStack();
  const scratch = held.adopt(new Scratch(), (each) => each.clear());
  const xvfb = scratch.spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x720x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const display = String(await once(xvfb.stdout as Readable, 'data')).trim();
  const launchOptions = {
    executablePath: execFileSync('which', [process.env.WL_CHROMIUM_PATH || 'chromium'], { encoding: 'utf8' }).trim(),
    chromiumSandbox: process.getuid?.() !== 0,
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  };
  const config = join(scratch.folder, 'config.json');
  writeFileSync(
    config,
    JSON.stringify({ browser: { launchOptions, userDataDir: join(scratch.folder, 'profile') }, timeouts }),
  );
  const client = held.adopt(new Client({ name: 'bench', version: '1' }), (each) => each.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(root, 'node_modules/@playwright/mcp/cli.js'), '--config', config],
      cwd: scratch.folder,
      env: { DISPLAY: `:${display}` },
    }),
  );
  // An action's snapshot is a file. To read that is quicker than a further call.
  const call: Driver['call'] = async (tool, given) =>
    (await callTool(client, tool, given)).replace(/- \[Snapshot\]\((.+)\)/, (_link, path: string) =>
      readFileSync(resolve(scratch.folder, path), 'utf8'),
    );
  return Object.assign(held.move(), { client, call });
}
