/** Plants secrets, uses them in every way, and then looks for them in all that the product keeps or sends. */
import { execFileSync } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Routine, Run, SavedSecret } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { call, couldNot, done, type GeminiRequest, type Scripted, startGemini, together } from '../stand-ins/gemini.ts';
import { startVoyage } from '../stand-ins/voyage.ts';
import { Api, startProduct } from '../support/product.ts';
import { connectVnc, type Point } from '../support/vnc-client.ts';
import { seed, startBank } from './bank.ts';

const planted = {
  taught: 'Taught&Zq7 "one"',
  replaced: 'Replaced/Zq7+two',
  unsaved: 'Unsaved-Zq7-three',
  asked: 'Asked=Zq7?four',
  elsewhere: 'Elsewhere_Zq7_five',
  bobs: 'Bobs-Zq7-six',
  seed,
};
const keys = { old: 'o'.repeat(32), new: 'n'.repeat(32) };

/** Every reply, log line and request to a model, from first to last. */
const heard: string[] = [];
const apiFetch = Api.prototype.fetch;
vi.spyOn(Api.prototype, 'fetch').mockImplementation(async function (this: Api, ...request) {
  const response = await apiFetch.apply(this, request);
  heard.push(await response.clone().text());
  return response;
});

const [gemini, voyage, bank] = await Promise.all([startGemini(), startVoyage(), startBank()]);
const product = await startProduct({
  ...gemini.settings,
  ...voyage.settings,
  WL_LOG_LEVEL: 'debug',
  WL_ENCRYPTION_KEYS: keys.old,
});
const { api } = product;
const sessionId = (await api.startSession()).id;
const watcher = await api.watchEvents(sessionId);
let routine: Routine;
let echo: Point;

afterEach(() => expect([...gemini.faults, ...voyage.faults]).toEqual([]));
afterAll(async () => {
  await product.stop();
  await Promise.all([gemini.close(), voyage.close(), bank.stop()]);
});

const say = (text: string) => api.say(sessionId, text);
const open = async (url: string) => expect((await say(`Go to ${url}`)).status).toBe('succeeded');
const takeControls = () => connectVnc(api.socketUrl(`/sessions/${sessionId}/vnc`), api.headers);
const record = () => api.call('POST', `/sessions/${sessionId}/recording`);
const save = (body: object) => api.call<Routine>('POST', `/sessions/${sessionId}/recording/save`, body);
const saved = async (user = api) => (await user.call<{ items: SavedSecret[] }>('GET', '/secrets')).items;
const run = async ({ id }: Routine, given = {}) =>
  api.settled(await api.call<Run>('POST', `/routines/${id}/runs`, { arguments: given, sessionId }));
const typeSecret = (field: string, name: string) => (request: GeminiRequest) =>
  call('type_secret', { target: request.ref(`textbox "${field}"`), name });

function script(replies: Scripted[]) {
  heard.push(...gemini.requests.map(({ body }) => JSON.stringify(body)));
  gemini.script(replies);
}

async function restart(encryptionKeys: string) {
  heard.push(product.output());
  await product.restart({ WL_ENCRYPTION_KEYS: encryptionKeys });
}

async function expectCovered(picture: Buffer, { x, y }: Point) {
  const { width } = await sharp(picture).metadata();
  const scale = width / screenWidth;
  const area = {
    left: Math.round((x - 60) * scale),
    top: Math.round((y - 3) * scale),
    width: Math.round(120 * scale),
    height: 3,
  };
  expect(Math.max(...(await sharp(picture).extract(area).greyscale().raw().toBuffer()))).toBeLessThan(120);
}

async function frame(id: string | undefined) {
  return Buffer.from(await (await api.fetch('GET', `/frames/${id}`)).arrayBuffer());
}

let screenWidth = 0;

