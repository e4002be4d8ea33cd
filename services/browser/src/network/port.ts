import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import { createServer, isIPv6, type AddressInfo, type Server, type Socket } from 'node:net';
import { isLoopback, startPageUrl, type PodSettings } from '@watch-and-learn/contracts';
import ip from 'ipaddr.js';
import { readBytes } from '../read-bytes.ts';
import { AddressGuard } from './address-guard.ts';
import { handOver } from './sockets.ts';
import { readSocksRequest, socksReply, socksVersion } from './socks.ts';

const firstByteMilliseconds = 30_000;

/** The process's one port. It carries the API, and the proxy that all of Chromium's traffic goes through. */
export class Port {
  readonly guard: AddressGuard;
  readonly #server: Server;
  readonly #startPage: HttpServer;
  readonly #api = Promise.withResolvers<HttpServer>();

  private constructor(settings: PodSettings, authorities: X509Certificate[], startPage: HttpServer) {
    this.#startPage = startPage;
    this.#server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
      socket.on('error', () => socket.destroy());
      this.#accept(socket).catch(() => socket.destroy());
    });
    this.guard = new AddressGuard(settings, authorities, () => this.number);
  }

  static async listen(settings: PodSettings, authorities: X509Certificate[], startPage: HttpServer): Promise<Port> {
    const port = new Port(settings, authorities, startPage);
    await once(port.#server.listen(settings.WL_POD_PORT, settings.WL_POD_HOST), 'listening');
    return port;
  }

  get number(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Its host and number, for a client on this machine. */
  get address(): string {
    const { address } = this.#server.address() as AddressInfo;
    const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
    return `${isIPv6(host) ? `[${host}]` : host}:${this.number}`;
  }

  /** Requests that came earlier have waited for this. */
  serve(api: HttpServer): void {
    this.#api.resolve(api);
  }

  async #accept(socket: Socket): Promise<void> {
    const silence = setTimeout(() => socket.destroy(), firstByteMilliseconds);
    socket.once('end', () => socket.bytesRead === 0 && socket.destroy());
    const first = await readBytes(socket, 1).finally(() => clearTimeout(silence));
    socket.unshift(first);
    if (first[0] !== socksVersion) return handOver(socket, await this.#api.promise);

    const fromThisMachine = socket.remoteAddress === socket.localAddress || isLoopback(ip, socket.remoteAddress!);
    if (fromThisMachine) await this.#proxy(socket);
    else socket.destroy();
  }

  async #proxy(client: Socket): Promise<void> {
    const { host, port } = await readSocksRequest(client);
    if (host === new URL(startPageUrl).hostname && port === 80) {
      client.write(socksReply(true));
      return handOver(client, this.#startPage);
    }
    const carry = await this.guard.open({ host, port });
    client.write(socksReply(carry !== undefined));
    if (carry) await carry(client);
    else client.destroySoon();
  }
}
