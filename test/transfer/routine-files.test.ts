import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { startInstallation } from '../accounts/installation.ts';
import type { Api } from '../support/product.ts';
import { recordingOf } from './supplier-site.ts';

const folder = mkdtempSync(join(tmpdir(), 'wl-transfer-'));
const site = await startInstallation(await openSqliteStore(join(folder, 'store.sqlite')));
afterAll(() => site.stop().then(() => rmSync(folder, { recursive: true })));
const [ann, bob] = [await site.addUser('ann'), await site.addUser('bob')];

const sample = () => JSON.parse(readFileSync(new URL('../formats/routine-1.json', import.meta.url), 'utf8'));
const importAs = (api: Api, file: unknown, query = '') => api.call('POST', `/routines/import${query}`, file);
const exported = async (api: Api, id: string, format: string) =>
  (await api.fetch('GET', `/routines/${id}/export?format=${format}`)).text();
const withoutLabels = ({ steps, ...file }: any) => ({
  ...file,
  steps: steps.map(({ id, summary, ...step }: any) => step),
});

test('a version 1 file comes back whole, as a private routine, and both ways are audited', async () => {
  const routine = await importAs(ann.api, { ...sample(), ownerId: bob.id, visibility: 'team' });
  expect(routine).toMatchObject({ ownerId: ann.id, visibility: 'private', revision: { reason: 'imported' } });
  expect(routine.warnings).toEqual([expect.stringContaining('“Password” on https://suppliers.example.com')]);
  const response = await ann.api.fetch('GET', `/routines/${routine.id}/export`);
  expect(response.headers.get('content-disposition')).toBe('attachment; filename="file-for.json"');
  expect(withoutLabels(await response.json())).toEqual(withoutLabels(sample()));
  const { items } = await site.admin.call('GET', `/admin/audit?subject=${routine.id}`);
  expect(items.map(({ action }: any) => action).sort()).toEqual(['routine.created', 'routine.exported']);
});

test('a teammate’s export has no pictures, and nobody’s has a file id or a value that is now a secret', async () => {
  const { format, formatVersion, tags, ...lesson } = sample();
  lesson.parameters.pop();
  lesson.wordings = [['File it for ', { parameter: 'suppliers' }]];
  lesson.steps[3] = { ...lesson.steps[3], slots: undefined };
  lesson.steps[3].action.files[0].id = 'id-of-her-file';
  lesson.steps[4].action.value = 'Filed with Tr0ub4dor&3';
  const { id } = await site.services.library.add(ann.id, lesson, [], new Map([['step-1', lesson.steps[0].picture]]));
  await ann.api.call('POST', '/secrets', { name: 'key', origin: 'https://example.com', value: 'Tr0ub4dor&3' });
  for (const each of ['json', 'playwright']) {
    expect(await exported(ann.api, id, each)).not.toMatch(new RegExp(`Tr0ub4dor|id-of-her-file|${ann.id}`));
  }
  await ann.api.call('PATCH', `/routines/${id}`, { visibility: 'team' });
  const shared = await exported(bob.api, id, 'json');
  expect(shared).not.toMatch(new RegExp(`picture|${ann.email}`));
  const { parameters } = await importAs(bob.api, JSON.parse(shared));
  expect(parameters.at(-1)).toMatchObject({ name: 'contract', kind: 'file', required: true });
});

test('a file may be larger than other requests, and a repeated one makes one routine', async () => {
  const file = sample();
  file.steps[1].picture = `/9j/${'A'.repeat(2_000_000)}`;
  const send = () =>
    fetch(`${site.url}/api/v1/routines/import`, {
      method: 'POST',
      headers: { ...ann.api.headers, 'content-type': 'application/json', 'idempotency-key': 'once' },
      body: JSON.stringify(file),
    }).then((response) => response.json() as any);
  const first = await send();
  expect(first.steps[1].frameId).toBeDefined();
  expect((await send()).id).toBe(first.id);
});