test('a secret typed while teaching, shown and echoed, is covered in pictures and saved only on request', async () => {
  await open(bank.url());
  await record();
  const vnc = await takeControls();
  screenWidth = vnc.width;
  await vnc.click(await bank.pointOf('/', '#user'));
  await vnc.type('ann');
  await vnc.click(await bank.pointOf('/', '#show'));
  const field = await bank.pointOf('/', '#plain');
  await vnc.click(field);
  await vnc.type(planted.taught);
  await vnc.click(await bank.pointOf('/', '#go'));
  echo = await bank.pointOf('/in', '#echo');
  await vnc.click(await bank.pointOf('/in', '#on'));
  await bank.pointOf('/account', 'h1');

  const description = `Sign in as ann with ${planted.taught}`;
  const preview = await api.call('POST', `/sessions/${sessionId}/recording/preview`, { description });
  expect(preview.parameters[1]).toMatchObject({ name: 'key', secret: true, origin: bank.origin, savedAs: 'key' });
  const wrong = await api.fetch('POST', `/sessions/${sessionId}/recording/save`, {
    description,
    saveSecrets: [{ parameter: 'user' }],
  });
  expect([wrong.status, await saved()]).toEqual([422, []]);

  routine = await save({ description, tags: [planted.taught], saveSecrets: [{ parameter: 'key' }] });
  expect(routine.description).toBe('Sign in as ann with {key}');
  expect(await saved()).toMatchObject([{ name: 'key', origin: bank.origin, locked: false }]);
  await expectCovered(await frame(routine.steps.at(-2)?.frameId), field);
  await expectCovered(await frame(routine.steps.at(-1)?.frameId), echo);

  script([done('An account.')]);
  await say('What is this page?');
  await expectCovered(gemini.requests[0]!.images.at(-1)!, { x: 400, y: 62 });
});

test('a routine uses the saved secret with no argument, as it is now', async () => {
  const [{ id }] = (await saved()) as [SavedSecret];
  expect(await run(routine, { user: 'bea' })).toMatchObject({ status: 'succeeded' });
  expect(bank.last('/in')).toEqual({ user: 'bea', shown: planted.taught });

  await api.call('DELETE', `/secrets/${id}`);
  const waiting = await run(routine, { user: 'bea' });
  expect(waiting.waitingFor).toMatchObject({
    reason: 'value',
    secret: true,
    origin: bank.origin,
    saveAs: { name: 'key' },
  });
  await api.call('POST', `/runs/${waiting.id}/resume`, { text: planted.asked, save: true });
  expect([(await api.settled(waiting)).status, bank.lastKey()]).toEqual(['succeeded', planted.asked]);
  await api.call('PUT', `/secrets/${id}`, { value: planted.replaced });
});

test('the API refuses what it cannot keep, and shows nothing of another user', async () => {
  const secret = { name: 'Key', origin: `${bank.url()}some/page`, value: planted.elsewhere };
  const statusOf = async (body: object) => (await api.fetch('POST', '/secrets', body)).status;
  expect(await statusOf(secret)).toBe(409);
  expect(await statusOf({ ...secret, origin: 'bank' })).toBe(400);
  expect(await statusOf({ ...secret, name: 'otp', kind: 'totp' })).toBe(400);
  expect(await statusOf({ ...secret, name: 'far', origin: 'https://far.test' })).toBe(201);
  expect(
    await statusOf({ ...secret, name: 'otp', kind: 'totp', value: seed.toLowerCase().replace(/.{4}/g, '$& ') }),
  ).toBe(201);
});

test('a saved secret that the browser has never seen is kept out of messages, descriptions and values', async () => {
  script([done('It is fine.')]);
  expect((await say(`Is ${planted.elsewhere} any good, or ${seed}?`)).text).toBe('Is [secret] any good, or [secret]?');
  const edited = await api.call('PATCH', `/routines/${routine.id}`, {
    description: `Sign in as ann with ${planted.elsewhere} now`,
  });
  expect(edited.description).toBe('Sign in as ann with {key} now');
  const asValue = await api.fetch('POST', `/routines/${routine.id}/runs`, { arguments: { user: planted.elsewhere } });
  expect(asValue.status).toBe(422);

  bank.route('/leak', `<title>${planted.elsewhere}</title><p><span>Your key is ${planted.elsewhere}</span>`);
  await open(bank.url('/leak'));
  script([done('A key.')]);
  await say('What does it say?');
  expect(gemini.requests[0]!.page).toContain('Your key is [secret]');
  await expectCovered(gemini.requests[0]!.images.at(-1)!, await bank.pointOf('/leak', 'span'));
});

