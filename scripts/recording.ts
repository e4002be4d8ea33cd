/** Films the real product learning a task and doing it again, for the README. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runCommand } from '../services/cli/src/command.ts';
import { ensureInstalled } from '../services/cli/src/system/install.ts';
import { browserPackages } from '../services/cli/src/system/packages.ts';
import { build } from './build/build.ts';
import { animate } from './recording/animation.ts';
import { filmStory } from './recording/story.ts';
import { root } from './root.js';

const output = 'docs/images/teach-and-replay.webp';

await runCommand(async () => {
  await ensureInstalled(browserPackages(process.env.WL_CHROMIUM_PATH));
  await build();
  const animation = await animate(await filmStory());
  await writeFile(join(root, output), animation);
  console.log(`Wrote ${output}, ${Math.round(animation.length / 1024)} KB.`);
});