const damages: [string, (file: any) => unknown, RegExp][] = [
  ['a newer format', (file) => (file.formatVersion = 2), /formatVersion 2.*Upgrade/],
  ['a foreign file', (file) => (file.format = 'other'), /neither a routine/],
  ['an unknown action', (file) => (file.steps[0].action.type = 'run'), /damaged\. steps\.0\.action/],
  ['deep nesting', (file) => (file.more = JSON.parse('['.repeat(100) + ']'.repeat(100))), /nested more than/],
  ['too many steps', (file) => (file.steps = Array(1500).fill({})), /1500 steps/],
  ['a false picture', (file) => (file.steps[0].picture = btoa('<svg/>')), /not a JPEG/],
  ['a script as an address', (file) => (file.steps[0].action.url = 'javascript:1'), /Step 1 opens an address/],
  ['a slot with no parameter', (file) => (file.steps[3].slots[0].template[0].parameter = 'x'), /Step 4 uses “x”/],
  ['a slot with no place', (file) => (file.steps[3].slots[0].path = 'action.target.__proto__.x'), /where none can be/],
  ['a slot on the kind of action', (file) => (file.steps[3].slots[0].path = 'action.type'), /where none can be/],
  ['a bad date format', (file) => (file.steps[2].slots[0].template[0].format = 'jj'), /date format/],
  ['rounds of what is no list', (file) => (file.steps[2].each = 'contract'), /no list/],
  ['two parameters of one name', (file) => file.parameters.push(file.parameters[1]), /two parameters/],
  ['an output that nothing gives', (file) => (file.outputs[0].name = 'total'), /output “total”/],
  ['a secret by its bare name', (file) => delete file.steps[1].slots, /not one of its secret parameters/],
  ['a secret for any origin', (file) => delete file.steps[1].action.secret.origin, /one origin/],
  [
    'a secret for an unstated origin',
    (file) => (file.steps[1].action.secret.origin = 'https://x.example'),
    /one origin/,
  ],
  [
    'a slot on a secret’s origin',
    (file) => file.steps[1].slots.push({ path: 'action.secret.origin', template: ['https://x.example'] }),
    /where none can be/,
  ],
  [
    'a secret in an address',
    (file) => (file.steps[0].slots = [{ path: 'action.url', template: [{ parameter: 'password' }] }]),
    /Step 1 uses “password”/,
  ],
];

test.each(damages)('%s is refused, and nothing is stored', async (_name, damage, detail) => {
  const [file, before] = [sample(), await site.services.library.list(bob.id)];
  damage(file);
  const response = await bob.api.fetch('POST', '/routines/import', file);
  expect([400, 413]).toContain(response.status);
  expect(((await response.json()) as any).detail).toMatch(detail);
  expect(await site.services.library.list(bob.id)).toEqual(before);
});

