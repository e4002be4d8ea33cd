import {
  type Action,
  type Effect,
  Lesson,
  ProblemError,
  type Routine,
  type RoutineEdit,
  type Target,
} from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { faultIn } from '../import/agreement.ts';
import { learnRoutine } from '../learning/index.ts';
import { readPath } from '../learning/paths.ts';
import { playedSteps } from '../replay/fill.ts';
import { type Arguments, lackingValues, planRoutine } from '../replay/plan.ts';
import { unreadIn } from '../replay/reads.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { matchRoutines } from '../wording/index.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';
import { differences } from './differences.ts';
import { applyEdits } from './index.ts';
import { withLaterNames } from './names.ts';
import { redescribe } from './redescribe.ts';
import { reteach } from './reteach.ts';
import { fixedValuesOf } from './variables.ts';

type Taught = Action | [Action, ...Effect[]];

const target = (role: string, name: string, more?: Partial<Target>) => ({
  tag: 'x',
  role,
  name,
  attributes: {},
  ...more,
});
const type = (label: string, value: string): Action => ({ type: 'type', target: target('textbox', label), value });
const click = (role: string, name: string, more?: Partial<Target>): Action => ({
  type: 'click',
  target: target(role, name, more),
});
const shows = (text: string): Effect => ({ type: 'text', text });
const read = (name: string, example: string): Action => ({
  ...{ type: 'read', name, kind: 'value', output: true, example },
  target: { tag: 'b', attributes: {} },
});
const password: Action = {
  ...{ type: 'type', value: '', secret: { name: 'x', origin: 'http://site.test' } },
  target: target('textbox', 'Password', { attributes: { type: 'password' } }),
};

function demonstration(
  description: string,
  taught: Taught[],
  prefix = 's',
  startUrl = 'http://site.test/teams/sales/new',
) {
  const steps = taught.map((each, index) => {
    const [action, ...effects] = Array.isArray(each) ? each : [each];
    return { step: { id: `${prefix}${index + 1}`, action, effects } };
  });
  return { id: `${prefix}0`, startUrl, startedAt: '', description: [description], steps };
}

const learn = (description: string, taught: Taught[]) => learnRoutine(demonstration(description, taught));

const contact = learn('Add Ada Byron from London', [
  type('Name', 'Ada Byron'),
  type('City', 'London'),
  type('Note', 'met in spring'),
  [click('button', 'Save'), shows('Added Ada Byron of London')],
]);
const order = learn('Pay the order', [
  password,
  click('button', 'Open', { row: { texts: ['Acme', 'due'], identity: 'Acme' } }),
  read('total', 'K-4711'),
  type('Reference', 'K-4711'),
  [click('button', 'Pay'), { type: 'dialog', message: 'Sure?' }],
  { type: 'dialog', accept: true, message: 'Sure?' },
  [click('link', 'Receipt'), { type: 'popup', url: 'http://site.test/receipt' }],
  { type: 'tab', operation: 'close', tab: 1 },
]);
const enter: Action = { type: 'press', key: 'Enter' };
const tagged = learn('Create the post Spring with the tags red and green', [
  type('Title', 'Spring'),
  ...[type('Tag', 'red'), enter, type('Tag', 'green'), enter],
  [click('button', 'Publish'), shows('Published Spring')],
]);
const trip = learn('Book a room for 14 March 2027', [type('Arrival', '14/03/2027'), click('button', 'Book')]);

const edit = (lesson: Lesson, ...edits: RoutineEdit[]) => Lesson.parse(applyEdits(lesson, edits));
const asRoutine = (lesson: Lesson) =>
  ({ ...lesson, id: 'r', version: 1, createdAt: '2027-01-01T00:00:00Z' }) as Routine;
const played = (lesson: Lesson, values: Arguments) => playedSteps(planRoutine(asRoutine(lesson), values).task);
const said = (lesson: Lesson, values: Arguments) => played(lesson, values).map((step) => summarizeRoutineStep(step));
const wordings = (lesson: Lesson) => lesson.wordings.map((each) => fillTemplate(each, (name) => `<${name}>`));
const names = (lesson: Lesson) => lesson.parameters.map(({ name }) => name);
const ids = (lesson: Lesson) => lesson.steps.map(({ id }) => id).join(' ');
const grace = { name: 'Grace', city: 'York' };

