import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Lesson, Parameter, Step } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { assets } from '../../assets.ts';
import { fillTemplate } from '../wording/template.ts';
import { readHelpers } from './helpers.ts';
import { playwrightScript } from './playwright-script.ts';

const helpers = await readHelpers();
const folder = mkdtempSync(join(tmpdir(), 'wl-script-'));
symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
afterAll(() => rmSync(folder, { recursive: true }));

const awkward = [
  "'",
  '"',
  '`',
  '\\',
  '${',
  '}',
  '*/',
  '//',
  '\n',
  '\r',
  '\u2028',
  '\u2029',
  '\ud800',
  '$&',
  '>>',
  '.*',
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...awkward, ';globalThis.escaped=1;', '${globalThis.escaped=1}'), fc.string()), {
    maxLength: 6,
  })
  .map((parts) => `a${parts.join('')}z`);
const awkwardNames = ['page', 'class', 'help', '__proto__', 'constructor', 'values', 'item', 'h'];

/** A last step after which nothing is waited for. */
const open: Partial<Step> = { action: { type: 'tab', operation: 'open' } };

function lessonOf(parameters: Partial<Parameter>[], steps: Partial<Step>[], description = 'Do it'): Lesson {
  return {
    description,
    wordings: [[description]],
    parameters: parameters.map((each) => ({
      name: 'value',
      label: description,
      secret: false,
      required: true,
      ...each,
    })),
    steps: steps.map((step, index) => ({ id: String(index), effects: [], summary: '', ...step })) as Lesson['steps'],
  };
}

function typing(template: NonNullable<Step['slots']>[number]['template'], name = 'Field'): Partial<Step> {
  const target = { tag: 'input', role: 'textbox', name, attributes: {} };
  return { action: { type: 'type', target, value: 'taught' }, slots: [{ path: 'action.value', template }] };
}

