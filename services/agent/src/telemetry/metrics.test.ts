import type { StoredRun } from '@watch-and-learn/contracts';
import { expect, it } from 'vitest';
import { Metrics } from './metrics.ts';

it('counts each repaired step once, by whoever repaired it', async () => {
  const usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  const run = (...steps: object[]) => ({ steps, usage }) as StoredRun;
  const [model, person] = [{ repairedBy: 'model' }, { repairedBy: 'person' }];
  const metrics = new Metrics();
  metrics.runChanged(run({}), run(model));
  metrics.runChanged(run(model), run(model, { status: 'failed' }, person));
  expect((await metrics.registry.getSingleMetricAsString('wl_repairs_total')).match(/{.*/g)).toEqual([
    '{by="model"} 1',
    '{by="person"} 1',
  ]);
});
