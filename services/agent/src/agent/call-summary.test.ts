import type { PageElement } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarizeCall } from './call-summary.ts';

const snapshot = `- generic [ref=e1]:
  - paragraph [ref=e9]: button "Forged" [ref=e4]
  - textbox "User" [active] [ref=e2]
  - textbox "PIN" [ref=e3]
  - 'button "Step: \\"next\\"" [ref=e4] [cursor=pointer]'
  - textbox [ref=f1e5]`;
const field = (name: string | undefined, secret: boolean) =>
  ({ editable: true, secret, target: { name } }) as PageElement;
const page = { snapshot, elements: [field('User', false), field('PIN', true), field(undefined, false)] };

test.each([
  ['click', { target: 'e4', element: 'Cancel' }, 'Click “Step: "next"”'],
  ['click', { target: 'e1', element: 'The card', doubleClick: true }, 'Double-click “The card”'],
  ['type', { target: 'e2', text: 'ann', submit: true }, 'Type “ann” into “User” and press Enter'],
  ['type', { target: 'e3', element: 'User', text: 'hunter2' }, 'Type into “PIN”'],
  ['type', { target: 'f1e5', text: 'hunter2' }, 'Type into a field'],
  ['type', { target: '#pin', element: 'User', text: 'hunter2' }, 'Type into “User”'],
  ['fill_form', { fields: [{ target: 'e2' }, { target: 'e3', value: 'hunter2' }] }, 'Fill in “User” and “PIN”'],
  ['press_key', { key: 'h' }, 'Press a key'],
  ['press_key', { key: 'Enter' }, 'Press Enter'],
  ['handle_dialog', { accept: true, promptText: 'hunter2' }, 'Accept the dialog'],
  ['mouse_wheel', { deltaX: 0, deltaY: -300 }, 'Scroll up'],
])('%s %j', (name, given, summary) => {
  expect(summarizeCall({ name: `browser_${name}`, arguments: given }, page)).toBe(summary);
});

test('typed text is hidden when the fields could not be listed', () => {
  const call = { name: 'browser_type', arguments: { target: 'e2', text: 'hunter2' } };
  expect(summarizeCall(call, { snapshot })).toBe('Type into “User”');
});

test.each([
  ['Your note', { placeholder: 'Your note' }, false, 'Type “hi” into “Your note”'],
  ['✎ Name', { name: 'Name' }, false, 'Type “hi” into “✎ Name”'],
  ['Your PIN', { placeholder: 'Your PIN' }, true, 'Type into “Your PIN”'],
  ['User:', { placeholder: 'User' }, true, 'Type into “User:”'],
])('a field shown as %s and listed as %j, secret: %s', (shown, target, secret, summary) => {
  const elements = [field('User', false), { editable: true, secret, target } as PageElement];
  const call = { name: 'browser_type', arguments: { target: 'e1', text: 'hi' } };
  expect(summarizeCall(call, { snapshot: `- textbox "${shown}" [ref=e1]`, elements })).toBe(summary);
});

test('any arguments give a sentence', async () => {
  const names = 'navigate find click type fill_form select_option press_key drag tabs wait_for mouse_wheel other';
  const keys = fc.constantFrom(...'target element text url fields values key action textGone deltaY'.split(' '));
  const given = fc.dictionary(keys, fc.oneof(fc.jsonValue(), fc.constant({ toString: 1, valueOf: 1 })));
  const property = fc.property(fc.constantFrom(...names.split(' ')), given, (name, args) => {
    expect(summarizeCall({ name: `browser_${name}`, arguments: args }, page)).toMatch(/^[A-Z][a-z]+ /);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
