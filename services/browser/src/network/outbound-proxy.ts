import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import { rootCertificates } from 'node:tls';
import { authorityOf, type Endpoint, endpointOf } from '@watch-and-learn/contracts';
import { readBytes } from '../read-bytes.ts';
import { connectMilliseconds, handOver, splice } from './sockets.ts';

const tlsHandshake = 0x16;
/** Chromium's longest address. Node's own limit is less than some sites' cookies. */
const headerBytes = 2 * 2 ** 20;

/** Hears why a connection failed, or nothing once it works. */
type Report = (failure?: string) => void;

function refusalWith(status: number | undefined): string {
  return status === 407
    ? 'the outbound proxy wants a user name and password that WL_OUTBOUND_PROXY does not give it'
    : `the outbound proxy refused it, with status ${status}`;
}

function unreachable(error: NodeJS.ErrnoException): string {
  return `the outbound proxy in WL_OUTBOUND_PROXY did not answer (${error.code})`;
}

/** A company's HTTP proxy. Its address may hold a password, so no message repeats it. */
export class OutboundProxy {
  readonly #endpoint: Endpoint;
  readonly #agent: http.Agent;
  readonly #protocol: string;
  readonly #credentials: Record<string, string>;

  constructor(address: string, authorities: X509Certificate[]) {
    const url = new URL(address);
    this.#endpoint = endpointOf(url);
    this.#protocol = url.protocol;
    const ca = [...rootCertificates, ...authorities.map(String)];
    // Left alone, Node would check the proxy's certificate against the Host header, which names the site.
    const servername = isIP(this.#endpoint.host) ? '' : this.#endpoint.host;
    this.#agent = url.protocol === 'https:' ? new https.Agent({ ca, servername }) : new http.Agent();
    const basic = Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
    this.#credentials = url.username ? { 'proxy-authorization': `Basic ${basic}` } : {};
  }

  /** Most proxies tunnel only to port 443, so plain HTTP goes as requests, the way that a browser would send it. */
  async carry(client: Socket, site: Endpoint, report: Report): Promise<void> {
    const first = await readBytes(client, 1);
    client.unshift(first);
    if (first[0] === tlsHandshake) return this.#tunnel(client, site, report);

    const server = http.createServer({ maxHeaderSize: headerBytes }, (request, response) => {
      this.#forward(request, response, site, report).catch(() => client.destroy());
    });
    server.keepAliveTimeout = 0;
    server.on('upgrade', ({ method, url, headers }: http.IncomingMessage) => {
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
      client.unshift(`${method} ${url} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
      this.#tunnel(client, site, report).catch(() => client.destroy());
    });
    handOver(client, server);
  }

  #request(method: string | undefined, path: string, headers: http.OutgoingHttpHeaders): http.ClientRequest {
    return http.request({
      ...this.#endpoint,
      protocol: this.#protocol,
      agent: this.#agent,
      maxHeaderSize: headerBytes,
      method,
      path,
      headers: { ...headers, ...this.#credentials },
    });
  }

  async #tunnel(client: Socket, site: Endpoint, report: Report): Promise<void> {
    const request = this.#request('CONNECT', authorityOf(site), { host: authorityOf(site) }).end();
    const answered = once(request, 'connect', { signal: AbortSignal.timeout(connectMilliseconds) });
    const [{ statusCode }, tunnel, head] = (await answered.catch((error: Error) => {
      report(unreachable(error));
      request.on('error', () => undefined).destroy();
      throw error;
    })) as [http.IncomingMessage, Socket, Buffer];
    report(statusCode === 200 ? undefined : refusalWith(statusCode));
    if (statusCode !== 200) return [tunnel, client].forEach((socket) => socket.destroy());
    tunnel.unshift(head);
    await splice(client, tunnel);
  }

  async #forward(from: http.IncomingMessage, to: http.ServerResponse, site: Endpoint, report: Report): Promise<void> {
    // The host that the guard checked, whatever the request says.
    const { origin, host } = new URL(`http://${authorityOf(site)}`);
    const request = this.#request(from.method, origin + from.url, { ...from.headers, host, connection: 'close' });
    to.once('close', () => request.destroy());
    request.on('error', (error) => to.destroyed || report(unreachable(error)));
    const [answer] = (await once(from.pipe(request), 'response')) as [http.IncomingMessage];
    // Any other refusal is a page of the proxy's own, which says more than we could.
    report(answer.statusCode === 407 ? refusalWith(407) : undefined);
    if (answer.statusCode === 407) return void to.destroy();
    await pipeline(answer, to.writeHead(answer.statusCode!, answer.statusMessage, answer.rawHeaders));
  }
}
