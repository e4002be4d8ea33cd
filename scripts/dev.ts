/** `node scripts/dev.ts PART…` runs `agent`, `web` or `browser` from source, with reload. */
import { CommandError, runCommand } from '../services/cli/src/command.ts';
import { runAgent, runBrowser, runWeb } from './dev/services.ts';

const parts = new Map(Object.entries({ agent: runAgent, web: runWeb, browser: runBrowser }));

await runCommand(async () => {
  const oneEnded = new AbortController();
  const running = process.argv.slice(2).map(async (name) => {
    const run = parts.get(name);
    if (!run) throw new CommandError(`There is no "${name}". Expected agent, web or browser.`);
    await run(oneEnded.signal);
  });
  try {
    await Promise.race(running);
  } finally {
    oneEnded.abort();
    await Promise.allSettled(running);
  }
});
