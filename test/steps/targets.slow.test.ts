import type { Target } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { summarizeStep } from '../../services/agent/src/routines/step-summary.ts';
import { readRecording, save, useClassroom } from './classroom.ts';

const room = useClassroom();

/** The target as a recording holds it, with no wait for a person's pointer. */
async function taught(page: string, selector: string) {
  await room.open(page);
  const { action } = await room.pod.tool('hover', { target: selector });
  return (action as { target: Target }).target;
}

/** Clicks the target on another page. A miss takes seconds, so each page has the right element and a tempting one. */
async function clickOn(page: string, target: Target) {
  await room.open(page);
  const step = { id: 'step', action: { type: 'click' as const, target }, effects: [] };
  expect((await room.pod.act({ kind: 'step', step })).failure).toBeUndefined();
  await expect.poll(() => room.saved()).toHaveLength(1);
  return room.saved()[0];
}

test('an unlabelled checkbox is found by its row and its column', async () => {
  const box = (is: string) => `<td><input type="checkbox" data-is="${is}" onclick="save(dataset.is)">`;
  const page = (names: string[], rights: string[]) => `${save}<table><tr><th>Name<th>${rights.join('<th>')}
    ${names.map((name) => `<tr><td>${name}${rights.map((right) => box(`${right} ${name}`)).join('')}`).join('')}</table>`;
  const target = await taught(page(['Ann', 'Bob'], ['Read', 'Write']), '[data-is="Write Bob"]');
  expect(await clickOn(page(['Bob', 'Ann'], ['Write', 'Read']), target)).toBe('Write Bob');
});

test("a name is sought in its own place, though a badge moves it and another's manager has its count", async () => {
  const item = (name: string, manager: string, badge = '') =>
    `<li>${badge}<span>${name}</span> <span>${manager}</span> <button id="${name}1" onclick="save('${name}')">Delete</button>`;
  const badge = '<span class="badge">New</span>';
  const target = await taught(`<ul>${item('Carol', 'Zed', badge)}${item('Ann', 'Max', badge)}</ul>`, '#Carol1');
  expect(await clickOn(`${save}<ul>${item('Bob', 'Carol')}${item('Carol', 'Zed')}</ul>`, target)).toBe('Carol');
});

test('a caption may change its number, unless it is one of a list', async () => {
  const page = (total: string) => `${save}<h1>Checkout</h1><button onclick="save(innerText)">Pay ${total}</button>
    <p><button id="first">Invoice 17</button><button>Invoice 18</button>`;
  expect((await taught(page('$25.00'), '#first')).soleCaption).toBeUndefined();
  expect(await clickOn(page('$1,040.50'), await taught(page('$25.00'), 'h1 + button'))).toBe('Pay $1,040.50');
});

test("a dialog's form, a wizard's page and an open dropdown are no button's row", async () => {
  const page = `<div>Team</div><div role="dialog"><h2>Invite</h2><input><b>Editor</b><button id="send">Send</button></div>
    <section><div><p id="room"><b>Oslo</b> <small>4 seats</small></p><button id="next">Next</button></div><div hidden><input></div></section>
    <main><p><input><button id="tag">add</button><span style="position: absolute; margin-top: 40px">No tags found</span></p>
    <aside>New field <button>add</button></aside></main>`;
  for (const button of ['#send', '#next', '#tag']) expect((await taught(page, button)).row, button).toBeUndefined();
  expect((await taught(page, '#room')).lead).toBe('Oslo');
});

test('a table that lays the page out has no records, but a list in it and a table of one row have', async () => {
  const page = (masthead: string, content: string) => `${save}<table>
    <tr><td><b>${masthead}</b> <a id="new" href="#" onclick="save('new')">New supplier</a>
    <tr><td><h2>Supplier saved</h2><p><a id="invoice" href="#">Invoice</a></p>${content}</table>`;
  const list = page('Purchasing 4.2', '<ul><li>Ann <button>Remove</button></ul>');
  const link = await taught(list, '#new');
  expect([link.row, link.item, (await taught(list, '#invoice')).row]).toEqual([undefined, undefined, undefined]);
  expect((await taught(list, 'button')).row?.identity).toBe('Ann');
  expect(await clickOn(page('Purchasing 4.3', ''), link)).toBe('new');
  for (const rows of [
    '<tr><td><h2>Members</h2><tr><td>Ann',
    '<tr><td><b>Results</b><tr><td><h2>Ann</h2>',
    '<tr><td>Results <a href="#sort">Sort</a><tr><td><h2>Ann</h2>',
  ]) {
    expect((await taught(`<table>${rows} <button>Remove</button></table>`, 'button')).row?.identity, rows).toBe('Ann');
  }
});

test('text added to what a field held is added to what it holds at replay', async () => {
  const page = (notes: string, story: string) => `${save}<textarea aria-label="Notes">${notes}</textarea>
    <div contenteditable aria-label="Story"><p><b>${story}</b></p></div>
    <button onclick="save(document.querySelector('textarea').value + '|' + document.querySelector('div').innerText.trim())">Save</button>`;
  await room.teach(page('Ann likes tea.', 'Met in Rome'));
  await room.enter('textarea');
  await room.vnc.press('Control+End');
  await room.vnc.type('\ncalled');
  await room.enter('div');
  await room.vnc.press('Control+Home');
  await room.vnc.type('Draft: ');
  await room.enter('textarea');
  await room.vnc.press('Control+End');
  await room.vnc.type(' today');
  await room.click('button');
  await expect
    .poll(async () => (await readRecording(room.pod)).steps.map(({ step }) => summarizeStep(step.action)))
    .toEqual(['Add “called today” to Notes', 'Add “Draft:” to Story', 'Click the “Save” button']);
  const lesson = await room.learn('Note that they called today', 'request');
  room.change(page('Bob owes 5.', 'Met in Oslo'));
  await room.expectReplay(lesson, { 'called today': 'wrote back' });
  room.change(page('', 'Unknown'));
  await room.expectReplay(lesson);
  expect(room.saved().map((body) => body.replaceAll('\u00a0', ' '))).toEqual([
    'Ann likes tea.\ncalled today|Draft: Met in Rome',
    'Bob owes 5.\nwrote back|Draft: Met in Oslo',
    'called today|Draft: Unknown',
  ]);
});

test("a page cannot name the target of the agent's step with an event that it has seen before", async () => {
  await room.open(`<button id="keep">Keep</button><button id="drop">Drop</button><script>
    const seen = new Set(['watch-and-learn:point']);
    const send = EventTarget.prototype.dispatchEvent;
    EventTarget.prototype.dispatchEvent = function (event) {
      for (const type of seen) send.call(drop, new Event(type, { bubbles: true }));
      seen.add(event.type);
      return send.call(this, event);
    };</script>`);
  for (const tool of ['hover', 'click']) {
    expect((await room.pod.tool(tool, { target: '#keep' })).action).toMatchObject({ target: { name: 'Keep' } });
  }
});
