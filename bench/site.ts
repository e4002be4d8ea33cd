import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Site extends AsyncDisposable {
  /** A form and a table of 20 rows, with no caret and no script. */
  stillUrl: string;
  /** The same, with a background that follows `paint`. */
  paintedUrl: string;
  /** The same, with a background that moves at every frame. */
  animatedUrl: string;
  /** Resolves once a browser on the painted page is listening. */
  painterReady: Promise<unknown>;
  paint(colour: string): void;
}

const rows = Array.from({ length: 20 }, (_, row) => `<tr><td>Order ${row}<td>Customer ${row * 7}<td>${row * 13}.50`);
const stillPage = `<!doctype html><title>Orders</title><h1>Orders</h1>
  <form><label>Name <input></label> <label>City <input></label> <button>Add</button></form>
  <table>${rows.join('')}</table>`;
const paintedPage = `${stillPage}
  <script>new EventSource('/colours').onmessage = ({ data }) => (document.body.style.background = data)</script>`;
const animatedPage = `${stillPage}<style>
  html { height: 100%; background: linear-gradient(90deg, gold, skyblue, gold) 0 / 1280px; animation: slide 7s linear infinite }
  @keyframes slide { to { background-position: 1280px } }</style>`;
const pages: Record<string, string> = { '/painted': paintedPage, '/animated': animatedPage };

export async function startSite(address = '127.0.0.1'): Promise<Site> {
  const listening = Promise.withResolvers<void>();
  let painter: ServerResponse | undefined;
  const server = createServer((request, response) => {
    if (request.url === '/colours') {
      painter = response.writeHead(200, { 'content-type': 'text/event-stream' });
      painter.flushHeaders();
      listening.resolve();
    } else {
      response.writeHead(200, { 'content-type': 'text/html' }).end(pages[request.url ?? ''] ?? stillPage);
    }
  });
  await once(server.listen(0, address), 'listening');
  const origin = `http://${address}:${(server.address() as AddressInfo).port}`;

  return {
    stillUrl: `${origin}/still`,
    paintedUrl: `${origin}/painted`,
    animatedUrl: `${origin}/animated`,
    painterReady: listening.promise,
    paint: (colour): void => void painter?.write(`data: ${colour}\n\n`),
    async [Symbol.asyncDispose](): Promise<void> {
      server.close().closeAllConnections();
    },
  };
}
