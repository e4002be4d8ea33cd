import { type Action, type Effect, Lesson, type Routine, type Step, type Target } from '@watch-and-learn/contracts';
import { format } from 'date-fns';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { loadSites } from '../../commands/index.ts';
import { planWithoutModel } from '../../runs/routing.ts';
import { faultIn } from '../import/agreement.ts';
import { playedSteps } from '../replay/fill.ts';
import { lackingValues, type Locale, planRoutine, questionAbout, withValue } from '../replay/plan.ts';
import { deriveWording } from '../wording/derive.ts';
import { fillTemplate } from '../wording/template.ts';
import { learnRoutine, redescribeRoutine } from './index.ts';

type Taught = Action | [Action, ...Effect[]];

const sites = await loadSites();
// A Wednesday.
const now = '2027-03-10T20:00:00.000Z';
beforeAll(() => void vi.useFakeTimers({ now: new Date(now), toFake: ['Date'] }));
afterAll(() => void vi.useRealTimers());

const target = (role: string | undefined, name: string | undefined, more: Partial<Target> = {}): Target => ({
  tag: 'x',
  role,
  ...(role ? { name } : { text: name }),
  attributes: {},
  ...more,
});
const type = (label: string, value: string, more?: Partial<Target>): Action => ({
  type: 'type',
  target: target('textbox', label, { tag: 'input', label, ...more }),
  value,
});
const click = (role: string | undefined, name: string, more?: Partial<Target>) =>
  ({ type: 'click', target: target(role, name, more) }) as const;
const tick = (name: string | undefined, more?: Partial<Target>, role = 'checkbox'): Action => ({
  type: 'check',
  target: target(role, name, more),
  checked: true,
});
const choose = (label: string, ...values: string[]): Action => ({
  type: 'select',
  target: target('combobox', label),
  values,
});
const inRow = (...texts: string[]) => ({ row: { texts, identity: texts[0] }, position: { index: 0, count: 5 } });
const at = (position: number, count = 5) => ({ item: { position: String(position), count } });
const enter: Action = { type: 'press', key: 'Enter' };
const save = click('button', 'Save');

function teach(description: string, taught: Taught[]) {
  const steps = taught.map((each, index) => {
    const [action, ...effects] = Array.isArray(each) ? each : [each];
    return { step: { id: `s${index}`, action, effects } };
  });
  const demonstration = { id: 'r', startUrl: 'http://site.test/', startedAt: now, description: [description], steps };
  const lesson = Lesson.parse(learnRoutine(demonstration));
  expect(faultIn(lesson), 'why its export would not be imported').toBeUndefined();
  return { ...lesson, id: description, createdAt: now } as Routine;
}

const wordingOf = ({ wordings }: Lesson) => fillTemplate(wordings[0]!, (name) => `<${name}>`);

/** What a step enters, or else what tells its target. */
function gist({ action, slots = [] }: Step): string {
  if (action.type === 'navigate') return action.url;
  if (action.type === 'press') return action.key;
  if (action.type === 'type') return action.value;
  if (action.type === 'select') return action.values.join('+');
  if (!('target' in action) || !action.target) return action.type;
  const { date, item, row, name, text } = action.target;
  if (slots.some(({ path }) => path.endsWith('item.position'))) return `#${item!.position}`;
  const destination = action.type === 'drag' ? ` > ${action.destination.text}` : '';
  return (date ?? row?.identity ?? name ?? text) + destination;
}

function taskFor(routine: Routine, message: string, locale?: Locale) {
  return planWithoutModel(message, [routine], sites, [], locale)?.task;
}

function outcome(routine: Routine, message: string, locale?: Locale) {
  const task = taskFor(routine, message, locale);
  if (task?.kind !== 'routine') return task?.kind ?? 'agent';
  const [lacking] = lackingValues(task);
  return lacking ? questionAbout(lacking, task) : playedSteps(task).slice(1).map(gist).join(' | ');
}

