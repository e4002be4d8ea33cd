import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Run, ServiceReady, Session, SessionEvent } from '@watch-and-learn/contracts';
import { WebSocket } from 'ws';

const entry = fileURLToPath(new URL('../../services/agent/dist/main.js', import.meta.url));

export const adminToken = 'test-administrator-token';

/** The public API, as one user. */
export class Api {
  readonly url: string;
  readonly headers: Record<string, string>;

  constructor(url: string, token: string) {
    this.url = url;
    this.headers = { authorization: `Bearer ${token}` };
  }

  /** Whatever the status. */
  fetch(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    return fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { ...this.headers, ...(body === undefined ? {} : { 'content-type': 'application/json' }), ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  }

  /** The JSON of a successful reply. */
  async call<Reply = any>(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await this.fetch(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
    return (response.status === 204 ? undefined : await response.json()) as Reply;
  }

  async startSession(profile?: string) {
    const session = await this.call<Session>('POST', '/sessions?wait=55', { profile });
    if (session.status !== 'ready') throw new Error(`The session is not ready: ${JSON.stringify(session)}`);
    return session;
  }

  endSession(sessionId: string) {
    return this.call('DELETE', `/sessions/${sessionId}`);
  }

  /** Sends a message without waiting for its run. */
  send(sessionId: string, text: string) {
    return this.call<Run>('POST', `/sessions/${sessionId}/messages`, { text });
  }

  /** The run once it has ended or waits for a person. */
  settled(run: { id: string }) {
    return this.call<Run>('GET', `/runs/${run.id}?wait=55`);
  }

  async say(sessionId: string, text: string) {
    return this.settled(await this.send(sessionId, text));
  }

  async resume(run: { id: string }, text?: string) {
    return this.settled(await this.call<Run>('POST', `/runs/${run.id}/resume`, { text }));
  }

  socketUrl(path: string) {
    return `${this.url.replace('http', 'ws')}/api/v1${path}`;
  }

  socket(path: string) {
    return new WebSocket(this.socketUrl(path), { headers: this.headers });
  }

  /** `events` grows as they arrive; `closed` gives the close code. */
  async watchEvents(sessionId: string, after = 0) {
    const socket = this.socket(`/sessions/${sessionId}/events?after=${after}`);
    const events: SessionEvent[] = [];
    socket.on('message', (data) => events.push(JSON.parse(String(data))));
    const closed = new Promise<number>((resolve) => socket.once('close', resolve));
    await once(socket, 'open');
    return { events, closed, close: () => socket.close() };
  }

  /** A new user's own client. Administrators only. */
  async addUser(email: string) {
    const { id } = await this.call('POST', '/users', { email });
    return new Api(this.url, (await this.call('POST', `/users/${id}/tokens`)).token);
  }
}

async function launch(env: Record<string, string>, cwd: string) {
  const child = fork(entry, {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    execArgv: [],
    silent: true,
  });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout!, child.stderr!]) {
    stream.on('data', (data) => {
      output += data;
      if (env.WL_LOG_LEVEL !== 'debug') process.stderr.write(data);
    });
  }
  const ready = await new Promise<ServiceReady>((resolve, reject) => {
    child.once('message', resolve);
    child.once('close', () => reject(new Error(`The service did not start: ${output}`)));
  });
  return { child, exited, ready, output: () => output };
}

/** The built agent service on a free port and a fresh data folder, with real browsers. */
export async function startProduct(settings: Record<string, string> = {}, { cwd }: { cwd?: string } = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), 'wl-data-'));
  const env = {
    WL_PORT: '0',
    WL_DATA_DIR: dataDir,
    WL_ADMIN_TOKEN: adminToken,
    WL_WARM_BROWSERS: '0',
    ...(process.env.WL_CHROMIUM_PATH && { WL_CHROMIUM_PATH: process.env.WL_CHROMIUM_PATH }),
    ...settings,
  };
  let service = await launch(env, cwd ?? dataDir).catch(async (error) => {
    await rm(dataDir, { recursive: true, force: true });
    throw error;
  });
  const { url } = service.ready;

  return {
    url,
    dataDir,
    /** As the first administrator. */
    api: new Api(url, env.WL_ADMIN_TOKEN),
    get signInLink() {
      return service.ready.signInLink;
    },
    get pid() {
      return service.child.pid!;
    },
    output: () => service.output(),
    /** On the same port and data folder. */
    async restart(changes: Record<string, string> = {}, signal: NodeJS.Signals = 'SIGTERM') {
      service.child.kill(signal);
      await service.exited;
      service = await launch(Object.assign(env, { WL_PORT: new URL(url).port }, changes), cwd ?? dataDir);
    },
    async stop() {
      service.child.kill();
      await service.exited;
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;
