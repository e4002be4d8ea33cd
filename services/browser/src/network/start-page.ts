import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';

/** It never listens: the browser's proxy hands it connections. */
export async function startPageServer(assets: string): Promise<Server> {
  const page = await readFile(join(assets, 'start.html'));
  return createServer((request, response) => {
    if (request.url?.split('?')[0] === '/')
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
    else response.writeHead(404).end('Not found');
  });
}