type Case = [description: string, taught: Taught[], message: string, expected: string];
const runs = (cases: Case[]) =>
  it.each(cases)('%s', (description, taught, message, expected) => {
    const routine = teach(description, taught);
    expect(outcome(routine, message), wordingOf(routine)).toBe(expected);
    const again = { ...routine, ...redescribeRoutine(routine, { description: `${description}.` }) };
    expect(outcome(again, message), `described again: ${wordingOf(again)}`).toBe(expected);
  });

describe('lists', () => {
  const names = ['Ann', 'Bob', 'Cy'];
  const ticks = [...names.map((name) => tick(undefined, inRow(name, 'Sales'))), save];
  const back: Action = { type: 'history', move: 'back' };

  runs([
    ['Tick Ann, Bob and Cy', ticks, 'Tick Eve', 'Eve | Save'],
    ['Invite Cy, Ann, and Bob today', ticks, 'invite A, B, C and D today', 'A | B | C | D | Save'],
    ['Invite these: Ann, Bob and Cy', ticks, 'Invite these:\n- A and B\n- C', 'A and B | C | Save'],
    ['Invite "Ann", "Bob" and "Cy"', ticks, 'Invite "A and B" and "C, D".', 'A and B | C, D | Save'],
    ['Grant Read, Edit and Share', ['Read', 'Edit', 'Share'].map((each) => tick(each)), 'Grant Print', 'Print'],
    ['Tick the ham and egg boxes', [tick('Ham'), tick('Egg'), save], 'Tick the tuna box', 'tuna | Save'],
    [
      'Tag it red and blue',
      [type('Tags', 'red'), enter, type('Tags', 'blue'), enter, save],
      'Tag it a, b and c, please',
      'a | Enter | b | Enter | c | Enter | Save',
    ],
    [
      'Share with Ann, Bob and Cy',
      [...names.flatMap((name) => [type('Search', name), tick(name)]), save],
      'Share with Eve and Al',
      'Eve | Eve | Al | Al | Save',
    ],
    [
      'Approve Ann and Bob',
      [click('link', 'Ann'), click('button', 'Approve'), back, click('link', 'Bob'), click('button', 'Approve')],
      'Approve X, Y and Z',
      'X | Approve | history | Y | Approve | history | Z | Approve',
    ],
    [
      'Label it Bug and Docs',
      [click(undefined, 'Labels'), click('option', 'Bug'), click(undefined, 'Labels'), click('option', 'Docs'), save],
      'Label it Help',
      'Labels | Help | Save',
    ],
    ['Ship to Spain and Peru', [choose('Country', 'Peru', 'Spain')], 'Ship to A, B and C', 'A+B+C'],
    ['File under red, green and blue', [type('Topic', 'red,green,blue')], 'File under a and b', 'a,b'],
    ['Post with the tags a, b', [type('Tags', 'a, b')], 'Post with the tags x, y and z', 'x, y, z'],
    [
      'Add the tags urgent',
      [type('Tag', 'urgent'), enter, save],
      'Add the tags a and b',
      'a | Enter | b | Enter | Save',
    ],
    ['Invite the users Ann', [ticks[0]!, save], 'Invite the users Bob and Cy', 'Bob | Cy | Save'],
    ['Buy salt and pepper', [type('Item', 'salt and pepper'), enter], 'Buy fish and chips', 'fish and chips | Enter'],
    ['Add the contact Lee, Ann', [type('Name', 'Lee, Ann')], 'Add the contact Ray and Co', 'Ray and Co'],
    ['Leave the notes hi', [type('Notes', 'hi'), enter], 'Leave the notes a and b', 'a and b | Enter'],
    ['Compare Ann and Bob', [type('One', 'Ann'), type('Other', 'Bob')], 'Compare Cy and Di', 'Cy | Di'],
    [
      'Seat the guests Ann and Bob',
      [0, 1].map((index) => type('Guest', names[index]!, { position: { index, count: 2 } })),
      'Seat the guests A, B and C',
      'agent',
    ],
    ['Invite Ann, Bob and Cy', ticks, 'Invite A and B and delete them', 'agent'],
    ['Invite Ann, Bob and Cy', ticks, 'Invite everyone except Bob', 'agent'],
    ['Invite the guests Ann, Bob and Cy', ticks, 'Invite the guest Smith and Sons', 'choice'],
  ]);

  const invite = teach('Invite Ann, Bob and Cy', ticks);

  it('leaves the singular to a routine that is worded so', () => {
    const one = teach('Invite the guest Ann', [ticks[0]!]);
    const many = { ...teach('Invite the guests Ann, Bob and Cy', ticks), createdAt: '2028' };
    expect(planWithoutModel('Invite the guest Eve', [one, many], sites)?.task).toMatchObject({ use: { id: one.id } });
  });

  it('asks again about a list that can be split in two ways', () => {
    const task = planRoutine(invite, { name: 'A and B and C' }, '').task;
    expect(questionAbout(lackingValues(task)[0]!, task)).toContain('more than one way');
    expect(
      playedSteps(withValue(task, 'name', 'A and B; C'))
        .map(gist)
        .slice(1),
    ).toEqual(['A and B', 'C', 'Save']);
  });

  it('plays exactly the items of any array', async () => {
    const piece = fc.constantFrom('a', ' and ', ', ', ';', '"', "'", '\n', '[', '1,000', '“', ' ');
    const item = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
    await fc.assert(
      fc.property(
        fc.array(
          item.filter((each) => each.trim() !== ''),
          { minLength: 1 },
        ),
        (row) => {
          expect(
            playedSteps(planRoutine(invite, { name: row }).task)
              .map(gist)
              .slice(1, -1),
          ).toEqual(row);
        },
      ),
      { seed: 7, numRuns: 300 },
    );
  });

  it('refuses an empty or overlong list, and a list for one value', () => {
    expect(() => planRoutine(invite, { name: [] })).toThrow('cannot be empty');
    expect(() => planRoutine(invite, { name: 'a, '.repeat(101) })).toThrow('101 items, and one run takes at most 100');
    expect(() => planRoutine(teach('Add Ann', [type('Name', 'Ann')]), { name: ['a'] })).toThrow('takes one value');
  });

  it('keeps Control for every click but the first, and only the effects of every round', () => {
    const post: Effect = { type: 'request', method: 'POST', url: 'http://site.test/mark' };
    const routine = teach('Mark Ann and Bob', [
      [click('option', 'Ann'), { type: 'text', text: 'Actions' }, post],
      [{ ...click('option', 'Bob'), modifiers: ['Control'] }, post],
      [save, { type: 'text', text: 'Saved Ann and Bob.' }, { type: 'text', text: 'Bob' }],
    ]);
    const steps = playedSteps(planRoutine(routine, { option: ['X', 'Y', 'Z'] }).task).slice(1);
    expect(steps.map(({ action }) => 'modifiers' in action)).toEqual([false, true, true, false]);
    expect(steps.map(({ effects }) => effects)).toEqual([
      [post],
      [post],
      [post],
      [{ type: 'text', text: 'Saved X, Y, Z.' }],
    ]);
  });

  it('is not folded when a later step acts on one of its items', () => {
    const routine = teach('Merge Ann and Bob', [...ticks.slice(0, 2), click('button', 'Keep', inRow('Bob'))]);
    expect(outcome(routine, 'Merge Cy and Di')).toBe('Cy | Di | Di');
  });
});

