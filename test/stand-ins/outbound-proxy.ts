import { once } from 'node:events';
import { createServer, request as send, type IncomingMessage } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import { connect, type AddressInfo, type Socket } from 'node:net';

/** A company's proxy, which alone knows the names in `sites`: `HOST:PORT` to a port on loopback. */
export async function startOutboundProxy(sites: Record<string, number>, credentials: string, tls?: ServerOptions) {
  /** The request lines that it got. */
  const asked: string[] = [];
  const sockets = new Set<Socket>();
  const server = tls ? createSecureServer(tls) : createServer();
  const proxy = { asked, credentials, port: 0, stop };

  function statusFor({ method, url, headers }: IncomingMessage, site: string) {
    asked.push(`${method} ${url}`);
    if (headers['proxy-authorization'] !== `Basic ${Buffer.from(proxy.credentials).toString('base64')}`) return 407;
    return site in sites ? 200 : 403;
  }

  async function stop() {
    for (const socket of sockets) socket.destroy();
    await new Promise((closed) => server.close(closed));
  }

  server.on('connection', (socket: Socket) => sockets.add(socket));
  server.on('request', (request, response) => {
    const url = new URL(request.url!);
    const site = `${url.hostname}:${url.port || 80}`;
    const status = statusFor(request, site);
    if (status !== 200) return void response.writeHead(status, { 'content-type': 'text/html' }).end('Company rules');
    const { 'proxy-authorization': _, ...headers } = request.headers;
    const options = { host: '127.0.0.1', port: sites[site], method: request.method, path: url.pathname + url.search };
    request
      .pipe(
        send({ ...options, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode!, answer.rawHeaders)),
        ),
      )
      .on('error', () => response.destroy());
  });
  server.on('connect', (request, client) => {
    const status = statusFor(request, request.url!);
    client.on('error', () => client.destroy()).write(`HTTP/1.1 ${status} Answer\r\n\r\n`);
    if (status !== 200) return void client.end();
    const site = connect(sites[request.url!]!, '127.0.0.1').on('error', () => client.destroy());
    sockets.add(site);
    client.pipe(site).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  proxy.port = (server.address() as AddressInfo).port;
  return proxy;
}
