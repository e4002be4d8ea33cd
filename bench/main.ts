import { Command, InvalidArgumentError } from 'commander';
import { runCommand } from '../services/cli/src/command.ts';
import { compare } from './compare.ts';
import { soak } from './soak/soak.ts';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number, 1 or more.');
  return Number(text);
}

const program = new Command('npm run bench --');
program
  .command('compare', { isDefault: true })
  .description('Measures a session beside the usual stack, and writes bench/out/results.json.')
  .option('--rounds <n>', 'turns for each stack', count, 3)
  .option('--settle-seconds <n>', 'wait before CPU and memory are read', count, 40)
  .option('--window-seconds <n>', 'time over which CPU is counted', count, 15)
  .option('--changes <n>', 'screen changes timed in each turn', count, 20)
  .action(compare);
program
  .command('soak')
  .description('Makes, uses and ends sessions while killing processes at random, and writes bench/out/soak.json.')
  .option('--sessions <n>', 'sessions in all', count, 200)
  .option('--at-once <n>', 'sessions at a time', count, 4)
  .option('--seed <n>', 'chooses the kills', count, 1)
  .action(soak);

await runCommand(async () => void (await program.parseAsync()));
