import { fileURLToPath } from 'node:url';
import { parseSettings, PodSettings, type PodReady } from '@watch-and-learn/contracts';
import { startApp, type RunningApp } from './app.ts';
import { Programs } from './desktop/programs.ts';

let programs: Programs | undefined;
let app: RunningApp | undefined;
let ending = false;

/** The reason is the last line on standard error, which the person is shown. */
function end(reason?: Error): void {
  if (ending) return;
  ending = true;
  void Promise.allSettled([!reason && app?.handOver()]).then(async () => {
    await Promise.allSettled([programs?.stop()]);
    if (reason) console.error(reason.message.replaceAll(/\s*\n\s*/g, ' '));
    process.exit(reason ? 1 : 0);
  });
}

for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => end());
// Whoever read these may be gone.
for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);
process.on('uncaughtException', (error) => {
  console.error(error);
  end(error);
});
// Pages close in the middle of any call, and the session is worth more than that call.
process.on('unhandledRejection', (reason) => ending || console.error(reason));

try {
  const settings = parseSettings(PodSettings, process.env);
  if (settings.WL_POD_FOLLOW_PARENT) process.stdin.on('end', end).on('error', end).resume();
  programs = new Programs(end);
  const assets = fileURLToPath(new URL('../assets', import.meta.url));
  app = await startApp({ settings, programs, assets, onLost: end });
  const ready: PodReady = { port: app.port };
  console.log(JSON.stringify(ready));
} catch (error) {
  end(error as Error);
}
