import {
  type Action,
  type Effect,
  Lesson,
  type Routine,
  type Step,
  type Target,
  type Template,
} from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fillStep } from '../replay/fill.ts';
import { planRoutine } from '../replay/index.ts';
import { matchRoutines } from '../wording/index.ts';
import { fillTemplate } from '../wording/template.ts';
import { learnRoutine, redescribeRoutine } from './index.ts';

type Taught = Action | [Action, ...Effect[]];

const target = (role: string, name?: string, more: Partial<Target> = {}) => ({
  tag: 'x',
  role,
  name,
  attributes: {},
  ...more,
});
const type = (label: string | undefined, value: string, more?: Partial<Target>): Action => ({
  type: 'type',
  target: target('textbox', label, more),
  value,
});
const click = (role: string, name: string, more?: Partial<Target>): Action => ({
  type: 'click',
  target: target(role, name, more),
});
const tick = (role: string, name: string): Action => ({
  type: 'check',
  target: target(role, name, { attributes: { name: 'size' } }),
  checked: true,
});
const inRow = (...texts: string[]) => ({ row: { texts, identity: texts[0] } });

function learn(description: string | Template, taught: Taught[], required?: string[]) {
  const steps = taught.map((each, index) => {
    const [action, ...effects] = Array.isArray(each) ? each : [each];
    return { step: { id: `s${index}`, action, effects } };
  });
  const template = typeof description === 'string' ? [description] : description;
  return Lesson.parse(
    learnRoutine(
      { id: 'r', startUrl: 'http://site.test/notes/new', startedAt: '', description: template, steps },
      required,
    ),
  );
}

const wordingOf = (lesson: Lesson) => fillTemplate(lesson.wordings[0]!, (name) => `<${name}>`);
const namesOf = (lesson: Lesson) => lesson.parameters.map(({ name, required }) => (required ? name : `${name}?`));

function replayed(lesson: Lesson, values: Record<string, string>) {
  const { task } = planRoutine(lesson as Routine, values);
  return task.steps.map((step) => fillStep(step, task)).slice(1);
}

const note = [
  click('button', 'Create'),
  click('link', 'Note'),
  type('Title', 'Groceries'),
  type('Text', 'milk and eggs'),
  click('button', 'Save'),
];

it.each<[string, Taught[], string, string[]]>([
  [
    'Create a note titled Groceries with the text milk and eggs',
    note,
    'Create a note titled <title> with the text <text>',
    ['title', 'text'],
  ],
  [
    'Create a note titled "GROCERIES" and Save it',
    note,
    'Create a note titled "<title>" and Save it',
    ['title', 'text?'],
  ],
  ['', note, '', ['title?', 'text?']],
  ['Add Ann to Anna’s plan', [type('Name', 'Ann')], 'Add <name> to Anna’s plan', ['name']],
  [
    'Add Ann as ann@x.org',
    [type('Name', 'Ann'), type('E-mail', 'ann@x.org')],
    'Add <name> as <email>',
    ['name', 'email'],
  ],
  [
    'Fly from York to New York',
    [type('From', 'York'), type('To', 'New York')],
    'Fly from <from> to <to>',
    ['from', 'to'],
  ],
  ['Create a test note titled Test', [type('Title', 'Test')], 'Create a test note titled <title>', ['title']],
  ['Create a note titled note', [type('Title', 'note')], 'Create a note titled <title>', ['title']],
  ['Join as a@b.org', [type('Email', 'a@b.org'), type('Repeat email', 'a@b.org')], 'Join as <email>', ['email']],
  [
    'Book 2 children and 2 adults',
    [type('Adults', '2'), type('Children', '2')],
    'Book <children> children and <adults> adults',
    ['adults', 'children'],
  ],
  ['Order 1 pizza', [type('Floor', '1'), type('Pizzas', '1')], 'Order <pizzas> pizza', ['floor?', 'pizzas']],
  ['Pay 5 for 1.5 hours', [type('Amount', '5')], 'Pay <amount> for 1.5 hours', ['amount']],
  [
    'Ship to France',
    [{ type: 'select', target: target('combobox', 'Country'), values: ['France'] }],
    'Ship to <country>',
    ['country'],
  ],
  [
    'Order a large pizza with olives',
    [tick('radio', 'Large'), tick('checkbox', 'Olives')],
    'Order a <size> pizza with <option>',
    ['size', 'option'],
  ],
  [
    'Order and accept the terms',
    [tick('radio', 'Large'), tick('checkbox', 'Accept the terms')],
    'Order and accept the terms',
    ['size?'],
  ],
  [
    'Delete the user Ann',
    [click('button', 'Delete', inRow('Ann', 'admin', 'Delete'))],
    'Delete the user <user>',
    ['user'],
  ],
  ['Cancel order 1042', [click('button', 'Cancel', inRow('Order #1042'))], 'Cancel order <order>', ['order']],
  ['Open the billing page', [click('link', 'Billing')], 'Open the <page> page', ['page']],
  ['Show the weather in New York', [click('link', 'New York')], 'Show the weather in <link>', ['link']],
  ['Add Ann to contacts', [click('link', 'Contacts'), type('Name', 'Ann')], 'Add <name> to contacts', ['name']],
  [
    'Make a new invoice and click Finalize',
    [click('link', 'New invoice'), click('button', 'Finalize')],
    'Make a new invoice and click Finalize',
    [],
  ],
  ['Show ticket 77', [{ type: 'navigate', url: 'http://site.test/ticket/77' }], 'Show ticket <ticket>', ['ticket']],
  ['List the new notes', [click('button', 'List')], 'List the new notes', []],
  [
    'Make a note titled A1 with the text B2',
    [type(undefined, 'A1'), type(undefined, 'B2')],
    'Make a note titled <title> with the text <text>',
    ['title', 'text'],
  ],
  ['Fly to London', [type('City', 'Lon'), click('option', 'London')], 'Fly to <city>', ['city']],
  ['Заметка Поход', [type('Название', 'Поход')], 'Заметка <value>', ['value']],
])('learns: %s', (description, taught, wording, names) => {
  const lesson = learn(description, taught);
  expect([wordingOf(lesson), namesOf(lesson)]).toEqual([wording, names]);
});

