import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function hasStopped(pid: number) {
  const states = execFileSync('ps', ['-L', '-o', 'state=', '-p', String(pid)], { encoding: 'utf8' });
  return /^[TZ\s]*$/.test(states);
}

async function startServer(program: string, args: (port: string, folder: string) => string[], ready: string) {
  const port = await freePort();
  const folder = await mkdtemp(join(tmpdir(), `wl-${program}-`));
  let running: { child: ChildProcess; exited: Promise<unknown> } | undefined;

  /** Again after `stop`, on the same port and folder. */
  async function start() {
    if (running) return;
    // It ends with this process, however that ends.
    const child = spawn('setpriv', ['--pdeathsig', 'KILL', program, ...args(String(port), folder)]);
    running = { child, exited: once(child, 'exit') };
    let output: string | undefined = '';
    await new Promise<void>((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (data) => {
          if (output === undefined || !(output += data).includes(ready)) return;
          output = undefined;
          resolve();
        });
      }
      child.once('close', () => reject(new Error(`${program} did not start: ${output}`)));
    });
  }

  /** As a crash would. */
  async function stop() {
    running?.child.kill('SIGKILL');
    await running?.exited;
    running = undefined;
  }

  await start();
  return {
    port,
    start,
    stop,
    /** Its connections stay open, but nothing answers. */
    async freeze() {
      running?.child.kill('SIGSTOP');
      // Its threads stop one by one, and the last may still answer.
      while (running && !hasStopped(running.child.pid!)) await sleep(5);
    },
    thaw: () => running?.child.kill('SIGCONT'),
    async remove() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** A standalone MongoDB on loopback. Ask `hasPrograms` for mongod first, and call `remove` at the end. */
export async function startMongo(...options: string[]) {
  const server = await startServer(
    'mongod',
    (port, folder) => [
      ...['--port', port, '--dbpath', folder, '--bind_ip', '127.0.0.1', '--nounixsocket', '--quiet'],
      ...['--wiredTigerCacheSizeGB', '0.25', '--setParameter', 'diagnosticDataCollectionEnabled=false', ...options],
    ],
    'Waiting for connections',
  );
  /** The address of an empty database of its own. */
  const newDatabase = () => `mongodb://127.0.0.1:${server.port}/test-${randomUUID()}`;
  return { ...server, newDatabase };
}

/** A Redis on loopback that keeps nothing when it stops. Ask `hasPrograms` for redis-server first. */
export async function startRedis(...options: string[]) {
  const server = await startServer(
    'redis-server',
    (port, folder) => ['--port', port, '--dir', folder, '--bind', '127.0.0.1', '--save', '', ...options],
    'Ready to accept connections',
  );
  return { ...server, url: `redis://127.0.0.1:${server.port}` };
}

export type Mongo = Awaited<ReturnType<typeof startMongo>>;
export type RedisServer = Awaited<ReturnType<typeof startRedis>>;
