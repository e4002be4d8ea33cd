/** `node scripts/build.ts [services|web]` builds what is out of date. */
import { targets, type Target } from './build/targets.ts';
import { buildUnlessCurrent } from './build/stamps.ts';

const [group] = process.argv.slice(2);
const chosen: Target[] = targets.filter((target) => group === undefined || target.group === group);
if (chosen.length === 0) {
  console.error(`There is nothing called "${group}" to build. Expected services, web, or no argument for both.`);
  process.exit(2);
}

// One failure does not hide the others.
for (const target of chosen) {
  try {
    await buildUnlessCurrent(target);
  } catch (error) {
    console.error(`Could not build ${target.output}: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