describe('renaming', () => {
  const rename = { type: 'rename_parameter', parameter: 'city', name: 'town' } as const;
  const renamed = edit({ ...contact, wordings: [...contact.wordings, ['Visit ', { parameter: 'city' }]] }, rename);

  it('reaches slots and wordings, and the old name still works', () => {
    expect(wordings(renamed)).toEqual(['Add <name> from <town>', 'Visit <town>']);
    expect(played(renamed, { name: 'Grace', town: 'York' }).at(-1)!.effects).toEqual([shows('Added Grace of York')]);
    expect(said(renamed, grace)).toContain('Type “York” into City');
    expect(() => said(renamed, { ...grace, town: 'Bath' })).toThrow('given twice');
    expect(() => edit(renamed, { ...rename, parameter: 'note', name: 'city' })).toThrow('was called so before');
  });

  it('keeps both names through a new description and a restore', () => {
    expect(said(redescribe(renamed, { description: 'Put Ada Byron in London' }), grace)[2]).toContain('York');
    const restored = { ...contact, parameters: withLaterNames(contact.parameters, renamed.parameters) };
    expect(said(restored, { name: 'Grace', town: 'York' })[2]).toContain('York');
  });

  it('follows a secret, a list and an output', () => {
    const secret = edit(order, { ...rename, parameter: 'password', name: 'pin' });
    expect(secret.parameters).toMatchObject([{ name: 'pin', savedAs: 'password' }]);
    expect(secret.steps[1]!.action).toMatchObject({ secret: { name: 'pin' } });
    const list = edit(tagged, { ...rename, parameter: 'tags', name: 'labels' });
    expect(said(list, { title: 'T', labels: ['a', 'b', 'c'] }).filter((each) => /Tag/.test(each))).toHaveLength(3);
    const output = edit(order, { type: 'rename_output', output: 'total', name: 'code' });
    expect(output.outputs).toEqual([{ name: 'code', kind: 'value' }]);
    expect(output.steps[4]).toMatchObject({ summary: 'Type “{code}” into Reference' });
  });
});

describe('fixed and variable values', () => {
  const fixed = edit(contact, { type: 'make_fixed', parameter: 'city', value: 'Paris' });

  it('fixes a value in the step, in what it waits for and in the wording, also after a new description', () => {
    expect([fixed.description, ...wordings(fixed)]).toEqual(['Add Ada Byron from Paris', 'Add <name> from Paris']);
    for (const lesson of [fixed, redescribe(fixed, { description: 'Put Ada Byron in Paris' })]) {
      expect(names(lesson)).toEqual(['name', 'note']);
      expect(said(lesson, { name: 'Grace' })[2]).toBe('Type “Paris” into City');
      expect(played(lesson, { name: 'Grace' }).at(-1)!.effects).toEqual([shows('Added Grace of Paris')]);
    }
  });

  it('keeps a routine with no parameters so', () => {
    const bare = edit(trip, { type: 'make_fixed', parameter: 'arrival', value: '2027-04-02' });
    expect(said(bare, {})[1]).toBe('Type “02/04/2027” into Arrival');
    expect(names(redescribe(bare, { description: 'Reserve a room for 2 April 2027' }))).toEqual([]);
  });

  it('plays a fixed list once for each item, and never fixes a secret', () => {
    const list = edit(tagged, { type: 'make_fixed', parameter: 'tags', value: ['a1', 'b2', 'c3'] });
    expect(said(list, { title: 'T' })).toEqual(said(tagged, { title: 'T', tags: ['a1', 'b2', 'c3'] }));
    expect(() => edit(order, { type: 'make_fixed', parameter: 'password', value: 'x' })).toThrow('never kept as text');
  });

  it('makes a fixed value variable again, with its echo and its place in the wording', () => {
    const again = edit(fixed, { type: 'make_variable', stepId: 's2', path: 'action.value', name: 'city' });
    expect(wordings(again)).toEqual(['Add <name> from <city>']);
    expect(played(again, grace).at(-1)!.effects).toEqual([shows('Added Grace of York')]);
  });

  it('makes a row, a caption and part of an address variable', () => {
    const varied = edit(
      order,
      { type: 'make_variable', stepId: 's0', path: 'action.url', text: 'sales', name: 'team' },
      { type: 'make_variable', stepId: 's2', path: 'action.target.row.identity', name: 'customer' },
      { type: 'make_variable', stepId: 's7', path: 'action.target.name', name: 'paper' },
    );
    for (const lesson of [varied, redescribe(varied, { description: 'Settle the order' })]) {
      expect(said(lesson, { team: 'R&D', customer: 'Bolt', paper: 'Invoice' })).toEqual(
        expect.arrayContaining([
          'Open http://site.test/teams/R%26D/new',
          'Click the “Open” button in the row “Bolt”',
          'Click the “Invoice” link',
        ]),
      );
    }
  });

  it('gives a place to a parameter that is there', () => {
    const shared = edit(
      contact,
      { type: 'make_fixed', parameter: 'note' },
      { type: 'make_variable', stepId: 's3', path: 'action.value', text: 'spring', name: 'city' },
    );
    expect(said(shared, grace)[3]).toBe('Type “met in York” into Note');
    expect(said(shared, { ...grace, city: 'London' })[3]).toBe('Type “met in London” into Note');
  });
});

