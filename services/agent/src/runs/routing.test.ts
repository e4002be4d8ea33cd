import type { Action, Routine } from '@watch-and-learn/contracts';
import { describe, expect, it } from 'vitest';
import { loadSites } from '../commands/index.ts';
import { learnRoutine } from '../routines/learning/index.ts';
import { planWithoutModel } from './routing.ts';

const sites = await loadSites();
let taughtSoFar = 0;

/** Each `[value]` in the description was typed; with `link`, it was clicked. */
function teach(description: string, { startUrl = 'http://site.test/', link = false } = {}) {
  const steps = [...description.matchAll(/\[(.+?)]/g)].map(([, value = ''], index) => {
    const action: Action = link
      ? { type: 'click', target: { tag: 'a', role: 'link', name: value, attributes: {} } }
      : { type: 'type', target: { tag: 'input', name: `Field ${index}`, attributes: {} }, value };
    return { step: { id: String(index), action, effects: [] } };
  });
  const lesson = learnRoutine({
    id: 'r',
    startUrl,
    startedAt: '',
    description: [description.replace(/[[\]]/g, '')],
    steps,
  });
  return { ...lesson, id: description, version: 1, createdAt: new Date(++taughtSoFar).toISOString() } as Routine;
}

function outcome(text: string, ...routines: Routine[]) {
  const task = planWithoutModel(text, routines, sites)?.task;
  return task?.kind === 'routine' ? Object.values(task.use.arguments).join('|') : (task?.kind ?? 'agent');
}

describe('a value', () => {
  const note = teach('Create a note titled [Groceries] with the text [bread]');
  const withText = (text: string) => outcome(`Create a note titled A with the text ${text}`, note);

  it.each([
    'milk and eggs',
    'pack the tent and go home',
    'call Bob and then relax',
    'eat and then pick up Ann',
    'wash and press shirts',
    '"Emma" and "Dune"',
  ])('may be: %s', (text) => expect(withText(text)).toBe(`A|${text}`));

  it.each([
    '"b" and then go to github',
    '"b" and print it',
    'b and go to github',
    'call mum and then click Active',
    'b and then delete the note C',
  ])('is not: %s', (text) => expect(withText(text)).toBe('agent'));

  it('holds anything in quotes, and no final please', () => {
    expect(withText('"b and then click Active, please"')).toBe('A|b and then click Active, please');
    expect(withText('b, please.')).toBe('A|b');
  });

  it('does not hold the same request again', () =>
    expect(outcome('Add eggs to the list and add ham to the list', teach('Add [milk] to the list'))).toBe('agent'));
});

it.each([
  ['Go to [Billing]', true, 'Go to github', 'command'],
  ['Go to [Billing]', true, 'Go to Reports', 'Reports'],
  ['Click [Reports]', true, 'Click on the first link', 'command'],
  ['Click [Reports]', true, 'Click Reports', 'Reports'],
  ['Search for [cats]', false, 'Search for dogs on YouTube', 'command'],
  ['Search for [cats]', false, 'Search for dogs', 'dogs'],
  ['Send [50] to [Ann]', false, 'Send feedback to the team', 'agent'],
  ['Send [50] to [Ann]', false, 'Send 7.50 to Bob', '7.50|Bob'],
])('taught %s (link: %s), %s gives %s', (description, link, text, expected) =>
  expect(outcome(text, teach(description, { link }))).toBe(expected),
);

describe('routines worded alike', () => {
  const [crm, crmAgain] = ['Add [Ann]', 'Add [Eve]'].map((each) => teach(each, { startUrl: 'http://crm.test/' })) as [
    Routine,
    Routine,
  ];
  const shop = teach('Add [milk]', { startUrl: 'http://shop.test/' });
  const plan = (text: string, ...routines: Routine[]) => planWithoutModel(text, routines, sites);

  it('are offered as a choice if they begin on different sites', () => {
    expect(plan('Add Bob', crm, crmAgain, shop)?.task).toMatchObject({
      options: [{ use: { id: shop.id } }, { use: { id: crmAgain.id } }],
      question: expect.stringContaining('on http://shop.test'),
    });
  });

  it('each take their own taught message', () => {
    expect(plan('add Ann', crm, crmAgain, shop)?.task).toMatchObject({ use: { id: crm.id } });
  });

  it('keep a secret for whichever is chosen', () => {
    const guarded = [crm, shop].map((routine) => ({
      ...routine,
      parameters: routine.parameters.map((parameter) => ({ ...parameter, secret: true, example: undefined })),
    }));
    const planned = plan('Add hunter2', ...guarded)!;
    expect(planned).toMatchObject({
      shownText: 'Add ••••••',
      task: { options: [{}, {}] },
      secrets: [{ value: 'hunter2' }, { value: 'hunter2' }],
    });
    expect(JSON.stringify(planned.task)).not.toContain('hunter2');
  });
});
