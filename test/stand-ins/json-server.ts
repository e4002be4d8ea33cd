import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface HttpReply {
  status: number;
  /** A string is sent as it is, as a proxy's error page would be. */
  body: unknown;
}

export interface Incoming {
  method: string | undefined;
  path: string;
  headers: IncomingMessage['headers'];
  bytes: number;
  /** Undefined when the body is not JSON. */
  json: unknown;
  /** Aborted when the client hangs up. */
  hungUp: AbortSignal;
}

/** `hang` never answers; `drop` cuts the connection. */
export type Outcome = HttpReply | 'hang' | 'drop';

function parse(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

export async function startJsonServer(handle: (incoming: Incoming) => Promise<Outcome>, port = 0) {
  const server = createServer((request, response) => {
    const hangUp = new AbortController();
    response.on('close', () => response.writableFinished || hangUp.abort());
    void buffer(request)
      .then(async (body) => {
        const { method, headers, url = '' } = request;
        const incoming = { method, headers, path: url, bytes: body.length, json: parse(body), hungUp: hangUp.signal };
        const outcome = await handle(incoming);
        if (outcome === 'hang') return;
        if (outcome === 'drop') return void response.destroy();
        const isText = typeof outcome.body === 'string';
        response.writeHead(outcome.status, { 'content-type': isText ? 'text/html' : 'application/json' });
        response.end(isText ? outcome.body : JSON.stringify(outcome.body));
      })
      .catch((error: Error) => response.destroy(error));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