describe('steps', () => {
  it('drops the parameter and the echo of a deleted step', () => {
    const shorter = edit(contact, { type: 'delete_step', stepId: 's2' });
    expect([names(shorter), wordings(shorter)]).toEqual([['name', 'note'], ['Add <name> from London']]);
    expect(shorter.steps.at(-1)!.effects).toEqual([]);
  });

  it('keeps a dialog with its click, and a round whole', () => {
    expect(ids(edit(order, { type: 'delete_step', stepId: 's5' }))).toBe('s0 s1 s2 s3 s4 s7 s8');
    expect(ids(edit(order, { type: 'move_step', stepId: 's6', to: 5 }))).toBe('s0 s1 s2 s3 s5 s6 s4 s7 s8');
    expect(ids(edit(tagged, { type: 'move_step', stepId: 's1', to: 2 }))).toBe('s0 s2 s3 s1 s6');
    expect(ids(edit(tagged, { type: 'move_step', stepId: 's3', to: 4 }))).toBe('s0 s1 s6 s2 s3');
  });

  it.each<[RoutineEdit, string]>([
    [{ type: 'delete_step', stepId: 's3' }, 'uses “total”'],
    [{ type: 'move_step', stepId: 's4', to: 2 }, 'uses “total”'],
    [{ type: 'delete_step', stepId: 's6' }, 'nothing would answer'],
    [{ type: 'delete_step', stepId: 's7' }, 'needs a tab'],
    [{ type: 'delete_step', stepId: 's0' }, 'begins by opening'],
    [{ type: 'add_check', condition: 'text', value: '{password}' }, 'cannot look for a secret'],
    [{ type: 'add_check', condition: 'text', value: '{totl}' }, 'can use {total}'],
    [{ type: 'add_check', afterStepId: 's1', condition: 'text', value: '{total}' }, 'uses “total”'],
  ])('refuses %j', (refused, reason) => expect(() => edit(order, refused)).toThrow(reason));

  it('fills a check with values, for each item, and with what was read after a new description', () => {
    const each = edit(tagged, { type: 'add_check', afterStepId: 's3', condition: 'text', value: '{tags} on {title}' });
    expect(said(each, { title: 'T', tags: ['a', 'b'] }).filter((text) => text.startsWith('Check'))).toEqual([
      'Check that the page shows “a on T”',
      'Check that the page shows “b on T”',
    ]);
    const paid = edit(order, { type: 'add_check', condition: 'text', value: 'Paid {total}' });
    expect(redescribe(paid, { description: 'Settle the order' }).steps.at(-1)).toEqual(paid.steps.at(-1));
  });
});

