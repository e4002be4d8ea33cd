import { join } from 'node:path';
import { runCommand } from '../services/cli/src/command.ts';
import { prepareToStart, serve } from '../services/cli/src/start/start.ts';
import { build } from './build/build.ts';
import { root } from './root.js';

// `watch-and-learn start`, with the build after the checks that are quick to fail.
await runCommand(async () => {
  await prepareToStart();
  await build();
  await serve(join(root, 'services/agent/dist/main.js'));
});