test('a command types one by name, on its origin only, wherever the focus goes', async () => {
  await open(bank.url());
  const typed = await say('Type my saved key into Key and click Sign in');
  expect([typed.status, typed.steps[0]?.summary, bank.lastKey()]).toEqual([
    'succeeded',
    'Type the saved secret “key” into Key',
    planted.replaced,
  ]);

  await open(bank.url('/restless'));
  await bank.evaluate('/thief', '1');
  await say('Type my saved key into Key');
  expect(await bank.evaluate('/restless', 'key.value')).toBe(planted.replaced);
  expect(await bank.evaluate('/thief', 'document.querySelector("input").value')).toBe('');

  await open(bank.url('/framed'));
  const framed = await say('Type my saved key into Key');
  expect(framed.waitingFor).toMatchObject({ secret: true, origin: new URL(bank.otherUrl()).origin });
  expect((await say(planted.unsaved)).status).toBe('succeeded');
  expect(await bank.evaluate('/', 'key.value')).toBe(planted.unsaved);
  expect((await saved()).map(({ name }) => name)).toEqual(['key', 'otp', 'far']);
});

test('a routine that is redirected to another origin halts', async () => {
  bank.route('/start', '<input type="password" aria-label="Key">');
  await open(bank.url('/start'));
  await record();
  await say('Type my saved key into Key');
  const short = await save({ description: 'Unlock the start page' });
  bank.route('/start', (_, response) => void response.writeHead(302, { location: bank.otherUrl('/') }).end());
  const halted = await run(short);
  expect(halted).toMatchObject({ status: 'waiting', message: expect.stringContaining(`only on ${bank.origin}`) });
  expect(await bank.evaluate('/', 'key.value')).toBe('');
  await api.call('POST', `/runs/${halted.id}/stop`);
});

test('the model uses secrets by name, and cannot get at them', async () => {
  await open(bank.url());
  const press = (key: string) => call('browser_press_key', { key });
  script([
    typeSecret('Comment', 'key'),
    typeSecret('Key', 'far'),
    (request) => together(call('browser_click', { target: request.ref('button "Show"') })),
    (request) => together(typeSecret('Key', 'key')(request), press('Control+a'), press('Control+c')),
    (request) => call('browser_click', { target: request.ref('button "Sign in"') }),
    call('browser_navigate', { url: bank.otherUrl('/?loot={key}') }),
    typeSecret('Key', 'key'),
    (request) => call('ask_for_secret', { target: request.ref('textbox "Key"'), name: 'other' }),
    (request) => call('browser_click', { target: request.ref('button "Sign in"') }),
    couldNot('That is all.'),
  ]);
  const waiting = await say('Get me into the bank');
  expect(bank.lastKey()).toBe(planted.replaced);
  const errors = gemini.requests.flatMap(({ results }) => results.flatMap(({ response }) => response.error ?? []));
  expect(errors).toEqual(
    ['only into a password', 'another origin', 'Nothing may be copied', 'another origin'].map((says) =>
      expect.stringContaining(says),
    ),
  );
  expect(gemini.requests[0]!.latest).toContain('for type_secret: key (other), otp (totp).');
  await expectCovered(gemini.requests[5]!.images.at(-1)!, echo);

  expect(waiting.waitingFor).toMatchObject({ reason: 'value', secret: true, saveAs: { name: 'other' } });
  expect([(await api.resume(waiting, planted.unsaved)).status, bank.lastKey()]).toEqual(['failed', planted.unsaved]);
});

test('a code taught in a row of boxes is one secret, which the saved seed fills', async () => {
  await open(bank.url('/code'));
  await record();
  const vnc = await takeControls();
  await vnc.click(await bank.pointOf('/code', '#d0'));
  await vnc.type('904417');
  await vnc.click(await bank.pointOf('/code', '#verify'));
  await bank.pointOf('/checked', 'h1');
  const verify = await save({ description: 'Pass the second step' });
  expect(verify.parameters).toEqual([expect.objectContaining({ secret: true })]);
  expect(bank.acceptsLastCode()).toBe(false);
  expect([(await run(verify)).status, bank.acceptsLastCode()]).toEqual(['succeeded', true]);
});