describe('re-teaching', () => {
  const again = (lesson: Lesson, stepId: string, taught: Taught[], placement: 'instead' | 'after' = 'instead') =>
    Lesson.parse(reteach(lesson, { stepId, placement }, demonstration('', taught, 'n', 'http://site.test/other')));

  it('keeps a parameter whose value was used, and adds one for a new value', () => {
    const lesson = again(contact, 's2', [click('tab', 'Address'), type('Town', 'London'), type('Street', 'Strand')]);
    expect(said(lesson, grace).slice(2, 5)).toEqual([
      'Click the “Address” tab',
      'Type “York” into Town',
      'Type “Strand” into Street',
    ]);
    expect([names(lesson), wordings(lesson)]).toEqual([['name', 'city', 'note', 'street'], wordings(contact)]);
  });

  it('takes the only new value for the only old one, and refuses to lose a described one', () => {
    const lesson = again(contact, 's2', [type('Town', 'Leeds')]);
    expect([said(lesson, grace)[2], lesson.steps[2]!.summary]).toEqual([
      'Type “York” into Town',
      'Type “London” into Town',
    ]);
    expect(() => again(contact, 's2', [click('button', 'Skip')])).toThrow('use “London”');
  });

  it('finds earlier values in what the new step waits for', () => {
    const lesson = again(contact, 's4', [[click('button', 'Store'), shows('Stored Ada Byron')]]);
    expect(played(lesson, grace).at(-1)!.effects).toEqual([shows('Stored Grace')]);
  });

  it('stays in its round, keeps an output’s name and a secret, moves the start, and inserts', () => {
    const round = again(tagged, 's2', [type('Label', 'red')]);
    expect(said(round, { title: 'T', tags: ['a', 'b'] }).slice(2, 6)).toEqual([
      ...['Type “a” into Label', 'Press Enter'],
      ...['Type “b” into Label', 'Press Enter'],
    ]);
    expect(again(order, 's3', [read('sum', 'K-9')]).outputs).toEqual(order.outputs);
    expect(again(order, 's1', [password]).parameters).toEqual(order.parameters);
    expect(again(contact, 's0', []).steps[0]!.summary).toBe('Open http://site.test/other');
    expect(ids(again(contact, 's3', [click('button', 'More')], 'after'))).toBe('s0 s1 s2 s3 n1 s4');
  });
});

describe('files', () => {
  const upload = (id: string, name: string): Action => ({
    type: 'upload',
    target: target('button', 'Contract'),
    files: [{ id, name }],
  });
  const filing = learn('File the papers', [
    upload('f1', 'terms.pdf'),
    [click('link', 'Receipt'), { type: 'download', name: 'r-1.pdf' }],
    upload('f2', 'r-1.pdf'),
  ]);

  it('fixes another file, keeps it fixed, and makes it variable again', () => {
    const other = { id: 'f9', name: 'lease.pdf' };
    const fixed = applyEdits(
      filing,
      [{ type: 'make_fixed', parameter: 'contract', value: 'f9' }],
      new Map([['f9', other]]),
    );
    for (const lesson of [fixed, redescribe(fixed, { description: 'Send in the papers' })])
      expect([names(lesson), played(lesson, {})[1]!.action]).toMatchObject([[], { files: [other] }]);
    const again = edit(fixed, { type: 'make_variable', stepId: 's1', path: 'action.files.0.id', name: 'paper' });
    expect(again.parameters).toMatchObject([{ name: 'paper', kind: 'file', example: 'lease.pdf' }]);
  });

  it('follows a download that is passed on', () => {
    const renamed = edit(filing, { type: 'rename_output', output: 'receipt', name: 'proof' });
    expect(renamed.outputs).toEqual([{ name: 'proof', kind: 'file' }]);
    expect(renamed.steps[3]!.slots).toEqual([{ path: 'action.files.0.id', template: [{ parameter: '@proof' }] }]);
    expect(() => edit(renamed, { type: 'delete_step', stepId: 's2' })).toThrow('uses “proof”');
    const taught = demonstration('', [upload('f3', 'r-2.pdf')], 'n');
    expect(reteach(renamed, { stepId: 's3', placement: 'instead' }, taught).steps[3]!.slots).toEqual(
      renamed.steps[3]!.slots,
    );
  });
});

it('tells versions apart', () => {
  const later = edit(
    contact,
    { type: 'rename_parameter', parameter: 'name', name: 'person' },
    { type: 'make_fixed', parameter: 'note', value: 'new' },
    { type: 'move_step', stepId: 's1', to: 3 },
    { type: 'add_check', condition: 'no_text', value: 'Error' },
  );
  expect(differences(contact, later).map((each) => Object.values(each).flat().join(' | '))).toEqual([
    'parameter | removed | note',
    'parameter | changed | person | Renamed from name',
    'step | changed | Step 3: Type “new” into Note | Was: Type “met in spring” into Note | No longer uses {note}',
    'step | moved | Step 4: Type “Ada Byron” into Name | Was step 2',
    'step | added | Step 6: Check that the page does not show “Error”',
  ]);
  expect(differences(later, later)).toEqual([]);
});

