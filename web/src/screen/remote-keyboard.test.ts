import { expect, test } from 'vitest';
import { type KeyPress, RemoteKeyboard } from './remote-keyboard.ts';

function setUp(onMac = false) {
  const sent: string[] = [];
  const keyboard = new RemoteKeyboard((keysym, down) => sent.push(`${down ? '+' : '-'}${keysym.toString(16)}`), onMac);
  const press = (key: string, rest: Partial<KeyPress> = {}) =>
    keyboard.press({
      key,
      code: '',
      shiftKey: false,
      ctrlKey: false,
      altKey: false,
      metaKey: false,
      getModifierState: () => false,
      ...rest,
    });
  return { keyboard, press, sent: () => sent.splice(0).join(' ') };
}

test('text goes by code point, with no modifier left held', () => {
  const { keyboard, press, sent } = setUp();
  press('End', { shiftKey: true });
  keyboard.type('é日😀\r\n');
  expect(sent()).toBe('+ffe1 +ff57 -ff57 -ffe1 +e9 -e9 +10065e5 -10065e5 +101f600 -101f600 +100000a -100000a');
});

test('characters, dead keys, AltGr and a Mac’s Option are left to make text', () => {
  const { press, sent } = setUp();
  expect(press('A', { shiftKey: true })).toBe(false);
  expect(press('Dead')).toBe(false);
  expect(press('@', { ctrlKey: true, altKey: true, getModifierState: (name) => name === 'AltGraph' })).toBe(false);
  expect(setUp(true).press('€', { altKey: true })).toBe(false);
  expect(sent()).toBe('');
});

test.each([
  ['a Cyrillic layout', false, 'ф', { code: 'KeyA', ctrlKey: true }],
  ['Caps Lock', false, 'A', { ctrlKey: true }],
  ['a Mac’s Command', true, 'a', { metaKey: true }],
])('select-all works with %s', (_name, onMac, key, rest) => {
  const { press, sent } = setUp(onMac);
  expect(press(key, rest)).toBe(true);
  expect(sent()).toBe('+ffe3 +61 -61');
});

test('a paste takes the clipboard that was copied to last', () => {
  const { keyboard, press } = setUp();
  const pastesInPage = () => press('v', { ctrlKey: true });
  expect(pastesInPage()).toBe(false);
  press('c', { ctrlKey: true });
  expect(pastesInPage()).toBe(true);
  keyboard.preferLocalClipboard();
  expect(pastesInPage()).toBe(false);
});
