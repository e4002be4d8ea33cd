import { randomUUID } from 'node:crypto';
import type { Result } from '../../test/routines/harness/judge.ts';
import { Pupil } from '../../test/routines/harness/pupil.ts';
import { startProduct } from '../../test/support/product.ts';
import { keep } from './evidence.ts';
import type { Player } from './player.ts';

/** The product as it ships, with no model key, through its API. */
export async function startOurs(verbose: boolean): Promise<Player> {
  const product = await startProduct({ WL_MAX_SESSIONS: '20', WL_LOG_LEVEL: 'warn' });
  return {
    name: 'Watch and Learn',
    async play(task, rounds): Promise<Result[]> {
      await using pupil = await Pupil.start(await product.api.addUser(`${randomUUID()}@example.com`), task);
      const keepScreen = async (name: string): Promise<void> => {
        const frame = await pupil.api.fetch('GET', `/sessions/${pupil.sessionId}/frame`);
        await keep(task.name, `${name}.jpg`, Buffer.from(await frame.arrayBuffer()));
      };
      const routine = await pupil.learn().catch(async (error: unknown) => {
        await keepScreen('teaching');
        throw error;
      });
      await keep(task.name, 'routine.json', JSON.stringify(routine, null, 2));
      if (verbose) {
        const steps = routine.steps.map(({ summary, effects, slots = [] }) =>
          [summary, ...effects.map((effect) => JSON.stringify(effect)), ...slots.map(({ path }) => path)].join(' | '),
        );
        console.log([`${task.name}: ${JSON.stringify(routine.wordings[0])}`, ...steps].join('\n  '));
      }
      const results: Result[] = [];
      for (const [index, round] of rounds.entries()) {
        const { result, run } = await pupil.play(round);
        results.push(result);
        await keep(task.name, `run-${index + 1}.json`, JSON.stringify({ result, run }, null, 2));
        if (result.fault) await keepScreen(`run-${index + 1}`);
      }
      return results;
    },
    [Symbol.asyncDispose]: () => product.stop(),
  };
}
