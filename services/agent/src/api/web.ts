import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import staticFiles from '@fastify/static';
import { ProblemError } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { WebSocket } from 'ws';
import { contentSecurityPolicy } from './safety-headers.ts';

/** The built UI's folder, or the address of its development server. */
export type WebSource = { folder: string } | { developmentUrl: string };

function noSuchRoute({ method, url }: { method: string; url: string }): never {
  throw new ProblemError('not_found', `There is no route ${method} ${url.split('?')[0]}.`);
}

export async function serveWeb(app: FastifyInstance, source: WebSource): Promise<void> {
  if ('developmentUrl' in source) return proxyDevelopmentServer(app, source.developmentUrl);
  await app.register(staticFiles, {
    root: source.folder,
    redirect: true,
    suppressWarning: true,
    setHeaders(reply, file): void {
      if (file.endsWith('.html'))
        void reply.header('content-security-policy', contentSecurityPolicy(readFileSync(file, 'utf8')));
    },
  });
  app.setNotFoundHandler((request, reply) => {
    const wantsPage = request.headers.accept?.includes('text/html') && !request.url.startsWith('/api/');
    return wantsPage && existsSync(join(source.folder, '404.html'))
      ? reply.code(404).sendFile('404.html')
      : noSuchRoute(request);
  });
}

async function proxyDevelopmentServer(app: FastifyInstance, upstream: string): Promise<void> {
  await app.register(import('@fastify/http-proxy'), { upstream, httpMethods: ['GET', 'HEAD'] });
  // The proxy's own socket support would take upgrades away from the API, so reloads are passed on here.
  app.get('/_next/hmr', { websocket: true }, (page, request) => {
    const next = new WebSocket(upstream + request.url);
    page.pause();
    next.on('open', () => page.resume()).on('error', () => page.terminate());
    for (const [from, to] of [
      [page, next],
      [next, page],
    ] as const) {
      from.on('message', (data, binary) => to.send(data, { binary })).on('close', () => to.terminate());
    }
  });
}
