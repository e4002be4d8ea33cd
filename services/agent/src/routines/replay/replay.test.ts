import {
  type Action,
  type ActionResult,
  type Failure,
  type WaitingFor,
  type PodAction,
  type Routine,
  RoutineTask,
  type Step,
} from '@watch-and-learn/contracts';
import { describe, expect, it } from 'vitest';
import type { RunContext } from '../../runs/context.ts';
import { learnRoutine } from '../learning/index.ts';
import { advanceRoutine, answersHalt, planRoutine, resumeRoutine } from './index.ts';

const named = (name: string) => ({ tag: 'input', name, attributes: {} });
const fill = (name: string, value: string): Action => ({ type: 'type', target: named(name), value });
const push = (name: string): Action => ({ type: 'click', target: named(name) });
const pin: Action = { type: 'type', target: named('PIN'), value: '', secret: { name: 'held' } };
let stepsMade = 0;
const asSteps = (...actions: Action[]): Step[] =>
  actions.map((action) => ({ id: String(stepsMade++), action, effects: [] }));

function taught(...actions: Action[]) {
  const steps = asSteps(...actions).map((step) => ({ step }));
  const lesson = learnRoutine({
    id: 'r',
    startUrl: 'http://site.test/',
    startedAt: '',
    description: ['Add Ann'],
    steps,
  });
  return { ...lesson, id: 'routine', version: 1 } as Routine;
}
const contact = taught(push('New'), fill('Name', 'Ann'), fill('City', 'Rome'), push('Save'));

type Outcome = { status: string; message: string; error: Failure; task: RoutineTask; waitingFor: WaitingFor };

/** Runs tasks against a browser whose failures, by a word of the step's summary, the test sets. */
function runner(failures: Record<string, Partial<ActionResult>> = {}) {
  const sent = new Map<string, PodAction>();
  const done: string[] = [];
  const context = {
    async act(key, summary, action) {
      expect(sent.has(key)).toBe(false);
      sent.set(key, action);
      const failed = Object.entries(failures).find(([word]) => summary.includes(word))?.[1];
      if (!failed) done.push(summary);
      return { acted: true, page: { url: '', title: '' }, ...failed };
    },
    async skip() {},
    savedSecrets: async () => [],
    survey: async () => ({
      now: 0,
      url: '',
      offersSignIn: false,
      targets: [],
      texts: [],
      effects: [],
      wrote: false,
      navigated: false,
    }),
    repairParts: {} as RunContext['repairParts'],
  } as Pick<RunContext, 'act' | 'skip' | 'savedSecrets' | 'survey' | 'repairParts'> as RunContext;
  async function run(task: RoutineTask): Promise<Outcome> {
    const progress = await advanceRoutine(RoutineTask.parse(JSON.parse(JSON.stringify(task))), context);
    return progress.status === 'continue' ? run(progress.task) : (progress as unknown as Outcome);
  }
  const resume = (waiting: Outcome, hand: Action[], text?: string) =>
    run(resumeRoutine(waiting.task, { waitedFor: waiting.waitingFor, handSteps: asSteps(...hand), text }));
  return {
    sent,
    done,
    failures,
    run,
    resume,
    start: (routine = contact) => run(planRoutine(routine, { name: 'Bob' }).task),
  };
}
const notFound = { acted: false, failure: { code: 'target_not_found', message: 'Nothing is like it.' } } as const;

it('runs each step once, and lists what it reused', async () => {
  const { start, done, sent } = runner();
  expect((await start()).message).toMatch(/name “Bob”.*Reused as taught: city “Rome”/);
  expect(done).toEqual([
    'Open http://site.test/',
    'Click “New”',
    'Type “Bob” into Name',
    'Type “Rome” into City',
    'Click “Save”',
  ]);
  expect([...sent.values()].map((action) => 'first' in action)).toEqual([true, false, false, false, false]);
});

it('names wrong arguments and what is accepted', () => {
  expect(() => planRoutine(contact, { nme: 'Bob' })).toThrow(
    'Unknown arguments: nme. Missing arguments: name. This routine takes name, city (optional).',
  );
});

describe('a required value that a chat message lacks', () => {
  it.each([
    ['"Bob"', 'Bob'],
    ['None', 'None'],
  ])('is asked for before any step: %s', async (answer, value) => {
    const { run, resume, done } = runner();
    const waiting = await run(planRoutine(contact, {}, 'Add somebody').task);
    expect([waiting.waitingFor, done]).toMatchObject([{ reason: 'value', parameter: 'name' }, []]);
    await resume(await resume(waiting, []), [], answer);
    expect(done).toContain(`Type “${value}” into Name`);
  });

  it('may be declined', async () => {
    const { run, resume } = runner();
    const waiting = await run(planRoutine(contact, {}, 'Add somebody').task);
    expect((await resume(waiting, [], 'never mind')).error.code).toBe('cancelled');
  });
});

