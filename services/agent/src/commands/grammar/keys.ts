const modifiers = new Map(
  Object.entries({ ctrl: 'Control', control: 'Control', alt: 'Alt', shift: 'Shift', cmd: 'Meta', meta: 'Meta' }),
);

const keys = new Map(
  Object.entries({
    enter: 'Enter',
    return: 'Enter',
    tab: 'Tab',
    escape: 'Escape',
    esc: 'Escape',
    backspace: 'Backspace',
    space: 'Space',
    spacebar: 'Space',
    pageup: 'PageUp',
    pagedown: 'PageDown',
    ...Object.fromEntries(
      ['Up', 'Down', 'Left', 'Right'].flatMap((way) =>
        [`arrow${way}`, `${way}arrow`, way].map((name) => [name.toLowerCase(), `Arrow${way}`] as const),
      ),
    ),
  }),
);

/** “Press Delete” means a button, unless it says “key” or holds a modifier. */
const alsoCaptions = new Map(Object.entries({ delete: 'Delete', del: 'Delete', home: 'Home', end: 'End' }));

/** The key as Playwright spells it. */
export function parseKey(words: string): string | undefined {
  const lower = words.toLowerCase();
  const parts = lower
    .replace(/^the\s|\skey$/g, '')
    .replace(/\s/g, '')
    .split(/[+-]/);
  const name = parts.pop() ?? '';
  const held = parts.map((part) => modifiers.get(part));
  if (held.includes(undefined)) return undefined;
  const surely = held.length > 0 || lower.endsWith(' key');
  const key = keys.get(name) ?? (surely ? (alsoCaptions.get(name) ?? /^[a-z\d]$/.exec(name)?.[0]) : undefined);
  return key && [...held, key].join('+');
}
