import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cluesFor, fitting, isRewording, placeColumns, type Spot } from './choose.ts';
import { cutAround, cutOut, isPlaceholder } from './phrases.ts';

const spot = (label: string | undefined, ...marks: string[]): Spot => ({ label, marks });
const taught = [spot('Subtotal', 'id=sub'), spot('Tax', 'id=tax'), spot('Total', 'id=total')];
const clues = cluesFor(taught[2]!, taught);
const found = (...spots: Spot[]) => fitting(clues, spots).map(({ label }) => label);

test('a value is found by its label, its id or a rewording, and never by a neighbour’s', () => {
  expect(found(spot('Tax', 'id=total'), spot('TOTAL:', 'id=e1'))).toEqual(['TOTAL:']);
  expect(found(spot('Tax', 'id=tax'), spot('What you owe', 'id=total'))).toEqual(['What you owe']);
  expect(found(spot('Tax', 'id=e1'), spot('Order total', 'id=e2'))).toEqual(['Order total']);
  expect(found(spot('Subtotal', 'id=sub'), spot('Tax', 'id=total'))).toEqual([]);
  expect(found(spot('Total discount', 'id=total'))).toEqual([]);
  expect(found(spot('Basket total', 'id=basket'))).toEqual([]);
  expect(found(spot('Total'), spot('Total'))).toHaveLength(2);
});

test('a label that several sections have is sought in its own', () => {
  const [billing, shipping] = ['Billing', 'Shipping'].map((section) => ({ ...spot('City'), section })) as [Spot, Spot];
  const ofShipping = cluesFor(shipping, [billing, shipping]);
  expect(fitting(ofShipping, [shipping, billing])).toEqual([shipping]);
  expect(fitting(ofShipping, [billing])).toEqual([]);
});

test('columns are placed by header, and a lost one takes no other’s place', () => {
  expect(placeColumns(['Name', 'Price', 'Quantity'], ['Qty', 'New', 'Unit price', 'Name'])).toEqual([3, 2, 0]);
  expect(placeColumns(['Name', 'Price'], ['Name', 'Old price'])).toEqual([0, -1]);
  expect(placeColumns(['Price', 'Unit price'], ['Unit price'])).toEqual([-1, 0]);
  expect(isRewording('Account number', 'Account no.')).toBe(true);
  expect(isRewording('Address 1', 'Address 2')).toBe(false);
});

test('a part of a sentence is cut out again whatever it has become', async () => {
  const value = fc.stringMatching(/^[$A-Z]{0,2}\d{1,4}([.-]\d\d)?$/);
  const sentence = fc.constantFrom<(value: string, day: number) => string>(
    (it, day) => `On ${day} May, your total was ${it}. Thank you.`,
    (it, day) => `Order #${it} ships in ${day} days`,
    (it) => `${it} results (all sites)`,
    (it) => `Balance (USD): ${it}`,
  );
  const property = fc.property(sentence, value, value, (say, before, after) => {
    const start = say('\0', 3).indexOf('\0');
    expect(cutOut(say(after, 14), cutAround(say(before, 3), start, start + before.length))).toEqual([after]);
  });
  await fc.assert(property, { seed: 5 });
});

test.each([
  ['Loading…', 'Open', true],
  ['—', 'Open', true],
  ['$NaN', '$4.00', true],
  ['Out of stock', '$4.00', true],
  ['', 'Open', true],
  ['Pending', 'Open', false],
  ['Failed', 'Passed', false],
  ['Loading dock 4', 'Gate 2', false],
  ['0', '12', false],
])('%s where %s was taught is a placeholder: %s', (text, example, expected) => {
  expect(isPlaceholder(text, example)).toBe(expected);
});
