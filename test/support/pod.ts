import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import {
  ActionResult,
  Observation,
  PodEvent,
  PodReady,
  PodState,
  podTokenAlgorithm,
  type PodAction,
} from '@watch-and-learn/contracts';
import { SignJWT } from 'jose';
import { WebSocket } from 'ws';
import { connectVnc } from './vnc-client.ts';

/** A browser process that may or may not come up. Its pages can reach loopback unless `env` says otherwise. */
export function spawnPod(env: Record<string, string> = {}) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const uid = randomUUID();
  const child = spawn(process.execPath, ['services/browser/src/main.ts'], {
    env: {
      PATH: process.env.PATH,
      WL_POD_UID: uid,
      WL_POD_PUBLIC_KEY: publicKey.export({ format: 'der', type: 'spki' }).toString('base64'),
      WL_POD_FOLLOW_PARENT: 'true',
      WL_POD_PRIVATE_NETWORKS: 'open',
      ...env,
    },
  });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const exited = once(child, 'close').then(([code]) => code as number | null);
  return { child, uid, privateKey, exited, stderr: () => stderr };
}

export type Pod = Awaited<ReturnType<typeof startPod>>;

export async function startPod(env: Record<string, string> = {}) {
  const spawned = spawnPod(env);
  const line = await Promise.race([once(createInterface(spawned.child.stdout), 'line'), spawned.exited]);
  if (!Array.isArray(line)) throw new Error(`The browser process did not start:\n${spawned.stderr()}`);
  const { port } = PodReady.parse(JSON.parse(line[0]));
  const url = `http://127.0.0.1:${port}`;
  const token = await new SignJWT()
    .setProtectedHeader({ alg: podTokenAlgorithm })
    .setAudience(spawned.uid)
    .setExpirationTime('1h')
    .sign(spawned.privateKey);
  const headers = { authorization: `Bearer ${token}` };
  const socketUrl = (path: string) => `ws://127.0.0.1:${port}${path}`;

  function request(method: string, path: string, body?: unknown) {
    if (body === undefined) return fetch(url + path, { method, headers });
    const jsonHeaders = { ...headers, 'content-type': 'application/json' };
    return fetch(url + path, { method, headers: jsonHeaders, body: JSON.stringify(body) });
  }

  /** The body of a request that must succeed. */
  async function json<Body = unknown>(method: string, path: string, body?: unknown) {
    const response = await request(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}\n${spawned.stderr()}`);
    return (response.status === 204 ? undefined : await response.json()) as Body;
  }

  async function act(action: PodAction, fields: { id?: string; runId?: string; epoch?: number } = {}) {
    const body = { id: randomUUID(), runId: 'run', epoch: 1, action, ...fields };
    return ActionResult.parse(await json('POST', '/actions', body));
  }

  /** An open socket, and a list that grows with its messages. */
  async function socket<Message>(path: string, parse: (data: Buffer) => Message) {
    const socket = new WebSocket(socketUrl(path), { headers });
    const messages: Message[] = [];
    socket.on('message', (data: Buffer) => messages.push(parse(data)));
    await once(socket, 'open');
    return { socket, messages };
  }

  /** `tool('click', { target })` calls `browser_click`. */
  const tool = (name: string, given: Record<string, unknown> = {}) =>
    act({ kind: 'tool', name: `browser_${name}`, arguments: given });

  return {
    ...spawned,
    port,
    url,
    headers,
    request,
    json,
    act,
    tool,
    /** Takes the controls back and opens a page. */
    async open(address: string) {
      await json('DELETE', '/control');
      const { failure } = await tool('navigate', { url: address });
      if (failure) throw new Error(failure.message);
    },
    socket,
    state: async () => PodState.parse(await json('GET', '/state')),
    observe: async () => Observation.parse(await json('GET', '/observation')),
    events: (after = 0) => socket(`/events?after=${after}`, (data) => PodEvent.parse(JSON.parse(data.toString()))),
    stream: () => socket('/stream', (jpeg) => jpeg),
    vnc: () => connectVnc(socketUrl('/vnc'), headers),
    async stop() {
      spawned.child.kill();
      await spawned.exited;
    },
  };
}
