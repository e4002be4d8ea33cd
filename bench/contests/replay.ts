import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '@watch-and-learn/contracts';
import { Design } from '../../test/routines/harness/design.ts';
import { Pupil } from '../../test/routines/harness/pupil.ts';
import type { Stage } from '../../test/routines/harness/stage.ts';
import { startProduct } from '../../test/support/product.ts';
import type { Arena, Contest, Side } from '../contest.ts';
import { addSupplier } from '../replay/script.ts';
import { type Saving, type Supplier, supplierTask } from '../replay/task.ts';
import { launchBareChromium } from '../stacks/bare-chromium.ts';

const savings: Record<string, Saving> = { replay: 'by posting', replay_saving_in_place_ms: 'in place' };
const steps = 10;
const warmUps = 2;
/** So that one replay's after-work, such as drawing its last page, is not charged to the next. */
const restMilliseconds = 300;

type Replay = (supplier: Supplier) => Promise<void>;

async function teach(pupil: Pupil): Promise<Replay> {
  const { api, sessionId, task } = pupil;
  const routine = await pupil.learn();
  assert.equal(routine.steps.length, steps);
  const fieldOf = (example?: string): keyof Supplier =>
    Object.keys(task.values).find((field) => task.values[field] === example) as keyof Supplier;
  return async (supplier) => {
    const values = Object.fromEntries(
      routine.parameters.map(({ name, example }) => [name, supplier[fieldOf(example)]]),
    );
    const started = await api.call<Run>('POST', `/routines/${routine.id}/runs`, { arguments: values, sessionId });
    const run = await api.settled(started);
    assert.equal(run.status, 'succeeded', run.message);
    assert.equal(run.steps.filter(({ status, frameId }) => status === 'done' && frameId).length, steps);
  };
}

async function time(replay: Replay, stage: Stage, count: number): Promise<number[]> {
  const samples: number[] = [];
  for (let turn = 0; turn < warmUps + count; turn += 1) {
    const supplier = { name: `Bolt ${turn}`, code: `71${turn}`, street: 'Mill Lane', city: 'Lyon', country: 'France' };
    await stage.reset(new Design());
    await sleep(restMilliseconds);
    const began = performance.now();
    await replay(supplier);
    samples.push(performance.now() - began);
    assert.deepEqual(await stage.changes(), [{ ...supplier, approved: 'on' }]);
  }
  return samples.slice(warmUps);
}

/** A taught routine through the API, beside a script for the same task. Both browsers are open already. */
export const contest: Contest = {
  goals: { replay: { unit: 'ms', atMost: 1.25 } },
  async open({ changes }): Promise<Arena> {
    await using stack = new AsyncDisposableStack();
    const product = stack.adopt(await startProduct({ WL_LOG_LEVEL: 'warn' }), (each) => each.stop());
    const page = await stack.use(await launchBareChromium()).browser.newPage({ viewport: null });
    const races: ({ name: string; stage: Stage } & Record<Side, Replay>)[] = [];
    for (const [name, saving] of Object.entries(savings)) {
      const pupil = stack.use(await Pupil.start(product.api, supplierTask(saving)));
      const { stage } = pupil;
      const peer: Replay = (supplier) => addSupplier(page, stage.url(), supplier, saving);
      races.push({ name, stage, ours: await teach(pupil), peer });
    }
    const held = stack.move();
    return {
      async takeTurn(side): Promise<Record<string, number[]>> {
        const samples: Record<string, number[]> = {};
        // A replay takes as long as several clicks.
        for (const race of races) samples[race.name] = await time(race[side], race.stage, Math.ceil(changes / 4));
        return samples;
      },
      [Symbol.asyncDispose]: () => held.disposeAsync(),
    };
  },
};