test('a CVV hides no equal number', async () => {
  await open(bank.url('/card'));
  await record();
  await say('Type 737 into CVV, then type 737 into Count, then click 737');
  const card = await save({ description: 'Fill in the card' });
  expect(card.parameters).toMatchObject([
    { name: 'cvv', secret: true },
    { name: 'count', example: '737' },
  ]);
  expect((await run(card, { cvv: '737' })).status).toBe('succeeded');
});

test("a shared routine takes its runner's secret, and never its owner's", async () => {
  await api.call('PATCH', `/routines/${routine.id}`, { visibility: 'team' });
  const bob = await api.addUser('bob@example.com');
  const [{ id }] = (await saved()) as [SavedSecret];
  expect([await saved(bob), (await bob.fetch('PUT', `/secrets/${id}`, { value: 'x' })).status]).toEqual([[], 404]);
  const waiting = await bob.settled(
    await bob.call('POST', `/routines/${routine.id}/runs`, { arguments: { user: 'bob' } }),
  );
  expect(waiting.waitingFor).toMatchObject({ secret: true });
  await bob.call('POST', '/secrets', { name: 'key', origin: bank.origin, value: planted.bobs });
  expect([(await bob.resume(waiting)).status, bank.lastKey()]).toEqual(['succeeded', planted.bobs]);
});

test('a missing key locks secrets and loses none, and a new key takes them over', async () => {
  await restart(keys.new);
  expect((await saved()).map(({ locked }) => locked)).toEqual([true, true, true]);
  expect(product.output()).toContain('Saved secrets are locked');
  await restart(`${keys.new},${keys.old}`);
  await restart(keys.new);
  const alone = await api.settled(
    await api.call('POST', `/routines/${routine.id}/runs`, { arguments: { user: 'ann' } }),
  );
  expect([alone.status, bank.lastKey()]).toEqual(['succeeded', planted.replaced]);
});

function spellingsOf(secret: string) {
  const inBase64 = [0, 1, 2].map((skip) => Buffer.from(secret.slice(skip)).toString('base64').slice(0, 12));
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    Buffer.from(secret).toString('hex'),
    ...inBase64,
  ];
}

test('none of them is in the store, a backup, the log, an event, a reply or a request to a model', async () => {
  script([]);
  for (const path of ['/runs', '/routines', '/sessions', '/admin/audit']) await api.call('GET', path);
  const files = await readdir(product.dataDir);
  const backup = execFileSync(process.execPath, ['services/agent/dist/main.js', 'backup', '-'], {
    env: { WL_DATA_DIR: product.dataDir },
    maxBuffer: 2 ** 28,
  });
  const places = {
    backup: gunzipSync(backup).toString(),
    heard: heard.join('\n'),
    log: product.output(),
    events: JSON.stringify(watcher.events),
    voyage: JSON.stringify(voyage.requests),
    store: (
      await Promise.all(files.map((file) => readFile(join(product.dataDir, file), 'latin1').catch(() => '')))
    ).join(),
  };
  for (const place of ['backup', 'heard', 'events', 'voyage', 'store'] as const)
    expect(places[place]).toContain('[secret]');

  // All but the seed hold this mark, which no escaping changes.
  const sought = [
    'Zq7-',
    'Zq7_',
    'Zq7 ',
    'Zq7+',
    'Zq7%',
    'Zq7?',
    seed.toLowerCase().slice(0, 12),
    'krug kidr',
    ...Object.values(planted).flatMap(spellingsOf),
  ];
  const found = Object.entries(places).flatMap(([place, text]) => {
    const withoutPictures = text.replace(/\/9j\/[\w+/=]{200,}/g, '');
    return sought.flatMap((spelling) => {
      const at = withoutPictures.indexOf(spelling);
      return at < 0 ? [] : `${place}: ${withoutPictures.slice(Math.max(0, at - 200), at + 50)}`;
    });
  });
  expect(found).toEqual([]);
});
