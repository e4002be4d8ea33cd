/** Installs and builds what the tests need, then runs Vitest with the arguments given. */
import { runCommand } from '../services/cli/src/command.ts';
import { ensureInstalled } from '../services/cli/src/system/install.ts';
import { browserPackages } from '../services/cli/src/system/packages.ts';
import { build } from './build/build.ts';
import { runTool } from './tools.ts';

await runCommand(async () => {
  await ensureInstalled([...browserPackages(process.env.WL_CHROMIUM_PATH), { name: 'procps', program: 'ps' }]);
  await build();
  await runTool('vitest', ['run', ...process.argv.slice(2)], { env: { ...process.env, NODE_ENV: 'test' } });
});
