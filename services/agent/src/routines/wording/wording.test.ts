import type { Routine } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chosenPosition } from './english.ts';
import { matchRoutines } from './index.ts';

function routine(wording: string, examples: Record<string, string> = {}, createdAt = '2026-01-01T00:00:00.000Z') {
  const template = wording.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? { parameter: part } : part));
  const parameters = Object.entries(examples).map(([name, example]) => ({ name, example }));
  return { id: wording + createdAt, wordings: [template], parameters, createdAt, steps: [] } as unknown as Routine;
}

const valuesOf = (text: string, ...routines: Routine[]) => matchRoutines(text, routines).map(({ values }) => values);
const note = routine('Create a note titled {title} with the text {text}');

describe('a message that fits', () => {
  it.each([
    ['Create a note titled Trip with the text pack the tent', 'Trip', 'pack the tent'],
    ['CREATE A NOTE TITLED Trip WITH THE TEXT Pack', 'Trip', 'Pack'],
    ['  create  a note\ttitled Trip   with the text pack the tent. ', 'Trip', 'pack the tent'],
    ['Please create a note titled "Trip" with the text \'pack the tent\'.', 'Trip', 'pack the tent'],
    ['Hi, could you please create a note titled “Trip” with the text ‘go’?', 'Trip', 'go'],
    ['Can you create a note titled Trip with the text pack?', 'Trip', 'pack'],
    ['Create a note titled Why? with the text is it far?', 'Why?', 'is it far?'],
    ['Create a note titled: Trip, with the text: a, b and c', 'Trip', 'a, b and c'],
    ['Create a note titled Tea with Ann with the text milk and eggs', 'Tea with Ann', 'milk and eggs'],
    ['Create a note titled Ann\'s list with the text she said "hi"', "Ann's list", 'she said "hi"'],
    ['Create a note titled 5" nails with the text 6" screws', '5" nails', '6" screws'],
    ['Create a note titled "A with the text B" with the text C', 'A with the text B', 'C'],
    ['Create a note titled A with the text "She said "no" to me."', 'A', 'She said "no" to me.'],
    ['Create a note titled A with the text one\n\n  two', 'A', 'one\n\n  two'],
    ['Create a note titled A with the text "B", please', 'A', 'B'],
    ['Create a note titled A with the text wait...', 'A', 'wait...'],
    ['Create a note titled A with the text ""', 'A', ''],
    ['Create a note titled $& (.*) with the text {title} \\d', '$& (.*)', '{title} \\d'],
    ['Create a note titled 日本 with the text Привет é €', '日本', 'Привет é €'],
    ['"Create a note titled Trip with the text go"', 'Trip', 'go'],
  ])('%s', (text, title, body) => expect(valuesOf(text, note)).toEqual([{ title, text: body }]));

  it.each([
    ['Please add "{name}" to the list.', 'add Bob to the list', { name: 'Bob' }],
    ['Add {name} to the list', 'Add "Bob" to the list, please!', { name: 'Bob' }],
    ["Open {name}'s profile", 'open O’Brien’s profile', { name: 'O’Brien' }],
    ['Add a {fruit} to the basket', 'Add an apple to the basket', { fruit: 'apple' }],
    ['Send mail from {a} to {b}', 'Send mail from ann.to@x.org to bob', { a: 'ann.to@x.org', b: 'bob' }],
    ['Add contact {last}, {first}', 'Add contact van Dyk, Mary Ann', { last: 'van Dyk', first: 'Mary Ann' }],
    ['Add contact {first} {last}', 'Add contact "Mary Ann" Lee', { first: 'Mary Ann', last: 'Lee' }],
    ['Pay invoice #{number}', 'pay invoice #77.', { number: '77' }],
    ['Send the greeting "Hello {name}"', 'Send the greeting "Hello Bob"', { name: 'Bob' }],
    ['Click "Save draft" for {name}', 'Click Save draft for Bob', { name: 'Bob' }],
    ['Add {name} and greet {name}', 'Add Bob and greet Bob', { name: 'Bob' }],
    ['{title}というメモを作成', '旅行というメモを作成。', { title: '旅行' }],
    ['Создай заметку {title}', 'создай ЗАМЕТКУ Поход', { title: 'Поход' }],
    ['Export the report', 'please export the report.', {}],
    ['Add {item}', 'Add a tent for the trip', { item: 'a tent for the trip' }],
  ])('%s: %s', (wording, text, values) => expect(valuesOf(text, routine(wording))).toEqual([values]));

  it('keeps a final full stop where the taught value had one', () => {
    expect(valuesOf('Post the reply See you.', routine('Post the reply {text}', { text: 'Thanks.' }))).toEqual([
      { text: 'See you.' },
    ]);
  });
});

