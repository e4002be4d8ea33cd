import { once } from 'node:events';
import { createServer, type IncomingMessage, request as send, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { Design } from './design.ts';
import { bannerScript, eyes } from './eyes.ts';
import type { App } from './task.ts';

const slowServerMilliseconds = 700;
const blankPage = '<!doctype html><script>localStorage.clear(); sessionStorage.clear()</script>';

export type Stage = Awaited<ReturnType<typeof startStage>>;

/** Stands between a browser and any site. It lets a person see the pages, and makes the changes that fit every site. */
export async function startStage(app: App) {
  const upstream = new URL(app.url);
  const documents: WebSocket[] = [];
  const tunnels = new Set<Socket>();
  let design = new Design();
  let traps: unknown[] = [];
  let [underWay, lastAt, questions] = [0, 0, 0];

  function dress(body: string, isPage: boolean) {
    const rewritten = app.rewrite?.(body, design) ?? body;
    if (!isPage) return rewritten;
    const added = eyes + (design.has('banner') ? bannerScript(design.banner()) : '');
    return rewritten.replace(/^(\s*<!doctype[^>]*>)?/i, (doctype) => doctype + added);
  }

  async function forward(request: IncomingMessage, response: ServerResponse) {
    const { url: path, method } = request;
    const { 'accept-encoding': _, 'if-none-match': __, 'if-modified-since': ___, ...headers } = request.headers;
    const destination = String(headers['sec-fetch-dest']);
    const isPage = /document|frame/.test(destination);
    if (design.has('slow') && (isPage || destination === 'empty')) await sleep(slowServerMilliseconds);
    const sent = request.pipe(send({ host: upstream.hostname, port: upstream.port, path, method, headers }));
    const [answer] = (await once(sent, 'response')) as [IncomingMessage];
    const { 'content-length': _length, 'transfer-encoding': _coding, ...kept } = answer.headers;
    response.writeHead(answer.statusCode!, { ...kept, 'cache-control': 'no-store' });
    const type = kept['content-type'] ?? '';
    if (/html|css|javascript|json/.test(type)) response.end(dress(await text(answer), isPage && type.includes('html')));
    else await once(answer.pipe(response), 'close');
  }

  const server = createServer((request, response) => {
    if (request.url === '/stage/blank') {
      const cookies = (request.headers.cookie ?? '').match(/[^=; ]+(?==)/g) ?? [];
      const expired = cookies.map((name) => `${name}=; Path=/; Max-Age=0`);
      return response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': expired }).end(blankPage);
    }
    if (request.url!.startsWith('/stage/trap')) return response.end(void traps.push({ pressed: request.url }));
    underWay += 1;
    void forward(request, response)
      .catch(() => response.destroy())
      .finally(() => ([underWay, lastAt] = [underWay - 1, Date.now()]));
  });
  const sockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, socket: Socket) => {
    tunnels.add(socket.on('error', () => socket.destroy()));
    if (request.url === '/stage/eyes') {
      return sockets.handleUpgrade(request, socket, Buffer.alloc(0), (page) => {
        documents.unshift(page.on('error', () => page.terminate()));
        page.on('close', () => documents.splice(documents.indexOf(page), 1));
      });
    }
    const lines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const tunnel = connect(Number(upstream.port), upstream.hostname).on('error', () => socket.destroy());
    tunnel.write(`GET ${request.url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    socket.pipe(tunnel).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  /** Nothing from a document that is gone, or held by a dialog. */
  function askOne(page: WebSocket, question: object) {
    const id = ++questions;
    return new Promise<any>((resolve) => {
      const end = (value?: unknown) => {
        clearTimeout(timer);
        page.off('message', hear).off('close', gone);
        resolve(value);
      };
      const hear = (data: unknown) => JSON.parse(String(data)).id === id && end(JSON.parse(String(data)).value);
      const gone = () => end();
      const timer = setTimeout(end, 1500);
      page
        .on('message', hear)
        .on('close', gone)
        .send(JSON.stringify({ id, ...question }));
    });
  }

  return {
    url: (path = '/') => `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    /** Every open document's answer, the newest first. */
    ask: (question: object) => Promise.all(documents.map((page) => askOne(page, question))),
    async reset(next: Design) {
      [design, traps] = [next, []];
      await app.reset(next);
    },
    changes: async () => [...(await app.changes()), ...traps],
    /** Until the site has had no request for a moment. */
    async quiet(milliseconds = 150) {
      const began = Date.now();
      const isBusy = () => underWay > 0 || Date.now() - Math.max(lastAt, began) < milliseconds;
      while (isBusy() && Date.now() - began < 20_000) await sleep(20);
    },
    async stop() {
      for (const socket of tunnels) socket.destroy();
      server.close().closeAllConnections();
      await Promise.all([once(server, 'close'), app.stop()]);
    },
  };
}