it.each<[string | undefined, Partial<Target>, string]>([
  ['First name *', {}, 'first_name'],
  ['Date of birth (optional):', {}, 'date_of_birth'],
  ['Prénom', {}, 'prenom'],
  ['2nd line', {}, 'field_2nd_line'],
  ['名前', { attributes: { name: 'userName' } }, 'user_name'],
  [undefined, { placeholder: 'Enter your city here' }, 'city'],
  [undefined, { placeholder: 'Type the text for this tiddler' }, 'text'],
  [undefined, { placeholder: 'What would you like to get done today?', attributes: { name: 'todo' } }, 'todo'],
  [undefined, { placeholder: 'you@example.org', attributes: { type: 'email' } }, 'email'],
  [undefined, { attributes: { id: ':r17:' } }, 'value'],
])('names the field %s %j', (label, more, name) =>
  expect(namesOf(learn('', [type(label, 'abc', more)]))).toEqual([`${name}?`]),
);

it.each([
  ['😀', '🎉'],
  ['$&', '???'],
  ['a', 'the'],
  ['Create', 'with'],
  ['with', 'a'],
])('finds the values %s and %s', (title, text) => {
  const lesson = learn(`Create a note titled ${title} with the text ${text}`, [
    type('Title', title),
    type('Text', text),
  ]);
  expect(wordingOf(lesson)).toBe('Create a note titled <title> with the text <text>');
});

it('opens the start page first and keeps the ids of steps', () => {
  const { steps } = learn('', [type('Title', 'Trip'), click('button', 'Save', inRow('Ann'))]);
  expect(steps.map(({ id, summary }) => [id, summary])).toEqual([
    ['r', 'Open http://site.test/notes/new'],
    ['s0', 'Type “Trip” into Title'],
    ['s1', 'Click the “Save” button in the row “Ann”'],
  ]);
});

