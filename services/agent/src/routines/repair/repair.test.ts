import {
  type Action,
  type ActionResult,
  type Effect,
  type PodAction,
  type Routine,
  RoutineTask,
  type Step,
  type Survey,
  type Target,
} from '@watch-and-learn/contracts';
import { describe, expect, it } from 'vitest';
import type { RunContext } from '../../runs/context.ts';
import { playedSteps } from '../replay/fill.ts';
import { advanceRoutine, planRoutine, resumeRoutine } from '../replay/index.ts';
import { keepRepairs, withRepair } from './amendments.ts';

const button = (name: string, customer?: string): Target => ({
  ...{ tag: 'button', role: 'button', name, attributes: {} },
  ...(customer && { row: { texts: [customer, name], identity: customer } }),
});
const click = (name: string, customer?: string): Action => ({ type: 'click', target: button(name, customer) });
const post: Effect = { type: 'request', method: 'POST', url: 'http://site.test/save' };
const slots = ['texts.0', 'identity'].map((path) => ({
  path: `action.target.row.${path}`,
  template: [{ parameter: 'name' }],
}));
const steps: Step[] = [
  { id: 'open', action: { type: 'navigate', url: 'http://site.test/' }, effects: [] },
  { id: 'archive', action: click('Archive', 'Ann'), effects: [post], slots },
];
const taught = {
  ...{ id: 'r', ownerId: 'me', version: 1, description: 'Archive Ann', wordings: [] },
  parameters: [{ name: 'name', label: 'Name', secret: false, required: true, example: 'Ann' }],
  steps: steps.map((step) => ({ ...step, summary: '' })),
} as unknown as Routine;

const missing = { acted: false, failure: { code: 'target_not_found', message: 'It is gone.' } } as const;

/** A browser whose answers the test sets, with a model that never makes a call. */
function bench({ model = false, refusal = false } = {}) {
  const world = {
    routine: taught,
    result: missing as Partial<ActionResult>,
    survey: {} as Partial<Survey>,
    sent: [] as PodAction[],
    modelCalls: 0,
    last: undefined as unknown as RoutineTask,
  };
  const library = {
    get: async () => world.routine,
    async revise(_owner: string, _id: string, _reason: string, change: (routine: Routine) => object | undefined) {
      const changed = change(world.routine);
      return changed && (world.routine = { ...world.routine, ...changed, version: world.routine.version + 1 });
    },
  } as RunContext['repairParts']['library'];
  const context = {
    ownerId: 'me',
    async act(_key: string, _summary: string, action: PodAction) {
      world.sent.push(action);
      const isOpening = action.kind === 'step' && action.step.id === 'open';
      return { acted: true, page: { url: 'http://site.test/', title: '' }, ...(!isOpening && world.result) };
    },
    survey: async () => ({
      now: 0,
      url: '',
      targets: [],
      texts: ['whole'],
      effects: [{ came: false }],
      ...world.survey,
    }),
    observe: async () => ({ page: { url: '', title: '' }, tabs: [], snapshot: '' }),
    conceal: async (value: unknown) => value,
    async skip() {},
    async noteNewVersion() {},
    repairParts: {
      library,
      model: model ? { reply: async () => (world.modelCalls++, { text: 'Hm.', calls: [] }) } : undefined,
      usage: { refusal: async () => (refusal ? { message: 'No tokens are left.' } : undefined) },
    },
  } as unknown as RunContext;

  async function run(task: RoutineTask): Promise<any> {
    world.last = RoutineTask.parse(JSON.parse(JSON.stringify(task)));
    const progress = await advanceRoutine(world.last, context);
    return progress.status === 'continue' ? run(progress.task) : progress;
  }
  /** The last of `hand` sends the write, if `wrote`. */
  function resume({ task, waitingFor }: any, hand: Action[], wrote = false, text?: string) {
    const handSteps = hand.map((action, index) => ({ id: `hand ${index}`, action, effects: [] }));
    world.survey = { wrote, effects: [{ came: wrote, handStepId: wrote ? handSteps.at(-1)?.id : undefined }] };
    return run(resumeRoutine(task, { waitedFor: waitingFor, handSteps, text }));
  }
  return { world, library, resume, start: () => run(planRoutine(taught, { name: 'Bob' }).task) };
}

const playedFor = (routine: Routine, name: string) =>
  playedSteps(planRoutine(routine, { name }).task)
    .slice(1)
    .map(({ action }) => action);

