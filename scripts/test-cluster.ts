/** Runs the cluster tests on the current kube context. Nothing is built: the cluster must have the images. */
import { CommandError, runCommand } from '../services/cli/src/command.ts';
import { ensureInstalled } from '../services/cli/src/system/install.ts';
import { isOnPath } from '../services/cli/src/system/programs.ts';
import { runTool } from './tools.ts';

await runCommand(async () => {
  const missing = ['kubectl', 'helm'].filter((program) => !isOnPath(program));
  if (missing.length > 0) throw new CommandError(`The cluster tests need ${missing.join(' and ')} on the PATH.`);
  // It plays the person who uses the UI.
  if (!process.env.WL_CHROMIUM_PATH) await ensureInstalled([{ name: 'chromium', program: 'chromium' }]);
  await runTool('vitest', ['run', '--project', 'cluster', ...process.argv.slice(2)], {
    env: { ...process.env, NODE_ENV: 'test' },
  });
});
