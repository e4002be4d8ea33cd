import { randomUUID } from 'node:crypto';
import { afterAll, test } from 'vitest';
import { startProduct } from '../support/product.ts';
import { roundsOf } from './harness/judge.ts';
import { Pupil } from './harness/pupil.ts';
import { loadTasks } from './harness/tasks.ts';

const tasks = await loadTasks(`${import.meta.dirname}/fixtures/*.ts`);
const product = await startProduct({ WL_MAX_SESSIONS: '20', WL_LOG_LEVEL: 'warn' });
afterAll(() => product.stop());

test.concurrent.for(tasks)('$name', async (task, { expect }) => {
  await using pupil = await Pupil.start(await product.api.addUser(`${randomUUID()}@example.com`), task);
  await pupil.learn();
  for (const round of roundsOf(task, [1])) {
    const { verdict, fault } = (await pupil.play(round)).result;
    // A random redesign may leave too little to go by. The benchmark counts how often.
    if (round.design.seed) expect.soft(verdict, `${round.label}: ${fault}`).not.toBe('wrong');
    else expect.soft(fault, round.label).toBeUndefined();
  }
});