describe('positions', () => {
  const search = [type('Search', 'tent'), enter];
  runs([
    [
      'Search for tent and open the third result',
      [...search, click('link', 'Blue tent', { ...at(3), ...inRow('Blue tent') })],
      'Search for stove and open the 2nd result',
      'stove | Enter | #2',
    ],
    [
      'Delete the last message',
      [click('button', 'Delete', { ...at(5), ...inRow('Hi') })],
      'Delete the top message',
      '#1',
    ],
    ['Approve row 2', [click('button', 'Approve', { ...at(2), ...inRow('Hi') })], 'Approve row 4', '#4'],
    [
      'Open the first article',
      [click('link', 'News', { ...at(1, 4), area: 'navigation' }), click('link', 'Floods', at(1))],
      'Open the last article',
      'News | #last',
    ],
    ['Pick the second size', [tick('Medium', at(2), 'radio')], 'Pick the third size', '#3'],
    ['Open the second article', [click('link', 'Floods', at(3))], 'Open the third article', 'agent'],
    ['Open the second article', [click('link', 'Floods', at(2))], 'Open the longest article', 'agent'],
    [
      'Add a user with the first name Ann',
      [click('link', 'People', at(1)), type('Given', 'Ann')],
      'Add a user with the last name Lee',
      'agent',
    ],
  ]);
});

