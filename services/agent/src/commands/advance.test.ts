import type { Action, CommandTask, PageElement } from '@watch-and-learn/contracts';
import { expect, it } from 'vitest';
import type { Progress, RunContext } from '../runs/context.ts';
import { advanceCommands, answersQuestion, loadSites, planCommands, resumeCommands } from './index.ts';

const sites = await loadSites();
const target = (role: string, name: string, row?: string) => ({
  tag: 'x',
  role,
  name,
  attributes: {},
  path: `${name} ${row}`,
  row: row ? { texts: [row], identity: row } : undefined,
});
const [amount, pay] = [target('textbox', 'Amount'), target('button', 'Pay')];
const page = [amount, pay, target('button', 'Delete', 'Ann'), target('button', 'Delete', 'Bob')].map(
  (each): PageElement => ({
    handle: each.path,
    target: each,
    editable: each === amount,
    disabled: false,
    focused: false,
    secret: false,
    landmarks: [],
  }),
);
const typed = (value: string): Action => ({ type: 'type', target: amount, value });
const paid: Action = { type: 'click', target: pay };

function resume(task: CommandTask, hand: Action[], text?: string) {
  const handSteps = hand.map((action) => ({ id: 'hand', action, effects: [] }));
  return resumeCommands(task, { waitedFor: { reason: 'control', message: '' }, handSteps, text });
}

async function run(task: CommandTask) {
  const acts: string[] = [];
  const context = {
    elements: async () => page,
    skip: async () => {},
    async act(_, summary) {
      acts.push(summary);
      return { acted: true, page: { url: '', title: '' } };
    },
  } as Pick<RunContext, 'act' | 'skip' | 'elements'> as RunContext;
  let progress: Progress<CommandTask> = { status: 'continue', task };
  while (progress.status === 'continue') progress = await advanceCommands(progress.task, context);
  return { progress, acts };
}

it.each<[string, Action[][], string[]]>([
  ['another amount, and the payment', [[typed('6'), paid]], []],
  ['the payment, before a second resume', [[typed('5')], [paid], []], []],
  ['both, in the other order', [[paid, typed('5')]], []],
  ['only the amount', [[typed('5')], []], ['Click the “Pay” button']],
])('does nothing twice after the person did %s', async (_, resumes, left) => {
  const planned = planCommands('Type 5 into Amount and click Pay', sites)!.task;
  const { progress, acts } = await run(resumes.reduce((task, hand) => resume(task, hand), planned));
  expect([progress.status, acts]).toEqual(['succeeded', left]);
});

it.each(['2', 'click the second one', "Bob's", 'No, Bob', 'Click Delete for Bob'])(
  'goes on after the answer %s',
  async (text) => {
    const { progress } = await run(planCommands('Click Delete and click Pay', sites)!.task);
    if (progress.status !== 'waiting') return expect.unreachable();
    expect([text, 'neither', 'Click Pay'].map((each) => answersQuestion(progress.task, each))).toEqual([
      true,
      true,
      false,
    ]);
    const { acts } = await run(resume(resume(progress.task, [], text), []));
    expect(acts).toEqual([expect.stringContaining('Bob'), expect.stringContaining('Pay')]);
  },
);
