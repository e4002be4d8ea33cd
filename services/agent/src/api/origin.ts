import { ProblemError } from '@watch-and-learn/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';

function isOwn(origin: string, host: string | undefined, publicUrl: string | undefined): boolean {
  const url = URL.parse(origin);
  const own = publicUrl === undefined ? undefined : new URL(publicUrl);
  // Another host is still ours if the request was sent to it, as through a port forward.
  return url !== null && (url.host === own?.host ? url.origin === own.origin : url.host === host);
}

/** Browsers attach cookies to requests from any page of the same site, which includes other ports and subdomains. */
export function requireOwnOrigin({ headers }: FastifyRequest, publicUrl: string | undefined): void {
  const { origin, host, 'sec-fetch-site': site = '', 'sec-fetch-mode': mode } = headers;
  if (origin !== undefined && !isOwn(origin, host, publicUrl)) {
    throw new ProblemError(
      'forbidden',
      `A page on ${origin} may not use your sign-in. If that is this product's address, set WL_PUBLIC_URL to it.`,
    );
  }
  // A picture or a script is fetched with no `Origin`.
  if (origin === undefined && ['same-site', 'cross-site'].includes(site) && mode !== 'navigate') {
    throw new ProblemError('forbidden', "Another site's page may not use your sign-in.");
  }
}

/** Sockets have no same-origin rule of their own, and MCP asks servers to check whatever the credential. */
export function checkSocketAndMcpOrigins(app: FastifyInstance, publicUrl: string | undefined): void {
  app.addHook('onRequest', async (request) => {
    const isMcp = [request.routeOptions.url, request.url].some((path = '') => /^\/mcp([/?]|$)/.test(path));
    if (request.ws || isMcp) requireOwnOrigin(request, publicUrl);
  });
}