describe('suggestions', () => {
  const suggested = (text: string) => click('option', text, { suggestion: true });
  runs([
    ['Fly to Paris', [type('To', 'par'), suggested('Paris, France (CDG)')], 'Fly to Rome', 'Rome | Rome'],
    ['Fly to Paris', [type('To', 'par'), suggested('Paris, France')], 'Fly to Paris', 'par | Paris, France'],
    ['Assign it to ann lee', [type('Who', 'lee'), suggested('Ann Lee')], 'Assign it to Bob', 'Bob | Bob'],
    [
      'Mail Ann and Bob',
      ['Ann', 'Bob'].flatMap((name) => [type('To', name.slice(0, 2)), suggested(`${name} <x@y.org>`)]),
      'Mail Cy',
      'Cy | Cy',
    ],
    [
      'Look up par and take the second suggestion',
      [type('To', 'par'), click('option', 'Parma', { suggestion: true, ...at(2) })],
      'Look up ro and take the first suggestion',
      'ro | #1',
    ],
  ]);
});

describe('dates', () => {
  const parts = [choose('Month', 'Mar'), type('Day', '14'), type('Year', '2027')];
  const day = (date: string) => click('gridcell', date.slice(-2), { date, ...inRow('8', '9') });
  runs([
    ['Book on 14 March 2027', [type('Day', '03/14/2027')], 'Book on 2 April 2027', '04/02/2027'],
    ['Book on March 14th', [type('Day', '14.3.27')], 'Book 2027-04-01', '1.4.27'],
    ['Book for tomorrow', [type('Day', '2027-03-11')], 'Book for 5 Jan', '2028-01-05'],
    [
      'Stay from 4 May 2027 to 14 May 2027',
      [day('2027-05-04'), day('2027-05-14')],
      'Stay from June 1 to 3',
      '2027-06-01 | 2027-06-03',
    ],
    [
      'Stay from today to tomorrow',
      [day('2027-03-11'), day('2027-03-12')],
      'Stay from 2027-05-03 to 2027-05-05',
      '2027-05-03 | 2027-05-05',
    ],
    ['Claim for 2 March', [type('Day', '02-Mar-2027')], 'Claim for 20 December', '20-Dec-2026'],
    ['Book on 14/03/2027', [type('Day', '2027-03-14')], 'Book on 03/04/2027', '2027-04-03'],
    ['Book on 2027-03-14', [type('Day', 'Sunday, March 14, 2027')], 'Book on 1 May 2027', 'Saturday, May 1, 2027'],
    ['Book on 03/04/2027', [type('Day', '03/04/2027', { placeholder: 'dd/mm/yyyy' })], 'Book on May 6', '06/05/2027'],
    ['Book on 03/04/2027', [type('Day', '03/04/2027')], 'Book on 05/06/2027', '05/06/2027'],
    ['Book on 14 March 2027', parts, 'Book on 2028-12-01', 'Dec | 1 | 2028'],
    ['Book on 14 March 2027', [day('2027-03-14')], 'Book on 2.4.2027', '2027-04-02'],
    [
      'Stay from 14 to 16 March 2027',
      [day('2027-03-14'), day('2027-03-16')],
      'Stay from 3 to 5 May 2027',
      '2027-05-03 | 2027-05-05',
    ],
    ['Meet on 14 March 2027 at 09:30', [type('At', '2027-03-14T09:30')], 'Meet on 1 May at 17:00', '2027-05-01T17:00'],
    [
      'Cancel the class on 14 March 2027',
      [click('button', 'Cancel', inRow('Sun 14 Mar 2027', 'Yoga'))],
      'Cancel the class on 2027-05-01',
      'Sat 1 May 2027',
    ],
    [
      'Show the log of 14 March 2027',
      [{ type: 'navigate', url: 'http://site.test/log/2027/03/14' }],
      'Show the log of 9.3.27',
      'http://site.test/log/2027/03/09',
    ],
    ['Book a room for 14 March 2027', [type('Day', '2027-03-14')], 'Book a room for Ann', 'agent'],
    ['Open the score 10/20', [click('link', '10/20')], 'Open the score 40/50', '40/50'],
    ['Book on 2027-03-14', [type('Day', '14032027')], 'Book on 2 May 2027', '02052027'],
    [
      'Book seats 1A and 1B on 14 March 2027',
      [type('Date', '14/03/2027'), click('button', '1A'), click('button', '1B')],
      'Book seat 2C March 20',
      '20/03/2027 | 2C',
    ],
    ['Release version 1.2.10', [type('Number', '1.2.10')], 'Release version 1.40.0', '1.40.0'],
    ['Add a note titled 14 March 2027', [type('Title', '14 March 2027')], 'Add a note titled Trip', 'Trip'],
  ]);

  const book = teach('Book a room on 14 March 2027', [type('Day', '2027-03-14')]);
  it.each<[string, string, Locale?]>([
    ['March 14th, 2028', '2028-03-14'],
    ['the 2nd of Sept.', '2027-09-02'],
    ['3/14/2027', '2027-03-14'],
    ['Friday', '2027-03-12'],
    ['next Monday', '2027-03-15'],
    ['Friday next week', '2027-03-19'],
    ['the day after tomorrow', '2027-03-12'],
    ['in two weeks', '2027-03-24'],
    ['today', '2027-03-11', { timeZone: 'Asia/Tokyo' }],
    ['today', '2027-03-10', { timeZone: 'America/Lima' }],
    ['03/04/2027', '2027-04-03', { language: 'en-GB' }],
    ['03/04/2027', '2027-03-04', { language: 'en-US' }],
    ['03/04/2027', 'could be 3 April 2027 or 4 March 2027', { language: 'en' }],
    ['next Friday', 'could be 12 March 2027 or 19 March 2027'],
    ['29 February 2027', 'no such date'],
    ['Monday 14 March 2027', '14 March 2027 is a Sunday'],
  ])('reads %s as %s', (said, expected, locale = { timeZone: 'UTC' }) =>
    expect(outcome(book, `Book a room on ${said}`, locale)).toContain(expected),
  );

  it('asks for the year where the last such day is further off than the next', () => {
    const claim = teach('Claim lunch on 2 March 2027', [type('Day', '2027-03-02')]);
    expect(outcome(claim, 'Claim lunch on 5 May')).toContain('5 May 2026 or 5 May 2027');
  });

  it('does not guess the order of a site that was taught with 03/04/2027', () => {
    const routine = teach('Book a room on 03/04/2027', [type('Day', '03/04/2027')]);
    expect(outcome(routine, 'Book a room on 14 March 2027')).toContain('day or the month first');
  });

  it('spells each confirmation and address in its own way', () => {
    const routine = teach('Book on 14 March 2027', [
      type('Day', '14/03/2027'),
      [
        save,
        { type: 'text', text: 'Booked for Mar 14.' },
        { type: 'navigation', url: 'http://site.test/d/2027-03-14' },
      ],
    ]);
    expect(playedSteps(planRoutine(routine, { day: '2027-12-01' }).task)[2]!.effects).toMatchObject([
      { text: 'Booked for Dec 1.' },
      { url: 'http://site.test/d/2027-12-01' },
    ]);
  });

  it('types any day, however it is said, in the form that was taught', async () => {
    const clear = ['yyyy-MM-dd', 'd MMMM yyyy', 'MMMM do, yyyy', 'dd.MM.yyyy', 'EEE d MMM yyyy', 'dd-MMM-yyyy'];
    const [said, typed] = [clear, [...clear, 'MM/dd/yyyy', 'd/M/yy']].map((each) => fc.constantFrom(...each));
    const anyDay = fc.date({ min: new Date(2000, 0), max: new Date(2060, 0), noInvalidDate: true });
    const taught = new Date(2027, 2, 4);
    await fc.assert(
      fc.property(said!, said!, typed!, anyDay, (described, message, form, date) => {
        const routine = teach(`Book a room on ${format(taught, described)}`, [type('Day', format(taught, form))]);
        expect(outcome(routine, `Book a room on ${format(date, message)}`)).toBe(format(date, form));
      }),
      { seed: 11, numRuns: 200 },
    );
  });
});

