/** The web image's process, bundled to `web/dist/server.js`. */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseSettings, Settings } from '@watch-and-learn/contracts';
import { createWebServer } from './api/web-server.ts';

const stopRequested = once(process, 'SIGTERM');
const { WL_HOST, WL_PORT, WL_DRAIN_SECONDS } = parseSettings(Settings, process.env);
const draining = new AbortController();
const server = await createWebServer(fileURLToPath(new URL('../out', import.meta.url)), draining.signal);
await server.listen({ host: WL_HOST, port: WL_PORT });

await stopRequested;
draining.abort();
await sleep(WL_DRAIN_SECONDS * 1000);
await server.close();
