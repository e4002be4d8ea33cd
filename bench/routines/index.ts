import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from '../../scripts/build/build.ts';
import { root } from '../../scripts/root.js';
import { CommandError } from '../../services/cli/src/command.ts';
import { type Result, roundsOf } from '../../test/routines/harness/judge.ts';
import { type ListedTask, loadTasks } from '../../test/routines/harness/tasks.ts';
import { startOurs } from './ours.ts';
import type { Player } from './player.ts';
import { startRecorder } from './recorder.ts';
import { faultLines, shortfalls, tally, tallyLines } from './report.ts';

export interface RoutinesOptions {
  only?: string;
  rounds?: string;
  files?: string;
  seeds: number[];
  atOnce: number;
  peer: boolean;
  verbose?: boolean;
}

export type Scored = Result & { set: string };

async function score(player: Player, tasks: ListedTask[], options: RoutinesOptions): Promise<Scored[]> {
  const results: Scored[] = [];
  const waiting = [...tasks];
  async function work(): Promise<void> {
    for (let task = waiting.shift(); task; task = waiting.shift()) {
      const { name, set } = task;
      const rounds = roundsOf(task, options.seeds).filter(({ label }) => new RegExp(options.rounds ?? '').test(label));
      const began = Date.now();
      // A task that could not be taught is right in none of its rounds.
      const own = await player.play(task, rounds).catch((error: Error): Result[] =>
        rounds.map(({ label, group }) => ({
          task: name,
          round: label,
          group,
          verdict: 'halted',
          fault: error.message,
        })),
      );
      const verdicts = own.map(({ verdict }) => verdict).join(' ');
      console.log(`${player.name}, ${name} (${Math.round((Date.now() - began) / 1000)} s): ${verdicts}`);
      results.push(...own.map((result) => ({ ...result, set })));
    }
  }
  await Promise.all(Array.from({ length: options.atOnce }, work));
  return results;
}

export async function routines(options: RoutinesOptions): Promise<void> {
  const tasks = (await loadTasks(options.files)).filter(({ name }) => new RegExp(options.only ?? '', 'i').test(name));
  if (tasks.length === 0) throw new CommandError('No task fits --only and --files.');
  await build('services');

  const results: Record<string, Scored[]> = {};
  for (const start of options.peer ? [startOurs, startRecorder] : [startOurs]) {
    await using player = await start(options.verbose === true);
    results[player.name] = await score(player, tasks, options);
  }

  const [ours = []] = Object.values(results);
  const tallies = Object.entries(results).map(([player, own]) => ({ player, tally: tally(own) }));
  console.log(['', ...faultLines(ours), '', ...tallyLines(tallies)].join('\n'));
  await mkdir(join(root, 'bench/out'), { recursive: true });
  await writeFile(
    join(root, 'bench/out/routines.json'),
    JSON.stringify({ seeds: options.seeds, tallies, results }, null, 2),
  );
  const missed = shortfalls(ours);
  if (missed.length > 0) throw new CommandError(`The goal is missed: ${missed.join('; ')}.`);
}