describe('what picked a target', () => {
  const drag = (card: string, column: string): Action => ({
    type: 'drag',
    target: target(undefined, card),
    destination: target(undefined, column),
  });
  runs([
    ['Move fix login to Done', [drag('Fix login', 'Done')], 'Move add search to Doing', 'add search > Doing'],
    [
      'Set the priority to high and note ok',
      [click(undefined, 'Priority'), click(undefined, 'High'), type('Note', 'ok')],
      'Set the priority to low and note x',
      'Priority | low | x',
    ],
    ['Order a large pizza', [click('button', 'Large'), save], 'Order a small pizza', 'small | Save'],
    ['Upgrade to Pro', [click('button', 'Choose Pro')], 'Upgrade to Team', 'Choose Team'],
    ['Ship it by express', [tick('Express (1–2 days)', {}, 'radio')], 'Ship it by standard', 'standard'],
    ['Ship it by express', [choose('Speed', 'Express – £5')], 'Ship it by standard', 'standard'],
    ['Order two pizzas', [type('Count', '2')], 'Order one pizza', '1'],
    ['Pay £1,200 to Ann', [type('Amount', '1200'), type('To', 'Ann')], 'Pay £1,350.50 to Bob', '1350.50 | Bob'],
    ['Pay 1200 to Ann', [type('Amount', '1200'), type('To', 'Ann')], 'Pay 1,350 to Bob', '1,350 | Bob'],
    ['Meet at 2:30 pm', [type('Time', '14:30')], 'Meet at 12 am', '00:00'],
    ['Rate Dune 4 stars', [click('link', 'Dune'), click('radio', '4 stars')], 'Rate Emma 2 stars', 'Emma | 2 stars'],
    ['Create a Bug titled X', [click('menuitem', 'Bug'), type('Title', 'X')], 'Create a Task titled Y', 'Task | Y'],
    [
      'Suspend the member Bob Cole',
      [click('button', 'Suspend', inRow('Bob Cole', 'Member'))],
      'Suspend the member Mary Ann Lee',
      'Mary Ann Lee',
    ],
    ['Refund ann lee', [click('button', 'Refund', inRow('A-1', 'Ann Lee'))], 'Refund bob', 'bob'],
    [
      'Show Laptops under Products',
      [{ type: 'hover', target: target(undefined, 'Products') }, click('link', 'Laptops')],
      'Show Repairs under Services',
      'Services | Repairs',
    ],
    [
      'Read the page Getting Started',
      [{ type: 'navigate', url: 'http://site.test/wiki/getting-started' }],
      'Read the page Road Map',
      'http://site.test/wiki/road-map',
    ],
    [
      'Reopen order 42',
      [type('Order', '42'), enter, click('tab', 'Closed'), click('button', 'Reopen', inRow('42', 'Ann'))],
      'Reopen order 7',
      '7 | Enter | Closed | 7',
    ],
    ['Call 555 123 4567', [type('Phone', '+1 (555) 123-4567')], 'Call 555 000 1111', '555 000 1111'],
    ['Name it x and lock it', [type('Name', 'x'), click(undefined, 'Lock')], 'Name it y and wipe it', 'agent'],
    ['Name it x and deploy', [type('Name', 'x'), click('link', 'Deploy')], 'Name it y and delete', 'agent'],
  ]);
});