/** Runs the script's function on a page that only notes what it is asked. */
async function callsOf(lesson: Lesson, values: object) {
  const script = playwrightScript(lesson, 'script.mjs', helpers);
  const body = script.replace(/^import .*$|^export |^if \(isCommand.*|import\.meta\./gm, '');
  const calls: [string, ...any[]][] = [];
  const page: any = new Proxy(
    {},
    {
      get(_, method: string) {
        if (method === 'keyboard') return page;
        return method === 'then' ? undefined : (...inputs: any[]) => (calls.push([method, ...inputs]), page);
      },
    },
  );
  await new Function(`'use strict';${body};return run`)()(page, values);
  return (method: string) => calls.filter(([called]) => called === method).map(([, ...inputs]) => inputs);
}

test('any text stays text, and any name is a parameter', async () => {
  const property = fc.asyncProperty(
    text,
    text,
    text,
    fc.constantFrom(...awkwardNames),
    async (words, caption, value, name) => {
      const lesson = lessonOf(
        [{ name, example: words }],
        [
          { action: { type: 'navigate', url: `https://example.com/${words}` } },
          typing([words, { parameter: name }, words], caption),
          { action: { type: 'press', key: words } },
          {
            action: {
              type: 'click',
              target: { tag: words, attributes: { name: caption }, frames: [{ url: '', name: words }] },
            },
          },
          open,
        ],
        words,
      );
      await expect(callsOf(lesson, {})).rejects.toThrow(`Give a value for ${name}.`);
      const calls = await callsOf(lesson, { [name]: value });
      expect(calls('goto')).toEqual([[`https://example.com/${words}`]]);
      expect(calls('fill')).toEqual([[words + value + words]]);
      expect(calls('press')).toEqual([[words]]);
      const [[, { name: pattern }]] = calls('getByRole') as any;
      expect([caption, `${caption}a`, `a${caption}`].map((each) => pattern.test(each))).toEqual([true, false, false]);
      expect(globalThis).not.toHaveProperty('escaped');
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

test('a script spells values as a run does', async () => {
  const formats = ['dd/MM/yyyy', 'M/d/yy', "EEEE, do 'of' MMMM", "EEE d MMM ''yy", 'yyyy年M月d日'];
  const encodings = ['url', 'form', 'slug', 'underscores', 'ungrouped', 'clock'] as const;
  const templates = [
    ...formats.map((format) => [{ parameter: 'day', format }]),
    ...encodings.map((encoding) => [{ parameter: 'value', encoding }]),
  ];
  const lesson = lessonOf([{ name: 'day', kind: 'date' }, {}], [...templates.map((each) => typing(each)), open]);
  const day = fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
  const written = ['2:30 pm', '12 am', '9:05', '2.30 p.m.', '9h05', 'noon', '14 pm', '3', '1,200.50', 'Café & Co'];
  const property = fc.asyncProperty(day, fc.lorem(), async (date, given) => {
    const values: Record<string, string> = { day: date.toISOString().slice(0, 10), value: given };
    const typed = (await callsOf(lesson, values))('fill').flat();
    expect(typed).toEqual(templates.map((template) => fillTemplate(template, (name) => values[name]!)));
  });
  await fc.assert(property, { seed: 6, numRuns: 40, examples: written.map((each) => [new Date(0), each]) });
});

test('a list is played in rounds, and joined elsewhere', async () => {
  const rounds = [
    { ...typing(['first']), each: 'tags', round: 'first' as const },
    { ...typing(['later']), each: 'tags', round: 'later' as const },
    { ...typing([{ parameter: 'tags' }]), each: 'tags' },
  ];
  const lesson = lessonOf(
    [{ name: 'tags', kind: 'list', required: false, example: 'x, y' }],
    [...rounds, typing([{ parameter: 'tags', separator: '; ' }]), open],
  );
  expect((await callsOf(lesson, { tags: ['a', 'b'] }))('fill').flat()).toEqual(['first', 'a', 'later', 'b', 'a; b']);
  expect((await callsOf(lesson, {}))('fill').at(-1)).toEqual(['x; y']);
});

test('a step that cannot be written is named in the header, and fails', async () => {
  const lesson = lessonOf([], [{ action: { type: 'read', name: 'total', kind: 'value', output: true } }]);
  const script = playwrightScript(lesson, 'script.mjs', helpers);
  expect(script).toMatch(/^\/\/ - Step 1 reads something/m);
  expect(script).not.toContain('function drag');
  await expect(callsOf(lesson, {})).rejects.toThrow('Step 1 reads something');
});

test('the command explains itself, and refuses wrong arguments before it starts a browser', () => {
  const parameters = [...awkwardNames.map((name) => ({ name })), { name: 'day', kind: 'date' as const }];
  const file = join(folder, 'script.mjs');
  writeFileSync(file, playwrightScript(lessonOf(parameters, [open], 'Say \u001b[2J`hi`'), 'script.mjs', helpers));
  const run = (...flags: string[]) => spawnSync(process.execPath, [file, ...flags], { encoding: 'utf8' });
  const help = run('--help');
  expect(help).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Say {2}\[2J`hi`\n[^]*--value-help TEXT/) });
  const flags = [...help.stdout.matchAll(/^ {2}(--\S+) TEXT/gm)].flatMap(([, flag]) => [flag!, 'x']);
  expect(run(...flags, '--day', '2027-02-30')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('day must be a date such as 2027-03-14'),
  });
}, 60_000);

test.each([
  ['René', 'Booked René.', true],
  ['Ren', 'Booked René', false],
  ['José', 'Booked Josée', false],
  ['Иван', 'Иванов', false],
  ['Ann', '已保存Ann了', true],
  ['(1-2) a/b', 'See (1-2)  A/B', true],
])('a check for “%s” on “%s” takes whole words', async (sought, shown, holds) => {
  const { phrase } = await import(new URL('playwright/effects.js', assets).href);
  expect(phrase(sought).test(shown)).toBe(holds);
});
