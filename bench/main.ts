import { Command, InvalidArgumentError } from 'commander';
import { runCommand } from '../services/cli/src/command.ts';
import { compare } from './compare.ts';
import { grow } from './grow.ts';
import { routines } from './routines/index.ts';
import { soak } from './soak/soak.ts';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number, 1 or more.');
  return Number(text);
}

function counts(text: string): number[] {
  return text.split(',').filter(Boolean).map(count);
}

function names(text: string): string[] {
  return text.split(',');
}

const program = new Command('npm run bench --');
program
  .command('compare', { isDefault: true })
  .description('Measures the product beside its peers, and writes bench/out/results.json.')
  .option('--only <names>', 'these measures, and any that share their set-up', names)
  .option('--rounds <n>', 'turns for each side', count, 3)
  .option('--settle-seconds <n>', 'wait before CPU and memory are read', count, 40)
  .option('--window-seconds <n>', 'time over which CPU is counted', count, 15)
  .option('--changes <n>', 'screen changes, clicks or replays timed in each turn', count, 20)
  .action(compare);
program
  .command('growth')
  .description('Measures costs at a usual size and at ten times it, and writes bench/out/growth.json.')
  .option('--only <names>', 'these sizes', names)
  .action(grow);
program
  .command('routines')
  .description(
    'Teaches tasks over VNC and runs them again, beside Playwright’s recorder. Writes bench/out/routines.json.',
  )
  .option('--only <pattern>', 'tasks whose name fits')
  .option('--rounds <pattern>', 'rounds whose label fits')
  .option('--files <glob>', 'files of tasks, in place of those in test/routines')
  .option('--seeds <list>', 'one random redesign of each task for each', counts, [1, 2, 3])
  .option('--at-once <n>', 'tasks at a time', count, 3)
  .option('--no-peer', 'leave the recorder out')
  .option('--verbose', 'print what was learned')
  .action(routines);
program
  .command('soak')
  .description('Makes, uses and ends sessions while killing processes at random, and writes bench/out/soak.json.')
  .option('--sessions <n>', 'sessions in all', count, 200)
  .option('--at-once <n>', 'sessions at a time', count, 4)
  .option('--seed <n>', 'chooses the kills', count, 1)
  .action(soak);

await runCommand(async () => void (await program.parseAsync()));