it('picks one of several like buttons by its tooltip', () => {
  const edit = click('button', 'Edit', { attributes: { title: 'Holidays' }, position: { index: 1, count: 6 } });
  const { task } = planRoutine(teach('Edit the section Holidays', [edit]), { section: 'Pay' });
  expect(playedSteps(task)[1]!.action).toMatchObject({ target: { attributes: { title: 'Pay' } } });
});

describe('a message that leaves a value out', () => {
  const note = teach('Create a note titled Groceries with the text milk', [
    type('Title', 'Groceries'),
    type('Text', 'milk'),
  ]);
  it.each([
    ['Create a note titled Trip', 'I have title “Trip”. This routine needs a value for “Text”'],
    ['Create a note titled "Tea with Ann".', 'I have title “Tea with Ann”.'],
    ['Create a note titled Trip with the text', 'I have title “Trip”.'],
    ['Create a note with the text go', 'I have text “go”. This routine needs a value for “Title”'],
    ['please create a note', 'This routine needs a value for “Title”'],
    ['Create a note titled Trip with the body go', 'agent'],
    ['Create a note titled Trip containing go', 'agent'],
    ['Create a note for Ann', 'agent'],
    ['Create a folder', 'agent'],
  ])('%s', (message, expected) => expect(outcome(note, message)).toContain(expected));

  it('does not start a routine that does more than was asked', () => {
    const refund = teach('Open the invoice 17 and refund 50', [type('Invoice', '17'), type('Amount', '50')]);
    expect(outcome(refund, 'Open the invoice 18')).not.toContain('needs a value');
  });
});