it('fails, and tries nothing again, when a step acted and its effect did not come', async () => {
  const { start, sent } = runner({ New: { failure: { code: 'effect_missing', message: 'No form came.' } } });
  expect(await start()).toMatchObject({
    status: 'failed',
    error: { code: 'effect_missing', message: expect.stringContaining('No form came.') },
  });
  expect(sent.size).toBe(2);
});

describe('after a halt', () => {
  it('tries the step again, and halts again if nothing has changed', async () => {
    const { start, resume, failures } = runner({ New: notFound });
    const halted = await resume(await start(), []);
    expect(halted.waitingFor).toEqual({
      reason: 'help',
      message: expect.stringMatching(/Step 2 of 5 \(Click “New”\).*Nothing is like it/),
    });
    delete failures.New;
    expect((await resume(halted, [push('Close banner')])).status).toBe('succeeded');
  });

  it.each<[string, Action[], string[], RegExp]>([
    ['the step itself', [push('New')], ['Name', 'City', 'Save'], /did these by hand.*New/],
    ['fields in another order', [push('New'), fill('City', 'Rome'), fill('Name', 'Bob')], ['Save'], /by hand/],
    ['another value', [push('New'), fill('Name', 'B')], ['Name', 'City', 'Save'], /by hand/],
    ['the rest, less a field', [push('New'), fill('Name', 'Bob'), push('Save')], [], /gone past these.*City/],
  ])('does not repeat what the person did: %s', async (_, hand, left, reply) => {
    const { start, resume, done } = runner({ New: notFound });
    const { message, error } = await resume(await start(), hand);
    expect(message ?? error.message).toMatch(reply);
    expect(done.slice(1)).toEqual(left.map((word) => expect.stringContaining(word)));
  });

  it('takes no other click for the step', async () => {
    const { start, resume } = runner({ New: notFound });
    expect((await resume(await start(), [push('Next page')])).waitingFor.message).toContain('answer “skip”');
  });

  it.each(['skip', 'I did it.', 'Done'])(
    'goes past a step that cannot be checked, and claims no success, on “%s”',
    async (answer) => {
      const { start, resume, done } = runner({ New: notFound });
      const still = await resume(await start(), [push('Create')]);
      expect(answersHalt(still.task, answer)).toBe(true);
      expect((await resume(still, [], answer)).error).toMatchObject({
        code: 'not_checked',
        message: expect.stringMatching(/on your word.*New/),
      });
      expect(done).not.toContain('Click “New”');
    },
  );

  it('does the step after “done” if the page has been put right', async () => {
    const { start, resume, failures, done } = runner({ New: notFound });
    const halted = await start();
    delete failures.New;
    await resume(halted, [push('Close banner')], 'done');
    expect(done).toContain('Click “New”');
    expect(answersHalt(halted.task, 'skip the intro')).toBe(false);
  });

  it('claims no value that was never entered', async () => {
    const { start, resume } = runner({ New: notFound });
    const { message } = (await resume(await start(), [push('New'), push('Save')])).error;
    expect(message).toMatch(/^I ran only part of the routine taught as “Add Ann”\. You did/);
  });

  it('gives up when told to', async () => {
    const { start, resume } = runner({ New: notFound });
    expect((await resume(await start(), [], 'no, leave it')).error.code).toBe('cancelled');
  });
});

describe('a secret', () => {
  const guarded = taught(fill('Name', 'Ann'), pin);

  it('stays out of the task and the shown text', () => {
    const wordings = [['Add ', { parameter: 'name' }, ' with password ', { parameter: 'pin' }]];
    const values = { name: 'Bob', pin: 'sswo' };
    const { task, secrets, shownText } = planRoutine({ ...guarded, wordings }, values, 'Add Bob with password sswo');
    expect(shownText).toBe('Add Bob with password ••••••');
    expect(secrets).toEqual([{ name: task.secretNames.pin, value: 'sswo' }]);
    expect(JSON.stringify(task)).not.toMatch(/\bsswo/);
  });

  it('is asked for when missing', async () => {
    const { start, resume, sent } = runner();
    const waiting = await start(guarded);
    expect(waiting.waitingFor).toMatchObject({ reason: 'value', parameter: 'pin', secret: true });
    await resume(waiting, [], 'held-2');
    expect([...sent.values()].at(-1)).toMatchObject({ step: { action: { secret: { name: 'held-2' } } } });
  });

  it('may be typed by hand instead', async () => {
    const { start, resume } = runner();
    expect((await resume(await start(guarded), [pin])).status).toBe('succeeded');
  });
});

it('halts where a value that it reads turns out to be a saved secret, rather than carry the mask on', async () => {
  const read: Step = { id: 'read', action: { type: 'read', kind: 'value', name: 'key', output: true }, effects: [] };
  const { task } = planRoutine(contact, { name: 'Bob' });
  const { run, done } = runner({ copied: { acted: false, value: '[secret]' } });
  const outcome = await run({ ...task, steps: [read, ...task.steps] });
  expect(outcome.waitingFor.message).toContain('What was to be read is a secret');
  expect(done).toEqual([]);
});