describe('with new values', () => {
  it('follows a value into later targets, addresses and texts', () => {
    const lesson = learn('Add Día uno', [
      type('Title', 'Día uno'),
      [
        click('button', 'Save'),
        { type: 'navigation', url: 'http://site.test/n/D%C3%ADa%20uno' },
        { type: 'text', text: 'Saved “Día uno”.' },
      ],
      click('button', 'Pin Día uno', inRow('Día uno', 'today')),
    ]);
    expect(replayed(lesson, { title: 'A/B & $1' })).toMatchObject([
      { action: { value: 'A/B & $1' } },
      { effects: [{ url: 'http://site.test/n/A%2FB%20%26%20%241' }, { text: 'Saved “A/B & $1”.' }] },
      { action: { target: { name: 'Pin A/B & $1', row: { identity: 'A/B & $1', texts: ['A/B & $1', 'today'] } } } },
    ]);
  });

  it('leaves the site’s own address and captions alone', () => {
    const lesson = learn('Create a tag named notes', [
      type('Name', 'notes'),
      [click('button', 'Create'), { type: 'navigation', url: 'http://site.test/notes/tags/notes' }],
      click('link', 'Run notes check'),
      click('link', 'Delete notes'),
    ]);
    expect(replayed(lesson, { name: 'prod' }).slice(1)).toMatchObject([
      { effects: [{ url: 'http://site.test/notes/tags/prod' }] },
      { action: { target: { name: 'Run notes check' } } },
      { action: { target: { name: 'Delete prod' } } },
    ]);
  });

  it('fills the value of a query, and not its name or the host', () => {
    const lesson = learn('Look for site', [{ type: 'navigate', url: 'http://site.test/find?site=site' }]);
    expect(replayed(lesson, { site: 'a b&c' })[0]!.action).toEqual({
      type: 'navigate',
      url: 'http://site.test/find?site=a+b%26c',
    });
  });

  it.each(['Save', 'note', '1'])('leaves captions alone that only happen to hold %s', (value) => {
    const later = [
      click('button', 'Save'),
      click('button', 'Save note'),
      click('link', 'Step 1'),
      type('Private note', ''),
    ];
    const steps = replayed(learn(`Make one titled ${value}`, [type('Title', value), ...later]), { title: 'Other' });
    expect(steps.slice(1).map(({ action }) => action)).toEqual(later);
  });

  it.each([
    ['12', inRow('Tea', '12 March'), { identity: 'Tea', texts: ['Tea', '12 March'] }],
    ['High', inRow('Ann', 'High'), { identity: 'Ann', texts: ['Ann', 'Other'] }],
    ['Trip', inRow('N-17', 'Trip'), { identity: 'Other', texts: ['N-17', 'Other'] }],
    ['42', inRow('Order 42', 'paid'), { identity: 'Order Other', texts: ['Order Other', 'paid'] }],
  ])('lets the typed %s change the row only where it tells the row', (value, taught, row) => {
    const lesson = learn(`Do it with ${value}`, [type('What', value), click('button', 'Go', taught)]);
    expect(replayed(lesson, { what: 'Other' })[1]!.action).toMatchObject({ target: { row } });
  });

  it('insists on a named row when only another of its cells holds a value', () => {
    const { steps } = learn('Mark High', [type('What', 'High'), click('button', 'Go', inRow('Ann', 'High'))]);
    expect(steps[2]!.slots).toContainEqual({ path: 'action.target.row.identity', template: ['Ann'] });
  });

  it('knows the row by the cell that the description names', () => {
    const row = { texts: ['A-1', 'Ann Lee'], identity: 'A-1', columns: ['Id', 'Customer'] };
    const [step] = replayed(learn('Refund Ann Lee', [click('button', 'Refund', { row })]), { customer: 'Bob' });
    expect(step!.action).toMatchObject({ target: { row: { identity: 'Bob' } } });
    expect(step!.slots!.map(({ path }) => path)).toEqual(['action.target.row.texts.1', 'action.target.row.identity']);
  });

  it('the description itself runs the demonstration, and other values land in their fields', async () => {
    const value = fc
      .array(fc.constantFrom('Ann', 'and', 'note', 'É', '日本', '7', 'a&b', 'Save'), { minLength: 1, maxLength: 3 })
      .map((words) => words.join(' '));
    await fc.assert(
      fc.property(value, value, value, value, (title, text, newTitle, newText) => {
        const say = (a: string, b: string) => `Create a note titled "${a}" with the text "${b}"`;
        const routine = {
          ...learn(say(title, text), [type('Title', title), type('Text', text)]),
          createdAt: '',
        } as Routine;
        for (const given of [
          [title, text],
          [newTitle, newText],
        ] as const) {
          const [match] = matchRoutines(say(given[0], given[1]), [routine]);
          expect(replayed(routine, match!.values).map(({ action }) => action)).toMatchObject(
            given.map((value) => ({ value })),
          );
        }
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});

describe('a secret', () => {
  const secret = (label: string): Action => ({
    type: 'type',
    target: target('textbox', label),
    value: '',
    secret: { name: 'held-1', origin: 'http://site.test' },
  });
  const lesson = learn(
    ['Sign in as ann with ', { parameter: 'held-1' }],
    [type('User', 'ann'), secret('Password'), secret('Again')],
  );

  it('is one required parameter with no example', () => {
    expect(lesson.description).toBe('Sign in as ann with {password}');
    expect(lesson.parameters[1]).toEqual({
      name: 'password',
      label: 'Password',
      secret: true,
      required: true,
      origin: 'http://site.test',
      savedAs: 'new_password',
    });
    expect(JSON.stringify(lesson)).not.toContain('held-1');
  });

  it('keeps its slot in a new description', () => {
    expect(wordingOf(redescribeRoutine(lesson, { description: 'Use {password} for ann' }))).toBe(
      'Use <password> for <user>',
    );
  });
});

describe('describing again', () => {
  const lesson = learn('Create a note titled Groceries', note);

  it('moves the slots and keeps the names', () => {
    const changed = redescribeRoutine(lesson, { description: 'Jot down milk and eggs {nothing}' });
    expect([wordingOf(changed), namesOf(changed)]).toEqual(['Jot down <text> {nothing}', ['title', 'text']]);
    expect(changed.steps).toEqual(lesson.steps);
  });

  it('finds a new pick, and keeps one that is no longer named', () => {
    const plain = learn('Remove somebody', [click('button', 'Delete', inRow('Ann'))]);
    const named = redescribeRoutine(plain, { description: 'Remove the user Ann' });
    expect(namesOf(named)).toEqual(['user']);
    expect(namesOf(redescribeRoutine(named, { description: 'Drop the member Ann' }))).toEqual(['user']);
    expect(namesOf(redescribeRoutine(named, { description: 'Tidy up' }))).toEqual(['user']);
  });

  describe('with a typed value that comes back in a row', () => {
    const added = learn('Add Acme Tools', [
      type('Name', 'Acme Tools'),
      click('link', 'Invoice', inRow('Saved', 'Acme Tools', 'North Depot')),
    ]);

    it('leaves the steps as they were', () => {
      expect(redescribeRoutine(added, { description: 'Enter Acme Tools' }).steps).toEqual(added.steps);
    });

    it('goes by the cell that the new words pick', () => {
      const changed = redescribeRoutine(added, { description: 'Enter Acme Tools at the depot "North Depot"' });
      const [, { action }] = replayed(changed, { name: 'Dye', [changed.parameters[1]!.name]: 'South' }) as [Step, Step];
      expect(action).toMatchObject({ target: { row: { identity: 'South', texts: ['Saved', 'Dye', 'South'] } } });
    });
  });

  it('requires what it is told to, until told otherwise', () => {
    const strict = redescribeRoutine(lesson, { required: ['text'] });
    expect(namesOf(redescribeRoutine(strict, { description: 'Note Groceries' }))).toEqual(['title', 'text']);
    expect(namesOf(redescribeRoutine(strict, { required: [] }))).toEqual(['title', 'text?']);
  });

  it('refuses to require what does not exist', () => {
    expect(() => learn('', note, ['body'])).toThrow('Cannot require body. The parameters are title, text.');
  });
});

it('opens the first page once, even if its loading was recorded', () => {
  const { steps } = learn('Add Ann', [{ type: 'navigate', url: 'http://site.test/notes/new' }, type('Name', 'Ann')]);
  expect(steps.map(({ action }) => action.type)).toEqual(['navigate', 'type']);
});

it('keeps a prompt out of a label, and apart from the sentence around it', () => {
  const { parameters, steps } = learn('', [type(undefined, 'milk', { placeholder: 'Type the text for this note' })]);
  expect(parameters).toMatchObject([{ name: 'text', label: 'Text' }]);
  expect(steps[1]?.summary).toBe('Type “milk” into the field “Type the text for this note”');
});