describe('messages that say more, or less, than the wording', () => {
  const stock = [type('Product', 'BX-2'), type('Quantity', '64'), choose('Reason', 'Count')];
  const supplier = [type('Name', 'Acme'), type('City', 'Leeds')];
  const order = [click('button', 'Cancel', inRow('#1042'))];
  const leave = [type('From', '2027-03-14'), type('To', '2027-03-16')];
  const rename = [click(undefined, 'Scan 42.pdf', inRow('Scan 42.pdf')), type('New name', 'Lease.pdf')];
  const range = 'Book leave from 14 to 16 March 2027';

  runs([
    ['Set the stock of BX-2 to 64', stock, 'Set the stock of BX-1 to ten, reason Damaged', 'agent'],
    ['Set the stock of BX-2 to 64', stock, 'Set the stock of BX-1 to 10 because of damage', 'agent'],
    ['Set the stock of BX-2 to 64', stock, 'Set the stock of BX-1 to 5 and BX-3 to 7', 'choice'],
    ['Set the stock of BX-2 to 64', stock, 'Set stock of BX-1 to 10', 'BX-1 | 10 | Count'],
    ['Add the supplier Acme', supplier, 'Add the supplier Bolt with the city York', 'agent'],
    ['Add the supplier Acme', supplier, 'Add a supplier called Bolt please', 'Bolt | Leeds'],
    ['Add the supplier Acme', supplier, 'Add a supplier to the list', 'agent'],
    ['Add the note Buy milk', [type('Note', 'Buy milk')], 'Add the note called Ann back', 'called Ann back'],
    ['Invite the user a@x.test', [type('Email', 'a@x.test')], 'Invite the user b@x.test and c@x.test', 'agent'],
    ['Add the supplier Acme', supplier, 'Add the supplier Bolt if it is missing', 'agent'],
    ['Add the supplier Acme', supplier, 'Add the supplier Bolt and delete Acme', 'agent'],
    ['Add the supplier Acme', supplier, 'Add the supplier Bolt and Sons, Ltd', 'Bolt and Sons, Ltd | Leeds'],
    ['Cancel order 1042', order, 'Cancel order #1043', '#1043'],
    ['Cancel order #1042', order, 'Cancel order 1043', '#1043'],
    ['Rename Scan 42.pdf to Lease.pdf', rename, 'Rename Budget.xlsx to Old.xlsx', 'Budget.xlsx | Old.xlsx'],
    [range, leave, 'Book leave from 30 March to 2 April 2028', '2028-03-30 | 2028-04-02'],
    [range, leave, 'Book leave from 28 December 2028 to January 3rd', '2028-12-28 | 2029-01-03'],
  ]);

  it.each(['Monday to Friday', '8 March to 12 March'])('asks about a range that would run backwards: %s', (days) =>
    expect(outcome(teach(range, leave), `Book leave from ${days}`)).toContain('needs a value for “From”'),
  );
});