it('leaves a routine that can be planned and played, after any edits', async () => {
  const texts = ['Paris', 'a, b', '', '2027-05-06', '{x} "q"', 'London', '7'];

  function changed(lesson: Lesson, [kind, a, b]: [number, number, number], turn: number): Lesson {
    const pick = <Item>(items: Item[], at: number) => items[at % items.length];
    const { id: stepId } = pick(lesson.steps, a)!;
    const parameter = pick(names(lesson), b) ?? 'none';
    const name = pick(['city', 'x', 'y', 'title', 'tags'], a + b)!;
    const open = lesson.steps.flatMap((step) => fixedValuesOf(step).map((value) => ({ ...value, stepId: step.id })));
    const place = pick(open, a) ?? { stepId, path: '', text: '' };
    const edits: RoutineEdit[] = [
      { type: 'rename_parameter', parameter, name },
      { type: 'require', parameter, required: a % 2 === 0 },
      { type: 'make_fixed', parameter, value: pick([undefined, ...texts], a) },
      { type: 'make_variable', ...place, text: pick([undefined, ...(place.text.match(/\w+/g) ?? [])], b), name },
      { type: 'rename_output', output: lesson.outputs?.[0]?.name ?? '', name },
      { type: 'delete_step', stepId },
      { type: 'move_step', stepId, to: b % lesson.steps.length },
      {
        type: 'add_check',
        afterStepId: stepId,
        condition: 'text',
        value: pick([`Is {${parameter}}`, '{total}', 'Ok'], a + b)!,
      },
    ];
    if (edits[kind]) return applyEdits(lesson, [edits[kind]]);
    if (kind === edits.length) return redescribe(lesson, { description: `Now ${lesson.description}` });
    const taught = demonstration('', [type('Other', pick(['London', 'red', 'new'], b)!)], `n${turn}-`);
    return reteach(lesson, { stepId, placement: b % 2 ? 'after' : 'instead' }, taught);
  }

  function expectPlayable(lesson: Lesson) {
    expect(faultIn(Lesson.parse(lesson)), 'why its export would not be imported').toBeUndefined();
    expect(new Set(lesson.steps.map(({ id }) => id)).size).toBe(lesson.steps.length);
    expect(new Set(names(lesson)).size).toBe(lesson.parameters.length);
    expect(lesson.steps[0]!.action.type).toBe('navigate');
    expect(names(lesson)).toEqual(expect.arrayContaining(lesson.wordings.flatMap(parametersIn)));
    const open = lesson.parameters.filter(({ secret }) => !secret);
    const fresh = (kind: string | undefined, at: number) =>
      kind === 'list' ? [`zq${at}`, 'zz'] : kind === 'date' ? '2031-07-08' : `zq${at}`;
    const values = Object.fromEntries(open.map(({ name, kind }, at) => [name, fresh(kind, at)]));
    const { task } = planRoutine(asRoutine(lesson), values);
    expect(lackingValues(task)).toEqual([]);

    task.read = {};
    const steps = playedSteps(task);
    for (const [at, step] of steps.entries()) {
      expect(unreadIn(step, task)).toBeUndefined();
      if (step.action.type === 'read') task.read[step.action.name] = 'read';
      if (step.effects.some((effect) => effect.type === 'dialog')) expect(steps[at + 1]!.action.type).toBe('dialog');
      for (const { path, template } of step.slots ?? []) {
        expect(readPath(step, path)).toBeDefined();
        expect(names(lesson)).toEqual(expect.arrayContaining(parametersIn(template).filter((name) => name[0] !== '@')));
      }
    }
    const actions = JSON.stringify(steps.map(({ action }) => action));
    for (const [at, { kind }] of open.entries()) expect(actions).toContain(kind === 'date' ? '2031' : `zq${at}`);
    const rounds = lesson.steps.filter(({ each }, at) => each && each !== lesson.steps[at - 1]?.each);
    expect(new Set(rounds.map(({ each }) => each)).size).toBe(rounds.length);
    expect(matchRoutines(lesson.description, [asRoutine(lesson)])).not.toEqual([]);
  }

  let applied = 0;
  const moves = fc.array(fc.tuple(fc.nat(9), fc.nat(40), fc.nat(40)), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.property(fc.constantFrom(0, 1, 2, 3), moves, (start, all) => {
      let lesson = [contact, order, tagged, trip][start]!;
      for (const [turn, move] of all.entries()) {
        try {
          lesson = changed(lesson, move, turn);
        } catch (error) {
          if (error instanceof ProblemError && error.code === 'invalid_edit') continue;
          throw error;
        }
        applied++;
        expectPlayable(lesson);
      }
    }),
    { seed: 6, numRuns: 300 },
  );
  expect(applied).toBeGreaterThan(500);
}, 60_000);
