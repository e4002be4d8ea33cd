import type { Target } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { choose } from './choose.ts';

const button = (name: string, more: Partial<Target> = {}): Target => ({
  tag: 'button',
  role: 'button',
  name,
  text: name,
  attributes: {},
  position: { index: 0, count: 1 },
  path: 'body > form > button',
  ...more,
});
const field = (label: string, name: string, more: Partial<Target> = {}): Target => ({
  tag: 'input',
  role: 'textbox',
  name: label,
  label,
  attributes: { name },
  ...more,
});
const inRow = (texts: string[], index: number, columns?: string[]) =>
  button('Delete', {
    row: { texts, columns },
    position: { index, count: 3 },
    path: `table > tr:nth-of-type(${index + 1}) > td > button`,
  });
const forRow = (name: string, columns?: string[]) => {
  const taught = inRow([name, 'Sales'], 0, columns);
  return { ...taught, row: { ...taught.row!, identity: name } };
};
const rowSlots = ['row.identity', 'row.texts.0'];

function chosen(target: Target, candidates: Target[], slotted: string[] = []) {
  const choice = choose(
    { target, slotted },
    candidates.map((each, index) => ({ target: each, index })),
  );
  return 'found' in choice ? choice.found.index : 'tied' in choice ? 'tied' : 'missing';
}

test('follows the caption when buttons swap their places and ids', () => {
  const taught = button('Save', { attributes: { id: 'left' } });
  const now = [button('Delete', { attributes: { id: 'left' } }), button('Save', { path: 'body > div > button' })];
  expect(chosen(taught, now)).toBe(1);
});

test('takes a reworded field that kept its name, and not another field in its place', () => {
  const taught = field('Email', 'email', { path: 'form > input' });
  expect(chosen(taught, [field('Phone', 'phone', { path: 'form > input' }), field('Address', 'email')])).toBe(1);
  expect(chosen(taught, [field('Email of a friend', 'friend', { path: 'form > input' })])).toBe('missing');
});

test.each([
  ['Follow', 'Unfollow'],
  ['Save', 'Save and delete'],
  ['Invoice 12', 'Invoice 13'],
])('does not take "%s" for "%s", even with the same id', (taught, now) => {
  const attributes = { id: 'action' };
  expect(chosen(button(taught, { attributes }), [button(now, { attributes })])).toBe('missing');
});

test('tells twins by their place only while there are as many as when it was taught', () => {
  const twin = (index: number, count: number) => button('Add', { position: { index, count }, path: `p:nth(${index})` });
  expect(chosen(twin(1, 2), [twin(0, 2), twin(1, 2)])).toBe(1);
  expect(chosen(twin(0, 1), [twin(0, 2), twin(1, 2)])).toBe('tied');
});

test('a value in the caption outweighs the taught address, id and place', () => {
  const link = (name: string, id: string) =>
    button(name, { tag: 'a', role: 'link', attributes: { href: `/${id}`, id } });
  expect(chosen(link('bob', 'ann'), [link('Ann', 'ann'), link('Bobby', 'x'), link('Bob', 'y')], ['name', 'text'])).toBe(
    2,
  );
});

test('two rows with the value are a tie, whatever else they share with the taught row', () => {
  expect(chosen(forRow('Ann'), [inRow(['Ann', 'Sales'], 0), inRow(['Ann', 'Legal'], 1)], rowSlots)).toBe('tied');
});

test('the value must stand in its own column, wherever that has moved', () => {
  const taught = forRow('Ann', ['Name', 'Manager']);
  const moved = ['Manager', 'Name'];
  expect(chosen(taught, [inRow(['Ann', 'Bob'], 0, moved), inRow(['Cy', 'Ann'], 1, moved)], rowSlots)).toBe(1);
  expect(chosen(taught, [inRow(['Ann', 'Bob'], 0, moved)], rowSlots)).toBe('missing');
});

test('without headers, the value must still stand in its own cell', () => {
  expect(chosen(forRow('Carol'), [inRow(['Bob', 'Carol'], 0)], rowSlots)).toBe('missing');
  const taught = forRow('Carol');
  taught.row = { ...taught.row, places: ['cell 1 of 3', 'cell 2 of 3'] } as typeof taught.row;
  const nameless = button('Delete', { row: { texts: ['Carol'], places: ['cell 2 of 3'] } });
  expect(chosen(taught, [nameless], rowSlots)).toBe('missing');
});

test('a row that lacks the taught icon does not offer its other one', () => {
  const icon = (name: string, marks?: string[]) => ({
    ...button('', { name: undefined, text: undefined, classes: ['btn'], icon: ['fa', name] }),
    row: { texts: ['Bob'], identity: 'Bob', marks },
  });
  expect(chosen(icon('fa-edit', ['fa-edit']), [icon('fa-edit')])).toBe(0);
  expect(chosen(icon('fa-edit', ['fa-edit']), [icon('fa-trash')])).toBe('missing');
});

test('a number may change only in a caption that was and is alone, on the same element', () => {
  const link = (name: string, href: string, soleCaption?: boolean) =>
    button(name, { attributes: { href }, soleCaption });
  expect(chosen(link('Cart 1', '/cart', true), [link('Cart 2', '/cart', true)])).toBe(0);
  expect(chosen(link('Cart 1', '/cart'), [link('Cart 2', '/cart', true)])).toBe('missing');
  expect(chosen(link('Cart 1', '/cart', true), [link('Cart 2', '/cart')])).toBe('missing');
  expect(chosen(link('Invoice 17', '/17', true), [link('Invoice 18', '/18', true)])).toBe('missing');
  expect(chosen(link('Cart 1', '/cart', true), [link('Cart 2', '/cart', true)], ['name'])).toBe('missing');
});

test('only ever picks the row that has exactly the value', async () => {
  const name = fc.stringMatching(/^a[nb]{0,3}( [ab])?$/);
  await fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 6 }), name, (names, wanted) => {
      const rows = names.map((each, index) => inRow([each, 'Sales'], index));
      const expected = names.includes(wanted) ? names.indexOf(wanted) : 'missing';
      expect(chosen(forRow(wanted.toUpperCase()), rows, rowSlots)).toBe(expected);
    }),
    { seed: 1 },
  );
});