describe('a choice with the name of its field', () => {
  const steps = [click('combobox', 'Priority', { label: 'Priority' }), click('option', 'High'), save];

  it('is one value, named after the field', () =>
    expect(wordingOf(teach('File a high priority ticket', steps))).toBe('File a <priority> priority ticket'));

  it('is no suggestion for what was typed into another field', () => {
    const role = [
      click('combobox', 'Role', { label: 'Role', path: 'b' }),
      click('option', 'Editor', { suggestion: true }),
    ];
    const routine = teach('Invite the usual guest as Editor', [type('Email', 'a@x.test', { path: 'a' }), ...role]);
    expect(wordingOf(routine)).toBe('Invite the usual guest as <role>');
    expect(outcome(routine, 'Invite the usual guest as Admin')).toBe('a@x.test | Role | Admin');
  });
});

describe('a cell of a grid', () => {
  const cell = (column: string) => {
    const { row, position } = inRow('Mobile app');
    return [type('', '6.5', { position, row: { ...row, cell: `column ${column}`, marks: [`column ${column}`] } })];
  };

  it('is picked by its row and its column', () => {
    const routine = teach('Log 6.5 hours on Mobile app for Tuesday', cell('tuesday'));
    const task = taskFor(routine, 'Log 4 hours on Website for Monday');
    expect(task?.kind === 'routine' && playedSteps(task)[1]?.action).toMatchObject({
      value: '4',
      target: { row: { identity: 'Website', cell: 'column Monday' } },
    });
  });

  it('keeps a column that says what the task is', () =>
    expect(wordingOf(teach('Set the price of Mobile app to 6.5', cell('price')))).toContain('Set the price of <'));
});

it('sums up a step that a place picks without the taught entry’s words', () => {
  const routine = teach('Open the second result', [click('link', 'Desk lamp', at(2))]);
  expect(routine.steps[1]?.summary).toBe('Click entry 2 of the list');
});

describe('a wording from the model’s call', () => {
  const order = teach('Order tea for 14 March 2027', [
    type('Item', 'tea'),
    type('Day', '2027-03-14'),
    type('Note', 'hi'),
  ]);
  const values = { item: 'plums', day: '2027-04-02' };
  const derived = (message: string, more = {}) => {
    const wording = deriveWording(message, order, { ...values, ...more });
    return wording && fillTemplate(wording, (name) => `<${name}>`);
  };

  it('has a slot for each argument, however it is spelled', () =>
    expect(derived('Get Plums delivered on April 2nd', { note: 'hi' })).toBe('Get <item> delivered on <day>'));

  it.each([
    'Get prunes delivered on April 2nd',
    'Get plums delivered on April 2nd too',
    'Get plums delivered to them on April 2nd',
    'Get plums delivered on April 2nd if cheap',
    'Get plums delivered on April 2nd, password hunter2',
    'Get plums delivered on April 2nd, nice plums',
    'plums for April 2nd',
  ])('is not made of: %s', (message) => expect(derived(message)).toBeUndefined());
});
