import type { Socket } from 'node:net';
import { readBytes } from '../read-bytes.ts';

export const socksVersion = 5;
const connectByName = Buffer.of(socksVersion, 1, 0, 3);

/** Reads a SOCKS5 request as Chromium makes it: no authentication, CONNECT, and the host as text. */
export async function readSocksRequest(client: Socket): Promise<{ host: string; port: number }> {
  await readBytes(client, (await readBytes(client, 2)).readUInt8(1));
  client.write(Buffer.of(socksVersion, 0));
  if (!(await readBytes(client, 4)).equals(connectByName)) throw new Error('Only CONNECT by name is supported.');
  const host = await readBytes(client, (await readBytes(client, 1)).readUInt8());
  return { host: host.toString(), port: (await readBytes(client, 2)).readUInt16BE() };
}

export function socksReply(connected: boolean): Buffer {
  return Buffer.of(socksVersion, connected ? 0 : 1, 0, 1, 0, 0, 0, 0, 0, 0);
}