test('a Chrome recording becomes one step for each intent, with parameters, and without its password', async () => {
  const recording = recordingOf('https://suppliers.example.com', 'Xyzzy-plugh-42');
  const routine = await importAs(
    ann.api,
    recording,
    `?description=${encodeURIComponent('Add Acme for the buyer Bob with Xyzzy-plugh-42')}`,
  );
  expect(routine.steps.map(({ summary }: any) => summary)).toMatchInlineSnapshot(`
    [
      "Open https://suppliers.example.com/",
      "Type “carla” into User",
      "Press Tab",
      "Type a secret into Password",
      "Press Enter",
      "Type “GB-100” into Account",
      "Click “Link”",
      "Type “Fragile” into Note",
      "Click “Terms”",
      "Click “I agree”",
      "Switch tabs",
      "Click the “Bob” link",
      "Hover over “Keep as a draft”",
      "Double-click “Keep as a draft”",
      "Type “Acme” into Supplier",
      "Type “1” into Country",
      "Click “Active”",
      "Type “R-77” into the field",
      "Click “Save”",
      "Check that the page shows “Your changes were saved.”",
    ]
  `);
  expect(routine.parameters.map(({ name, example, origin }: any) => `${name} ${example ?? origin}`))
    .toMatchInlineSnapshot(`
    [
      "user carla",
      "password https://suppliers.example.com",
      "account GB-100",
      "note Fragile",
      "buyer Bob",
      "supplier Acme",
      "country 1",
      "value R-77",
    ]
  `);
  expect(routine.warnings).toMatchInlineSnapshot(`
    [
      "It types the secret “Password” on https://suppliers.example.com. No value was kept: a run uses your saved secret for that site, or asks.",
      "Step 35 of the recording sets a field to “on”, which was taken for a tick. If it types or chooses that word, teach the step again.",
      "Step 21 of the recording was taken to be in another tab. Chrome notes a frame from another site in the same way, and a run stops at that.",
      "Left out step 1 of the recording (setViewport): the browser keeps its own window size.",
      "Left out step 2 of the recording (navigate): a browser’s own pages cannot be opened.",
      "Left out step 26 of the recording (scroll): a run scrolls to each element by itself.",
      "Left out step 40 of the recording (waitForExpression): a routine runs no script; add a check in its place.",
      "In step 37 of the recording, an element is known only by its place in the page. If the page or its list changes, a run takes whatever stands there.",
      "A recording holds no dialogs, and does not say how the site confirms its work. Add a check at the end, so that a run notices a refusal.",
    ]
  `);
  expect(routine.description).toBe('Add Acme for the buyer Bob with {password}');
  expect(JSON.stringify(await site.store.routines.get(routine.id))).not.toContain('plugh');
});

test('a shortcut before typing stays, and so does the choice of an option called “on”', async () => {
  const withCommand = (key: string) => [
    ...['Meta', key].map((each) => ({ type: 'keyDown', key: each })),
    { type: 'keyUp', key: 'Meta' },
  ];
  const steps = [
    { type: 'navigate', url: 'https://example.com/' },
    ...[...withCommand('k'), ...withCommand('a')],
    { type: 'change', value: 'Alerts', selectors: ['aria/Search'] },
    { type: 'change', value: 'on', selectors: ['aria/Email', 'form > select'] },
  ];
  const routine = await importAs(ann.api, { title: 'Switch it', steps });
  expect(routine.steps.slice(1).map(({ summary }: any) => summary)).toEqual([
    'Press Control+k',
    'Type “Alerts” into Search',
    'Type “on” into Email',
  ]);
});

test('a file may have a byte-order mark, and one that is not UTF-8 is refused as that', async () => {
  const text = JSON.stringify({ ...sample(), tags: ['Müller'] });
  const headers = { ...ann.api.headers, 'content-type': 'application/json' };
  const send = async (body: Buffer<ArrayBuffer>) =>
    (await fetch(`${site.url}/api/v1/routines/import`, { method: 'POST', headers, body })).json();
  expect(await send(Buffer.from(`\ufeff${text}`))).toMatchObject({ tags: ['Müller'] });
  for (const body of [Buffer.from(text, 'latin1'), Buffer.from(`\ufeff${text}`, 'utf16le')])
    expect(await send(body)).toMatchObject({ status: 400, detail: expect.stringContaining('not UTF-8') });
});

test.each([
  [[{ type: 'click', selectors: ['#go'] }], /must begin by opening/],
  [[{ type: 'navigate', url: 'https://example.com/' }, { type: 'customStep' }], /Step 2 .* “customStep”/],
  [[{ type: 'navigate', url: 'https://example.com/' }, { type: 'click' }], /which element/],
  [[{ type: 'click', selectors: 7 }], /Chrome recording is damaged/],
])('a recording that cannot be played is refused: %j', async (steps, detail) => {
  await expect(importAs(ann.api, { title: 'Look', steps })).rejects.toThrow(detail);
});
