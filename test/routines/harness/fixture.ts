import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Design } from './design.ts';
import type { App } from './task.ts';

export interface Visit {
  design: Design;
  method: string;
  query: Record<string, string>;
  /** The fields of a form or of a JSON object that was posted. */
  form: Record<string, any>;
  /** The site's own memory, emptied before each trial. */
  state: Record<string, any>;
  /** Notes a change to the site's data. */
  save(change: unknown): void;
  /** The same site under another origin. */
  otherOrigin: string;
  response: ServerResponse;
}

/** Gives HTML, or anything else to be sent as JSON, or nothing once it has answered by itself. */
export type Page = (visit: Visit) => unknown;

/** Pages get `save(change)`, which posts to `/save`. */
const head = `<!doctype html><meta charset="utf-8"><title>Site</title><script>
  const save = (change) =>
    fetch('/save', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(change) });
</script>`;

const modules = new URL('../../../node_modules/', import.meta.url);

/** A small site of our own. `/save` keeps whatever is posted to it, and `/lib/PACKAGE/FILE` is a real widget's file. */
export function fixture(pages: Record<string, Page>) {
  const routes: Record<string, Page> = {
    '/save': ({ form, save }) => (save(form), '<h1>Thank you</h1><p role="status">Your changes were saved.</p>'),
    ...pages,
  };
  return async (): Promise<App> => {
    let [design, changes, state] = [new Design(), [] as unknown[], {}];
    const server = createServer(async (request, response) => {
      const url = new URL(request.url!, `http://${request.headers.host}`);
      if (url.pathname.startsWith('/lib/')) {
        response.setHeader('content-type', url.pathname.endsWith('.css') ? 'text/css' : 'text/javascript');
        return response.end(await readFile(new URL(url.pathname.slice(5), modules)).catch(() => ''));
      }
      const page = routes[url.pathname] ?? routes[url.pathname.replace(/[^/]+$/, '*')];
      if (!page) return response.writeHead(404).end('Not found');
      const body = await text(request);
      const isJson = request.headers['content-type'] === 'application/json';
      const answer = await page({
        ...{ design, state, response, method: request.method! },
        query: { ...Object.fromEntries(url.searchParams), '*': decodeURIComponent(url.pathname.split('/').at(-1)!) },
        form: isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body)),
        save: (change) => void changes.push(change),
        otherOrigin: `http://${url.hostname === 'localhost' ? '127.0.0.1' : 'localhost'}:${url.port}`,
      });
      if (response.writableEnded) return;
      response.setHeader('content-type', typeof answer === 'string' ? 'text/html; charset=utf-8' : 'application/json');
      response.end(typeof answer === 'string' ? head + answer : JSON.stringify(answer ?? {}));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      reset: (next) => void ([design, changes, state] = [next, [], {}]),
      changes: () => changes,
      async stop() {
        server.close().closeAllConnections();
        await once(server, 'close');
      },
    };
  };
}
