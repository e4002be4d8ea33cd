/** `node scripts/build.ts [services|web|cluster]` builds what is out of date. */
import { runCommand } from '../services/cli/src/command.ts';
import { build } from './build/build.ts';

await runCommand(() => build(process.argv[2]));