describe('a step by hand', () => {
  it('becomes a version that works with other values, once', async () => {
    const { world, library, start, resume } = bench();
    const ended = await resume(await start(), [click('More', 'Bob'), click('Put Bob away')], true);
    expect(ended).toMatchObject({ status: 'succeeded', message: expect.stringContaining('version 2') });
    expect(playedFor(world.routine, 'Carl')).toEqual([click('More', 'Carl'), click('Put Carl away')]);
    expect(playedFor(world.routine, 'Ann')).toEqual([click('More', 'Ann'), click('Put Ann away')]);
    expect([await keepRepairs(world.last, 'me', library), world.routine.version]).toEqual([2, 2]);
  });

  it('makes no version of a routine that has changed meanwhile', async () => {
    const { world, start, resume } = bench();
    const halted = await start();
    world.routine = { ...taught, version: 2 };
    expect((await resume(halted, [click('Shelve', 'Bob')], true)).message).toContain('itself is unchanged');
    expect(world.routine.steps).toBe(taught.steps);
  });

  it('makes no version when the row was what was missing', async () => {
    const { world, start, resume } = bench();
    world.survey = { texts: ['absent'] };
    const ended = await resume(await start(), [click('Show former customers'), click('Archive', 'Bob')], true);
    expect([ended.status, world.routine.version]).toEqual(['succeeded', 1]);
  });

  it.each([
    ['in another row', click('Shelve', 'Bobby'), true],
    ['that deletes', click('Delete', 'Bob'), true],
    ['that the site did not accept', click('Archive', 'Bob'), false],
  ])('%s does not count, and the write is then sent only on the person’s word', async (_, hand, wrote) => {
    const { world, start, resume } = bench();
    const halted = await start();
    world.result = {};
    const asked = await resume(await resume(halted, [hand], wrote), []);
    expect([asked.waitingFor.message, world.sent.length]).toEqual([
      expect.stringContaining('may have taken effect'),
      2,
    ]);
    expect((await resume(asked, [], false, 'try again')).status).toBe('succeeded');
    expect([world.sent.length, world.routine.version]).toEqual([3, 1]);
  });
});

describe('the model', () => {
  it('has five calls for a step, and no more after a Resume', async () => {
    const { world, start, resume } = bench({ model: true });
    expect((await resume(await start(), [])).status).toBe('waiting');
    expect(world.modelCalls).toBe(5);
  });

  it('is not asked past the user’s allowance', async () => {
    const { world, start } = bench({ model: true, refusal: true });
    expect([(await start()).waitingFor.message, world.modelCalls]).toEqual([expect.stringContaining('No tokens'), 0]);
  });
});

describe('a page that has crashed', () => {
  const failure = { code: 'page_crashed', message: 'The page has crashed.' } as const;

  it('is opened again on Resume', async () => {
    const { world, start, resume } = bench({ model: true });
    world.result = { acted: false, failure };
    const halted = await start();
    world.result = {};
    expect((await resume(halted, [])).status).toBe('succeeded');
    expect(world.sent.map((action) => action.kind === 'step' && action.step.id)).toEqual([
      'open',
      'archive',
      'open',
      'archive',
    ]);
  });

  it('fails the run if a write had gone out', async () => {
    const { world, start } = bench();
    world.result = { acted: true, failure };
    expect((await start()).error.code).toBe('page_crashed');
  });
});

it('keeps no repair that names an item of this run’s list', () => {
  const parameters = [{ ...taught.parameters[0], kind: 'list' }] as Routine['parameters'];
  const { task } = planRoutine({ ...taught, parameters }, { name: ['Bertha', 'Carlos'] });
  const kept = (caption: string) => {
    const step = { id: 'archive', action: click(caption), effects: [post] };
    return withRepair({ ...task, position: 1 }, 'person', { step, before: [] }).repairs?.[0]?.kept;
  };
  expect([kept('Shelve them'), kept('Shelve Bertha and the rest')]).toEqual([true, false]);
});

it('forgets the page after an earlier write once a later one was done by hand', async () => {
  const { task } = planRoutine(taught, { name: 'Bob' });
  const progress = await advanceRoutine(
    { ...task, position: 1, urlAfterWrite: 'http://site.test/earlier', leftOut: [{ position: 1, why: 'done' }] },
    { async skip() {} } as unknown as RunContext,
  );
  expect(progress).toMatchObject({ task: { position: 2, urlAfterWrite: undefined } });
});

it.each([
  [true, 'The site refused it'],
  [undefined, 'It may have taken effect'],
])('a write that failed with refused: %s says “%s”', async (refused, words) => {
  const { world, start } = bench();
  world.result = { refused, failure: { code: 'effect_missing', message: 'The site answered 422.' } };
  expect(await start()).toMatchObject({ status: 'failed', error: { message: expect.stringContaining(words) } });
});
