import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { root } from '../../scripts/root.js';
import type { SystemPackage } from '../../services/cli/src/system/packages.ts';
import { processTrees, type Process } from '../processes.ts';
import { Scratch } from './scratch.ts';
import type { Stack } from './stack.ts';

export const referencePackages: SystemPackage[] = ['x11vnc', 'websockify', 'ffmpeg'].map((name) => ({
  name,
  program: name,
}));

const words = (text: string): string[] => text.trim().split(/\s+/);
const endOfJpeg = Buffer.from([0xff, 0xd9]);

async function freePort(): Promise<number> {
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

async function lineFrom(output: Readable | null, pattern: RegExp): Promise<string> {
  for await (const line of createInterface({ input: output as Readable })) if (pattern.test(line)) return line;
  throw new Error(`A program of the reference stack ended before it printed ${pattern}.`);
}

function splitJpegs(output: Readable | null, onFrame: (jpeg: Buffer) => void): void {
  let pending = Buffer.alloc(0);
  output?.on('data', (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    for (let end; (end = pending.indexOf(endOfJpeg)) !== -1; pending = pending.subarray(end + endOfJpeg.length)) {
      onFrame(pending.subarray(0, end + endOfJpeg.length));
    }
  });
}

function chromiumArguments(profile: string, cdpPort: number): string[] {
  return [
    ...words(`--disable-background-networking --disable-component-update --no-first-run --no-proxy-server
      --window-position=0,0 --window-size=1280,720 --remote-debugging-port=${cdpPort}`),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    `--user-data-dir=${profile}`,
    'about:blank',
  ];
}

/** The usual recipe: Xvfb, Chromium, x11vnc, websockify, ffmpeg tuned for latency, and Playwright MCP as it comes. */
export async function startReference(): Promise<Stack> {
  const scratch = new Scratch();
  const [cdpPort, vncPort, socketPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const mcp = new Client({ name: 'bench', version: '1' });
  const mcpProcess = new StdioClientTransport({
    command: process.execPath,
    args: [join(root, 'node_modules/@playwright/mcp/cli.js'), '--cdp-endpoint', `http://127.0.0.1:${cdpPort}`],
    cwd: scratch.folder,
  });
  let viewer: ((jpeg: Buffer) => void) | undefined;
  let recent: { jpeg: Buffer; at: number }[] = [];

  async function startScreen(): Promise<void> {
    const xvfb = scratch.spawn('Xvfb', words('-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset'), {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const display = `:${await lineFrom(xvfb.stdout, /^\d+$/)}`;
    const chromium = scratch.spawn(
      process.env.WL_CHROMIUM_PATH || 'chromium',
      chromiumArguments(join(scratch.folder, 'profile'), cdpPort),
      { env: { ...process.env, DISPLAY: display }, stdio: ['ignore', 'ignore', 'pipe'] },
    );
    scratch.spawn(
      'x11vnc',
      words(
        `-display ${display} -forever -shared -nopw -localhost -rfbport ${vncPort} -noipv6 -rfbportv6 -1 -nolookup`,
      ),
    );
    scratch.spawn('websockify', [`127.0.0.1:${socketPort}`, `127.0.0.1:${vncPort}`]);
    const ffmpeg = scratch.spawn(
      'ffmpeg',
      words(`-fflags nobuffer -probesize 32 -f x11grab -framerate 15 -video_size 1280x720 -i ${display}
        -c:v mjpeg -q:v 5 -threads 1 -pix_fmt yuvj420p -huffman default -flush_packets 1 -f image2pipe -`),
      { stdio: ['ignore', 'pipe', 'ignore'] },
    );
    splitJpegs(ffmpeg.stdout, (jpeg) => {
      viewer?.(jpeg);
      recent = [...recent.slice(-45), { jpeg, at: Date.now() }];
    });
    await lineFrom(chromium.stderr, /^DevTools listening/);
    chromium.stderr?.resume();
  }

  async function navigate(url: string): Promise<void> {
    const result = await mcp.callTool({ name: 'browser_navigate', arguments: { url } });
    if (result.isError) throw new Error(`Navigating failed: ${JSON.stringify(result.content)}`);
  }

  function sessionProcesses(): Process[] {
    const ended = scratch.children.find((child) => child.exitCode !== null || child.signalCode !== null);
    if (ended) throw new Error(`${ended.spawnfile} has ended, so the reference stack is not whole.`);
    return processTrees([...scratch.children.map(({ pid }) => pid), mcpProcess.pid ?? undefined]);
  }

  return {
    async openSession(url): Promise<void> {
      await Promise.all([startScreen(), mcp.connect(mcpProcess)]);
      await navigate(url);
    },
    navigate,
    async watch(onFrame): Promise<void> {
      viewer = onFrame;
    },
    stopWatching: (): void => (viewer = undefined),
    async frame(ago): Promise<Buffer> {
      const frame = recent.findLast(({ at }) => at <= Date.now() - ago);
      if (!frame) throw new Error(`ffmpeg gave no frame ${ago} ms ago.`);
      return frame.jpeg;
    },
    captureProcesses: (): Process[] => sessionProcesses().filter(({ name }) => name === 'ffmpeg'),
    sessionProcesses,
    sharedProcesses: (): Process[] => [],
    async [Symbol.asyncDispose](): Promise<void> {
      await mcp.close();
      await scratch.clear();
    },
  };
}
