import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';

export const connectMilliseconds = 20_000;

export function handOver(socket: Socket, server: Server): void {
  server.emit('connection', socket);
  socket.resume();
}

export async function splice(client: Socket, site: Socket): Promise<void> {
  await Promise.all([pipeline(client, site), pipeline(site, client)]).finally(() => site.destroy());
}
