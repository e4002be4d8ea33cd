import type { Target } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { choose } from './choose.ts';

function chosen(target: Target, slotted: string[], candidates: Target[]) {
  const choice = choose(
    { target, slotted },
    candidates.map((each) => ({ target: each })),
  );
  return 'found' in choice ? choice.found.target : undefined;
}

test('finds a row’s tick box that is named after its record', () => {
  const users = ['ann', 'anna', 'bob'];
  const box = (user: string): Target => ({
    ...{ tag: 'input', role: 'checkbox', attributes: { name: `delete[${user}]`, type: 'checkbox' } },
    group: { action: '/users', fields: users.filter((other) => other !== user), companions: [] },
    row: { texts: [user], columns: ['User'], places: ['cell 2 of 2'], cell: 'cell 1 of 2', path: `tr.${user}` },
    position: { index: users.indexOf(user), count: 3 },
  });
  const asked = (user: string): Target => ({
    ...box('bob'),
    row: { ...box('bob').row, texts: [user], identity: user },
  });
  const slotted = ['row.texts.0', 'row.identity'];
  expect(chosen(asked('ann'), slotted, users.map(box))).toEqual(box('ann'));
  expect(chosen(asked('an'), slotted, users.map(box))).toBeUndefined();
});

test('finds a link wherever it stands in a group of its like', () => {
  const link = (text: string, day: string[]): Target => ({
    ...{ tag: 'a', role: 'link', name: text, text, attributes: { href: `#${text}` } },
    group: { fields: [], companions: day.filter((other) => other !== text) },
    row: { texts: ['Monday', ...day], places: [' 1', ...day.map((_, index) => `div > a ${index + 1}`)] },
    position: { index: 0, count: 1 },
  });
  const day = ['Oslo', 'Oslo 2019', 'Packing'];
  const filled = link('Oslo', ['Oslo', 'Oslo 2019', 'Oslo']);
  const asked = { ...filled, row: { ...filled.row!, identity: 'Oslo', samples: [['Monday', ...day]] } };
  const links = day.map((text) => link(text, day));
  expect(chosen(asked, ['name', 'text', 'row.texts.3', 'row.identity'], links)).toEqual(links[0]);
});

test('finds an icon whose words showed only under the pointer', () => {
  const icon = (title: string, href: string): Target => ({
    ...{ tag: 'a', role: 'link', name: title, attributes: { href, title }, area: 'navigation' },
    group: { fields: [], companions: ['Old revisions [o]'] },
    position: { index: 0, count: 1 },
  });
  const taught = { ...icon('Edit this page [e]', '/?id=a&do=edit'), name: 'Edit this page', text: 'Edit this page' };
  const icons = [icon('Edit this page [e]', '/?id=b&do=edit'), icon('Old revisions [o]', '/?id=b&do=revisions')];
  expect(chosen(taught, [], icons)).toEqual(icons[0]);
  const reworded = icon('Edit page [e]', '/?id=b&do=edit');
  expect(chosen(taught, [], [reworded])).toEqual(reworded);
  const shorter = icon('Edit page [e]', '/?id=b&do=edit');
  expect(chosen(taught, [], [shorter, icons[1]!])).toEqual(shorter);
});

test('tells a box’s ports apart once all classes have another prefix', () => {
  const port = (prefix: string, side: string): Target => ({
    ...{ tag: 'g', attributes: {}, classes: [`${prefix}-port-${side}`], icon: [`${prefix}-port`] },
    // Rows are given their taught places back before they are compared.
    row: { texts: ['Round'], places: ['text.red-ui-node-label 1'], path: 'g.round' },
  });
  const { row, ...rest } = port('red-ui', 'input');
  const taught = { ...rest, row: { ...row!, identity: 'Round', marks: ['red-ui-port-input', 'red-ui-port'] } };
  const ports = [port('x7', 'output'), port('x7', 'input')];
  expect(chosen(taught, ['row.identity'], ports)).toEqual(ports[1]);
  expect(chosen(taught, ['row.identity'], [ports[0]!])).toBeUndefined();
  const other = { ...port('red-ui', 'input'), classes: ['spare-port-input'], icon: undefined };
  expect(chosen(taught, ['row.identity'], [other])).toBeUndefined();
});

test.each([
  ['Edit this note', 'pencil', true],
  ['Edit this note', 'key', false],
  ['Delete this note', 'pencil', false],
  ['Edit permissions', 'pencil', false],
])('the pencil “Edit this tiddler” as “%s” with a %s', (name, picture, isFound) => {
  const button = (caption: string, drawn: string): Target => ({
    ...{ tag: 'button', role: 'button', name: caption, attributes: {}, drawing: [drawn] },
    group: { fields: [], companions: ['more', 'close'] },
  });
  expect(chosen(button('Edit this tiddler', 'pencil'), [], [button(name, picture)]) !== undefined).toBe(isFound);
});
