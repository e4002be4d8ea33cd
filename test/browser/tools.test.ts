import { setTimeout as sleep } from 'node:timers/promises';
import type { Observation } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { pod, sharePod, show, site } from './shared-pod.ts';

sharePod();

const snapshot = async () => (await pod.observe()).snapshot;

test('both kinds of snapshot are tidied, and a folded part can be read', async () => {
  await show(`<a href="#">&#xf02b; Add</a><div aria-hidden="true">${'<button>Ω</button>'.repeat(40)}</div>`);
  for (const text of [(await pod.tool('snapshot')).text, await snapshot()]) {
    expect(text).toMatch(/link "Add" \[ref=\w+\]\n.*40 lines left out/);
  }
  const target = /\[aria-hidden\] \[ref=(\w+)\]/.exec(await snapshot())![1];
  expect((await pod.tool('snapshot', { target })).text?.match(/Ω/g)).toHaveLength(40);
});

test.each([
  ['type', { target: 'input', text: 'new' }],
  ['type', { target: 'input', text: 'new', slowly: true }],
  ['fill_form', { fields: [{ target: 'input', name: 'Text', type: 'textbox', value: 'new' }] }],
])('%s %j replaces the text, and the look shows the late answer to a key', async (name, given) => {
  await show(`<input value="old" onkeyup="setTimeout(() => (echo.textContent = 'Got ' + this.value + '.'), 150)">
    <p id="echo"></p>`);
  await pod.tool(name, given);
  expect(await snapshot()).toContain('Got new.');
});

test("a text area's line breaks and indents are in the snapshot", async () => {
  const texts = ['Title\n  * one\n  * two', '- key: "a\\b"\n\n# note'];
  await show(`<textarea>${texts[0]}</textarea><textarea aria-label="Notes" placeholder="Write">${texts[1]}</textarea>`);
  for (const shown of [(await pod.tool('snapshot')).text, await snapshot()]) {
    for (const text of texts) expect(shown).toContain(JSON.stringify(text));
  }
});

test('a form that fails after its first field says that it acted', async () => {
  await show('<input>');
  const fields = ['input', 'e999'].map((target) => ({ target, name: 'Text', type: 'textbox', value: 'a' }));
  expect(await pod.tool('fill_form', { fields })).toMatchObject({ acted: true, failure: { code: 'stale_reference' } });
});

test('the look comes after a transition, beside a spinner that never ends', async () => {
  await show(`<style>@keyframes spin { to { rotate: 1turn } }</style><p style="animation: spin 1s infinite">Busy</p>
    <button style="transition: opacity 0.7s" onclick="this.style.opacity = 0" ontransitionend="this.remove()">Close</button>`);
  expect((await pod.tool('click', { target: 'button' })).failure).toBeUndefined();
  expect(await snapshot()).not.toContain('Close');
  expect((await pod.tool('wait_for', { textGone: 'Close' })).text).toBe('"Close" has gone.');
});

test.each([
  ['only marks its button at first', "this.className = 'pressed'; setTimeout(answer, 40)"],
  [
    'says that it is busy, and asks the site',
    "told.append('Busy'); fetch(location.href).then((page) => page.text()).then(answer)",
  ],
])('the look waits for a click that %s', async (_, code) => {
  await show(`<button onclick='${code.replaceAll("'", '"')}'>Go</button><p id="told"></p>
    <script>const answer = () => (told.textContent = 'Answered')</script>`);
  await pod.tool('click', { target: 'button' });
  const { snapshot: shown, screenshot } = await pod.json<Observation>('GET', '/observation?screenshot=false');
  expect({ shown, screenshot }).toEqual({ shown: expect.stringContaining('Answered') });
});

test('the look waits for the read that follows a write whose answer is left unread', async () => {
  site.route('/write', () => sleep(200, 'Written'));
  site.route('/read', () => sleep(300, 'Answered'));
  await show(`<button onclick="save()">Go</button><p id="told"></p><script>
    const read = () => fetch('/read').then((answer) => answer.text()).then(() => (told.textContent = 'Answered'));
    const save = () => fetch('/write', { method: 'POST' }).then(() => setTimeout(read, 20));
  </script>`);
  await pod.tool('click', { target: 'button' });
  expect(await snapshot()).toContain('Answered');
});

test('Enter after slow typing comes once the suggestions have', async () => {
  site.route('/suggest', () => sleep(500, 'Oslo'));
  const { evaluate } = await show(`<input><script>
    let suggested = 'nothing';
    const field = document.querySelector('input');
    field.oninput = () => field.value === 'Os' && fetch('/suggest').then((each) => each.text()).then(() => (suggested = 'Oslo'));
    field.addEventListener('keydown', ({ key }) => key === 'Enter' && (document.title = suggested));
  </script>`);
  await pod.tool('type', { target: 'input', text: 'Os', slowly: true, submit: true });
  expect(await evaluate('document.title')).toBe('Oslo');
});

test('no description speaks of selectors or permission', async () => {
  expect(JSON.stringify(await pod.json('GET', '/tools'))).not.toMatch(/selector|permission/);
});