it.each([
  ['Delete {name}', "don't delete Bob"],
  ['Delete {name}', 'Please do not delete Bob'],
  ['Delete {name}', 'Delete'],
  ['Delete {name}', 'Deleted Bob'],
  ['Delete {name}', 'Delete Bob and then open the log'],
  ['Export the report', 'Export the report and mail it'],
  ['Add {name} to the list', 'Add Bob to the list of enemies'],
  ['Add {name} and greet {name}', 'Add Bob and greet Ann'],
  ['Create a note titled {a} with the text {b}', 'Create a note titled "A with the text B"'],
  ['{text}', "What's on the screen?"],
  ['{a} and {b}', 'Go to github and click login'],
  ['{name} is done', "don't say Bob is done"],
  ['{name} is done', 'Tell me whether the report for May is done'],
  ['Open {page}', 'Open github.com'],
  ['Search for {query}', "Search for 'AI tools' on YouTube"],
])('%s does not fit: %s', (wording, text) => expect(valuesOf(text, routine(wording))).toEqual([]));

describe('among several readings', () => {
  it('gives each way to split the values', () => {
    expect(valuesOf('Move card A to B to C', routine('Move card {card} to {list}'))).toEqual([
      { card: 'A', list: 'B to C' },
      { card: 'A to B', list: 'C' },
    ]);
  });

  it('prefers the wording with more words of its own', () => {
    expect(valuesOf('Create a note titled A with the text B', routine('Create a note titled {x}'), note)).toEqual([
      { title: 'A', text: 'B' },
    ]);
  });

  it('prefers the newest of routines worded alike', () => {
    const newer = routine('create a note titled "{a}" with the text {b}.', {}, '2026-02-01T00:00:00.000Z');
    expect(valuesOf('Create a note titled A with the text B', note, newer)).toEqual([{ a: 'A', b: 'B' }]);
  });

  it('gives both of two routines that fit equally', () => {
    expect(valuesOf('Add red to cart', routine('Add {a} to cart'), routine('Add red to {b}'))).toHaveLength(2);
  });

  it('copes with the longest message and 2,000 routines that all begin like it', () => {
    const routines = Array.from({ length: 2000 }, (_, n) => routine(`Add {a} x {b} x {c} x {d} list${n} {e} end`));
    expect(valuesOf(`Add ${'x '.repeat(9990)}end`, ...routines)).toEqual([]);
    expect(valuesOf(`Add ${'x '.repeat(9980)}list7 y end`, ...routines).length).toBeGreaterThan(1);
  });
});

describe('binding undoes filling', () => {
  const seeded = { seed: 5, numRuns: 500 };
  const phrase = (...words: string[]) =>
    fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 6 }).map((list) => list.join(' '));

  it('for bare values, among the readings', async () => {
    const value = phrase('and', 'with', 'the', 'text', 'Ann’s', 'a,b', '日本', '1.5', '(x)', 'É\nè', '#1');
    await fc.assert(
      fc.property(value, value, (title, text) => {
        expect(valuesOf(`Create a note titled ${title} with the text ${text}`, note)).toContainEqual({ title, text });
      }),
      seeded,
    );
  });

  it('for any quoted values, as the only reading', async () => {
    const anything = fc.string({ unit: 'grapheme' }).filter((text) => !/["“”„]/.test(text));
    const value = fc.oneof(anything, phrase('with the text', "it's", '.', ',', "'"));
    await fc.assert(
      fc.property(value, value, (title, text) => {
        expect(valuesOf(`Create a note titled “${title}” with the text "${text}".`, note)).toEqual([{ title, text }]);
      }),
      seeded,
    );
  });
});

it.each([
  ['2', 1],
  ['number 2.', 1],
  ['The first one, please', 0],
  ['last', 2],
  ['not 2', undefined],
  ['4', undefined],
  ['2 apples', undefined],
])('the answer %s to a list of three', (text, position) => expect(chosenPosition(text, 3)).toBe(position));
