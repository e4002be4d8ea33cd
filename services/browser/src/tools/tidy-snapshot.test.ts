import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { capped } from './capped.ts';
import { tidySnapshot } from './tidy-snapshot.ts';

const icon = '\uf02b';
const buttons = (count: number, indent: string) =>
  Array.from({ length: count }, (_, index) => `${indent}- button "Key ${index}" [ref=e${100 + index}]`).join('\n');

test('drops what says nothing, and keeps groups, values and whatever may be acted on', () => {
  const snapshot = `- generic [ref=e1]:
  - generic [ref=e2]:
    - link "${icon} Add" [ref=e3] [cursor=pointer]:
      - /url: "#"
      - generic [ref=e4]: ${icon}
      - text: Add
    - text: ${icon} ${icon}
    - generic: ${icon}
  - generic [ref=e5] [cursor=pointer]:
    - generic [ref=e6]: Tea${icon} pot
    - generic [ref=e7]: ${icon}
  - generic [ref=e8]
  - 'link "Ann''s: \\"page\\" [x]" [ref=e9] [cursor=pointer]':
    - /url: "#ann"
  - textbox [ref=e10]: ${icon}  kept
  - row:
    - cell
    - cell "2"`;
  expect(tidySnapshot(snapshot)).toBe(`- generic [ref=e1]:
  - link "Add" [ref=e3]
  - generic [ref=e5] [cursor=pointer]:
    - generic [ref=e6]: Tea pot
    - icon [ref=e7]
  - generic [ref=e8]
  - 'link "Ann''s: \\"page\\" [x]" [ref=e9]':
    - /url: "#ann"
  - textbox [ref=e10]: ${icon}  kept
  - row:
    - cell
    - cell "2"`);
});

test('says nothing twice, and keeps a sentence on one line', () => {
  const snapshot = `- form [ref=e1]:
  - text: City
  - textbox "City" [ref=e2]
  - checkbox "Tell Ann now" [ref=e3]
  - generic [ref=e4]:
    - text: Tell
    - strong [ref=e5]: Ann
    - text: now
  - paragraph [ref=e6]:
    - text: "Due:"
    - emphasis [ref=e7]: on Monday
    - text: or
    - strong [ref=e8] [cursor=pointer]: later
  - text: Save
  - button "Save" [ref=e9]
  - link "Old notes" [ref=e10]:
    - /url: "#Old%20notes"`;
  expect(tidySnapshot(snapshot)).toBe(`- form [ref=e1]:
  - textbox "City" [ref=e2]
  - checkbox "Tell Ann now" [ref=e3]
  - generic [ref=e4]: Tell Ann now
  - paragraph [ref=e6]:
    - text: "Due:"
    - text: on Monday or
    - strong [ref=e8] [cursor=pointer]: later
  - text: Save
  - button "Save" [ref=e9]
  - link "Old notes" [ref=e10]`);
});

test('a long hidden part is folded, unless it has the focus', () => {
  const page = `- main:\n  - generic [aria-hidden] [ref=e1]:\n${buttons(30, '    ')}`;
  expect(tidySnapshot(page)).toMatch(/\[ref=e1\]: \[30 lines left out[^\n]+$/);
  expect(tidySnapshot(`${page}\n    - textbox [active] [ref=e2]`)).toContain('Key 29');
});

test('a dialog at the end of a long page is not cut off', () => {
  const page = `- main:\n${buttons(2000, '  ')}\n  - dialog "Sure?" [ref=e1]:\n    - button "Yes" [ref=e2]`;
  expect(capped(tidySnapshot(page))).toMatch(/^- dialog "Sure\?" \[ref=e1\]:\n {2}- button "Yes" \[ref=e2\]\n- main:/);
});

test('a notice in place of a snapshot is left alone', () => {
  expect(tidySnapshot('[The page cannot be read.]')).toBe('[The page cannot be read.]');
});

test('in any tree, every word and everything clickable is kept, in order', async () => {
  const kinds = ['generic [ref=w#]', 'listitem', 'generic [ref=keep#] [cursor=pointer]', 'link "keep#"', 'button'];
  const line = fc.record({ kind: fc.constantFrom(...kinds), up: fc.nat(3), text: fc.constantFrom('', icon, 'keep#') });
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), (lines) => {
    let depth = 0;
    const snapshot = lines
      .map(({ kind, up, text }, index) => {
        const at = Math.max(0, depth - up);
        depth = text ? at : at + 1;
        return `${'  '.repeat(at)}- ${kind.replace('#', `${index}`)}:${text && ` ${text.replace('#', `${index}t`)}`}`;
      })
      .join('\n');
    const tidied = tidySnapshot(snapshot);
    expect(tidied.match(/keep\w+/g)).toEqual(snapshot.match(/keep\w+/g));
    expect(tidied).not.toContain(icon);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
