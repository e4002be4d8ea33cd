import { createPublicKey } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, expect, test } from 'vitest';
import { startPod } from '../support/pod.ts';
import { connectVnc, type VncClient } from '../support/vnc-client.ts';
import { pod, sharePod, show, site } from './shared-pod.ts';

const folder = mkdtempSync(join(tmpdir(), 'wl-lockdown-'));
const file = join(folder, 'notes.txt');
writeFileSync(file, 'Private notes');
// As on a desktop, where these start the person's own programs.
mkdirSync(join(folder, 'bin'));
for (const name of ['xdg-open', 'xdg-email']) {
  writeFileSync(join(folder, 'bin', name), `#!/bin/sh\ntouch '${folder}/${name}-ran'\n`, { mode: 0o755 });
}
sharePod({ PATH: `${folder}/bin:${process.env.PATH}` });
afterAll(() => rmSync(folder, { recursive: true }));

const f12 = 0xffc9;
const snapshot = async () => (await pod.observe()).snapshot;
const tabCount = async () => (await pod.observe()).tabs.length;

/** A page with the keyboard in its field, and the person at the controls. */
async function atAField(html = '') {
  const page = await show(`<input id="field">${html}`);
  const vnc = await pod.vnc();
  await vnc.click(await page.pointOf('#field'));
  await expect.poll(() => page.evaluate('document.hasFocus() && document.activeElement.id')).toBe('field');
  return { page, vnc };
}

/** Takes Chromium longer than opening a dialog would, and cannot be done while one is open. */
async function openAndCloseATab(vnc: VncClient) {
  await vnc.press('Control+t');
  await expect.poll(snapshot).toContain('New contact');
  await vnc.press('Control+w');
  await expect.poll(tabCount).toBe(1);
}

test.each([
  ['a file', () => `file://${file}`],
  ['a folder', () => `file://${folder}/`],
  ["a file's source", () => `view-source:file://${file}`],
  ["a page's source", () => `view-source:${site.url()}`],
  ['DevTools', () => 'devtools://devtools/bundled/inspector.html'],
  ...['settings/system', 'extensions', 'flags', 'downloads', 'net-export'].map(
    (name) => [`chrome://${name}`, () => `chrome://${name}`] as const,
  ),
])('%s opens for neither the agent nor the person', async (_, address) => {
  await show('Start');
  expect((await pod.tool('navigate', { url: address() })).failure?.code).toBe('invalid_action');
  const vnc = await pod.vnc();
  await vnc.press('Control+l');
  await vnc.type(`${address()}\n`);
  await expect.poll(snapshot).toContain('is blocked');
});

test('no key opens a dialog for files or printing, or a private window', async () => {
  const { page, vnc } = await atAField();
  for (const keys of ['Control+o', 'Control+s', 'Control+p', 'Control+Shift+P', 'Control+Shift+N'])
    await vnc.press(keys);
  await openAndCloseATab(vnc);
  await vnc.type(`${folder}/saved.html\n`);
  await expect.poll(() => page.evaluate('field.value')).toBe(`${folder}/saved.html`);
  expect(readdirSync(folder)).toEqual(['bin', 'notes.txt']);
});

test("a page's file field shows nothing, and it has no file pickers", async () => {
  const pickers = ['showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker'];
  const { page, vnc } = await atAField('<input type="file" id="upload">');
  expect(await page.evaluate(`${JSON.stringify(pickers)}.filter((name) => name in window)`)).toEqual([]);
  await vnc.click(await page.pointOf('#upload'));
  await openAndCloseATab(vnc);
  expect(await page.evaluate('upload.files.length')).toBe(0);
});

test.each([f12, 'Control+Shift+J', 'Control+u'])('the key %s gets only a refusal, which Enter closes', async (keys) => {
  const { page, vnc } = await atAField();
  const state = () => page.evaluate<unknown[]>('[document.hasFocus(), innerWidth, innerHeight]');
  const before = await state();
  await vnc.press(keys);
  await expect.poll(state).not.toEqual(before);
  await expect.poll(() => vnc.press('Enter').then(state)).toEqual(before);
  expect(await tabCount()).toBe(1);
});

test("links start none of the machine's programs, and a page's own kinds of address still work", async () => {
  const { page, vnc } = await atAField(`
    <a id="mail" href="mailto:ann@example.com">Mail</a> <a id="phone" href="tel:1">Phone</a> <a id="other" href="other:1">Other</a>
    <a id="script" href="javascript:void loaded.push('script')">Script</a>
    <script>loaded = []; onmessage = ({ data }) => loaded.push(data)</script>
    <iframe srcdoc="<script>top.postMessage('srcdoc', '*')</script>"></iframe>
    <iframe src="data:text/html,<script>top.postMessage('data', '*')</script>"></iframe>
    <iframe id="blob"></iframe>
    <script>blob.src = URL.createObjectURL(new Blob(["<script>top.postMessage('blob', '*')<" + "/script>"], { type: 'text/html' }))</script>`);
  for (const link of ['#mail', '#phone', '#script']) await vnc.click(await page.pointOf(link));
  await expect.poll(() => page.evaluate('loaded.toSorted()')).toEqual(['blob', 'data', 'script', 'srcdoc']);
  await vnc.click(await page.pointOf('#other'));
  await expect.poll(snapshot).toContain('is blocked');
  expect(readdirSync(folder)).toEqual(['bin', 'notes.txt']);
});

test("neither a browser's token nor its pages get anything from another browser", async ({ onTestFinished }) => {
  // All of a platform's browsers know the same key.
  const key = createPublicKey(pod.privateKey).export({ format: 'der', type: 'spki' });
  const other = await startPod({ WL_POD_PUBLIC_KEY: key.toString('base64') });
  onTestFinished(() => other.stop());
  const signed = (audience: string, expiry: string) =>
    new SignJWT()
      .setProtectedHeader({ alg: 'EdDSA' })
      .setAudience(audience)
      .setExpirationTime(expiry)
      .sign(pod.privateKey);
  const bearing = (token: string) => ({ headers: { authorization: `Bearer ${token}` } });
  const wrong = [
    await signed(pod.uid, '1m'),
    await signed(other.uid, '1m ago'),
    new UnsecuredJWT().setAudience(other.uid).setExpirationTime('1m').encode(),
    await new SignJWT().setProtectedHeader({ alg: 'HS256' }).setAudience(other.uid).setExpirationTime('1m').sign(key),
  ];
  for (const token of wrong) {
    expect((await fetch(`${other.url}/state`, bearing(token))).status).toBe(401);
    for (const path of ['/vnc', '/stream', '/events']) {
      await expect(connectVnc(other.url + path, bearing(token).headers)).rejects.toThrow('401');
    }
  }

  const page = await show('Page');
  const opens = `new Promise((answer) => Object.assign(new WebSocket('ws://127.0.0.1:${other.port}/vnc'), { onopen: () => answer(true), onerror: () => answer(false) }))`;
  expect(await page.evaluate(opens)).toBe(false);
  await pod.open(`${other.url}/observation`);
  expect(await snapshot()).toContain('unauthenticated');

  const state = await fetch(`${other.url}/state`, bearing(await signed(other.uid, '1m')));
  expect(await state.json()).toMatchObject({ controller: 'agent' });
});
