import { expect, test } from 'vitest';
import { additionTo } from './addition.ts';

test.each([
  ['Likes tea.', 'Likes tea. called today', false, 'called today', 'after', ' '],
  ['Tea\n', 'Tea\ncalled today', true, 'called today', 'after', '\n'],
  ['Printer jams', 'Urgent: Printer jams', false, 'Urgent:', 'before', ' '],
  ['Ann', 'Ann Lee', false, 'Lee', 'after', ' '],
  ['red, green', 'red, green, blue', false, ', blue', 'after', ''],
  ['Likes tea.', 'Likes tea. ', true, '', 'after', ''],
])('%j that becomes %j was added to', (initial, now, multiline, value, placement, separator) => {
  expect(additionTo(initial, now, multiline)).toEqual({ value, placement, separator });
});

test.each([
  ['', 'called today'],
  ['+1 ', '+1 555 123'],
  ['USD ', 'USD 12'],
  ['INV-', 'INV-12 A'],
  [' kg', '12 kg'],
  ['1', '12'],
  ['Room 1', 'Room 12'],
  ['5 boxes', '15 boxes'],
  ['Ann', 'Anna'],
  ['Likes tea.', 'Likes green tea.'],
])('%j that becomes %j is a new value', (initial, now) => {
  expect(additionTo(initial, now, false)).toBeUndefined();
});
