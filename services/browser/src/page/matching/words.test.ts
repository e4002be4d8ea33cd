import { expect, it } from 'vitest';
import { isIdentifierFor } from './words.ts';

it.each([
  [':fire_drill', ':Fire drill', true],
  ['#fire-drill', '#Fire drill', true],
  [':fire_drills', ':Fire drill', false],
  ['ann_lee', 'Ann Lee', false],
])('%s is the identifier for %s: %s', (text, name, expected) => expect(isIdentifierFor(text, name)).toBe(expected));
