import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lesson, Routine, Run } from '@watch-and-learn/contracts';
import { afterglow } from '../../services/browser/src/steps/effects/moments.ts';
import { pollUntil } from '../../services/browser/src/waiting.ts';
import { fixture } from '../../test/routines/harness/fixture.ts';
import { Pupil } from '../../test/routines/harness/pupil.ts';
import type { Task } from '../../test/routines/harness/task.ts';
import { startProduct } from '../../test/support/product.ts';
import type { Growth } from '../grow.ts';

const description = 'Count the stock';
const page = `<h1>Stock</h1><form><label>Article <input name="article"></label></form>
  <form method="post" action="/save"><input type="hidden" name="counted"><button>Save</button></form>
  <script>
    const [entry, total] = document.forms;
    entry.onsubmit = (event) => {
      event.preventDefault();
      total.counted.value += entry.article.value + ' ';
      entry.reset();
    };
  </script>`;

/** The address and Save are two steps, and each article is two more: its code, and Enter. */
function stockTask(steps: number): Task {
  const articles = Array.from({ length: steps / 2 - 1 }, (_, index) => `a${100 + index}`);
  return {
    ...{ name: description, start: fixture({ '/': () => page }), values: {}, wording: () => description, trials: [] },
    async teach(person): Promise<void> {
      await person.click('[name=article]');
      for (const article of articles) {
        await person.vnc.type(`${article}\n`);
        const isCounted = async (): Promise<boolean> =>
          String(await person.read('document.forms[1].counted.value')).includes(article);
        assert.ok(await pollUntil(isCounted, 10_000));
      }
      await person.click('button');
    },
    expected: () => [{ counted: articles.map((article) => `${article} `).join('') }],
  };
}

async function timed<Result>(samples: number[], work: () => Promise<Result>): Promise<Result> {
  const began = performance.now();
  const result = await work();
  samples.push(performance.now() - began);
  return result;
}

export const growth: Growth = {
  name: 'steps',
  usualSize: 20,
  async measure(size): Promise<Record<string, number[]>> {
    await using stack = new AsyncDisposableStack();
    const { api } = stack.adopt(await startProduct({ WL_LOG_LEVEL: 'warn' }), (product) => product.stop());
    const pupil = stack.use(await Pupil.start(api, stockTask(size)));
    const { sessionId, stage, task } = pupil;
    const recording = `/sessions/${sessionId}/recording`;
    await pupil.record();
    // Saving waits this long after the last step, whatever their number.
    await sleep(afterglow);

    const [learn, save]: [number[], number[]] = [[], []];
    while (learn.length < 5)
      await timed(learn, () => api.call<Lesson>('POST', `${recording}/preview`, { description }));
    const routine = await timed(save, () => api.call<Routine>('POST', `${recording}/save`, { description }));
    assert.equal(routine.steps.length, size);

    await pupil.prepare();
    const run = await api.settled(await api.call<Run>('POST', `/routines/${routine.id}/runs`, { sessionId }));
    assert.equal(run.status, 'succeeded', run.message);
    assert.deepEqual(await stage.changes(), task.expected({}));
    const starts = run.steps.map(({ startedAt }) => Date.parse(startedAt));
    const perStep = starts.slice(1).map((start, index) => start - (starts[index] ?? start));
    return { 'learn, ms': learn, 'save, ms': save, 'replay of one step, ms': perStep };
  },
};
