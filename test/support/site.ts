import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Point } from './vnc-client.ts';

export interface SiteRequest {
  method: string;
  host: string;
  path: string;
  query: Record<string, string>;
  body: string;
}

/** HTML, or a function that returns HTML or answers by itself. */
export type Route = string | ((request: SiteRequest, response: ServerResponse) => unknown);

/** The first result of `attempt` that is neither an error nor undefined. */
async function eventually<Result>(what: string, attempt: () => Result | undefined | Promise<Result>) {
  let cause: unknown;
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(25)) {
    try {
      const result = await attempt();
      if (result !== undefined) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Waited in vain for ${what}.`, { cause });
}

/** Lets a test ask a page things over a WebSocket, which no recorder takes for one of the page's requests. */
const probe = `<script>{
  const socket = new WebSocket('ws://' + location.host + '/?page=' + encodeURIComponent(location.pathname));
  socket.onmessage = async ({ data }) => {
    const { id, code } = JSON.parse(data);
    try { socket.send(JSON.stringify({ id, value: await (0, eval)(code) })); }
    catch (error) { socket.send(JSON.stringify({ id, error: String(error) })); }
  };
  document.currentScript.remove();
}</script>`;

/** Runs in the page. It answers once the page has been drawn, since Chromium drops input until then. */
const locate = `async (selector, inTopFrame) => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const search = (root) => root.querySelector(selector) ??
    [...root.querySelectorAll('*')].map((each) => each.shadowRoot && search(each.shadowRoot)).find(Boolean);
  const element = search(document);
  if (!element?.checkVisibility()) throw new Error('Nothing visible matches ' + selector);
  const box = element.getBoundingClientRect();
  const border = (outerWidth - innerWidth) / 2;
  const x = box.x + (inTopFrame ? screenX + border : 0);
  const y = box.y + (inTopFrame ? screenY + outerHeight - innerHeight - border : 0);
  return {
    middle: { x: x + box.width / 2, y: y + box.height / 2 },
    inside: { x: x + element.clientLeft, y: y + element.clientTop },
    framePath: element.src && new URL(element.src).pathname,
  };
}`;

export type Site = Awaited<ReturnType<typeof startSite>>;

/** A fixture server with two origins, which are different sites to Chromium. Routes are by path, on both. */
export async function startSite(initialRoutes: Record<string, Route> = {}, address = '127.0.0.1') {
  const routes = new Map(Object.entries(initialRoutes));
  const requests: SiteRequest[] = [];
  const pages: { path: string; socket: WebSocket }[] = [];
  let questions = 0;

  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url!, `http://${incoming.headers.host}`);
    const request = {
      method: incoming.method!,
      host: url.host,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      body: await text(incoming).catch(() => ''),
    };
    if (request.path !== '/favicon.ico') requests.push(request);
    const route = routes.get(request.path);
    if (route === undefined) return void response.writeHead(404).end('Not found');
    const html = typeof route === 'string' ? route : await route(request, response);
    if (typeof html !== 'string') return;
    response.setHeader('content-type', 'text/html; charset=utf-8').setHeader('cache-control', 'no-store');
    response.end(`<!doctype html>${html}${probe}`);
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket, incoming) => {
    const page = { path: new URL(incoming.url!, 'http://site').searchParams.get('page')!, socket };
    pages.push(page);
    socket.on('error', () => socket.terminate()).on('close', () => pages.splice(pages.indexOf(page), 1));
  });
  await once(server.listen(0, address), 'listening');
  const { port } = server.address() as AddressInfo;

  /** The value of an expression in the newest open page or frame with that path. Waits for there to be one. */
  async function evaluate<Value = unknown>(path: string, code: string) {
    const { socket } = await eventually(`${path} to be open`, () => pages.findLast((page) => page.path === path));
    const id = ++questions;
    return new Promise<Value>((resolve, reject) => {
      const gone = () => reject(new Error(`${path} went away.`));
      socket.once('close', gone).on('message', function hear(data) {
        const answer = JSON.parse(data.toString());
        if (answer.id !== id) return;
        socket.off('close', gone).off('message', hear);
        if (answer.error) reject(new Error(answer.error));
        else resolve(answer.value);
      });
      socket.send(JSON.stringify({ id, code }));
    });
  }

  /**
   * Where on the screen the middle of an element is, once it shows. CSS selectors reach into shadow roots;
   * for an element in a frame, give the frame's selector first: `pointOf('/page', 'iframe', '#field')`.
   */
  function pointOf(path: string, ...selectors: string[]): Promise<Point> {
    return eventually(`${selectors.join(' ')} on ${path}`, async () => {
      let [framePath, origin, point] = [path, { x: 0, y: 0 }, { x: 0, y: 0 }];
      for (const [depth, selector] of selectors.entries()) {
        const found = await evaluate<{ middle: Point; inside: Point; framePath: string }>(
          framePath,
          `(${locate})(${JSON.stringify(selector)}, ${depth === 0})`,
        );
        point = { x: origin.x + found.middle.x, y: origin.y + found.middle.y };
        origin = { x: origin.x + found.inside.x, y: origin.y + found.inside.y };
        framePath = found.framePath;
      }
      return point;
    });
  }

  const requestsTo = (path: string) => requests.filter((request) => request.path === path);

  return {
    port,
    url: (path = '/') => `http://${address}:${port}${path}`,
    otherUrl: (path = '/') => `http://localhost:${port}${path}`,
    route: (path: string, route: Route) => void routes.set(path, route),
    requests,
    requestsTo,
    /** Waits for the first request to that path, or a later one. */
    received: (path: string, index = 0) => eventually(`a request to ${path}`, () => requestsTo(path)[index]),
    evaluate,
    pointOf,
    async stop() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
