import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { parseSettings, type ServiceReady, Settings, SettingsError } from '@watch-and-learn/contracts';
import { startApp } from './app.ts';
import { runChecks } from './doctor/index.ts';
import { runBackupCommand } from './store/backup/commands.ts';

function pathTo(relative: string): string {
  return fileURLToPath(new URL(relative, import.meta.url));
}

const browserEntry = pathTo(
  import.meta.url.endsWith('.ts') ? '../../browser/src/main.ts' : '../../browser/dist/main.js',
);

/** One Ctrl-C arrives several times: from the terminal, and through each parent. */
const echoMilliseconds = 1000;

/** Aborts at a further Ctrl-C, or if the parent has been killed. */
function hurry(): AbortSignal {
  const hurrying = new AbortController();
  const abort = (): void => hurrying.abort();
  if (process.send && !process.connected) abort();
  process.on('disconnect', abort);
  setTimeout(() => process.on('SIGINT', abort), echoMilliseconds);
  return hurrying.signal;
}

async function serve(): Promise<void> {
  const stopRequested = new Promise<void>((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => resolve());
    // The parent may have died while modules were loading.
    if (process.send && !process.connected) resolve();
  });

  const developmentUrl = parseArgs({ options: { 'web-dev-url': { type: 'string' } } }).values['web-dev-url'];
  const settings = parseSettings(Settings, process.env);
  const starting = startApp(settings, {
    browserEntry,
    web: developmentUrl ? { developmentUrl } : { folder: pathTo('../../../web/out') },
  });
  // Starting waits for MongoDB and Redis for as long as they are away.
  const app = await Promise.race([starting, stopRequested]);
  if (!app) return;
  const { url, signInLink, stop, hasBatches } = app;
  // `node --watch` has a channel of its own, but no use for the link.
  if (!signInLink) {
    console.log('Ready.');
  } else if (process.connected && !process.env.WATCH_REPORT_DEPENDENCIES) {
    process.send?.({ type: 'ready', url, signInLink } satisfies ServiceReady);
  } else {
    console.log(`Sign in: ${signInLink}`);
  }

  await stopRequested;
  if (hasBatches()) {
    const seconds = settings.WL_FINISH_ROWS_SECONDS;
    console.error(`Finishing the batch rows under way, for up to ${seconds} seconds. Ctrl-C again stops at once.`);
  }
  await stop(hurry());
}

try {
  const args = process.argv.slice(2);
  if (args[0] === 'backup' || args[0] === 'restore') {
    process.exit(await runBackupCommand(args, parseSettings(Settings, process.env)));
  }
  if (args[0] === 'doctor')
    console.log(JSON.stringify(await runChecks(parseSettings(Settings, process.env), browserEntry)));
  else await serve();
  process.exit(0);
} catch (error) {
  console.error(error instanceof SettingsError ? error.message : error);
  process.exit(1);
}
