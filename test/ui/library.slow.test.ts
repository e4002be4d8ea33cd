import type { Routine } from '@watch-and-learn/contracts';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { startUi, type Ui } from '../support/ui.ts';
import { connectVnc } from '../support/vnc-client.ts';

let product: Product;
let site: Site;
let ui: Ui;
let routine: Routine;
let sessionId: string;

const form = (place: string) => `<h1>New guest</h1><form method="post" action="/guests">
  <p><label>Name <input name="name"></label><p>${place}<p><label>Room <input name="room"></label>
  <p><button>Save</button></form>`;

beforeAll(async () => {
  [ui, product] = await Promise.all([startUi(), startProduct()]);
  site = await startSite({
    '/new': form('<label>City <input name="city"></label>'),
    '/guests': ({ body }) =>
      `<h1>Guests</h1><iframe src="${site.otherUrl(`/receipt?name=${new URLSearchParams(body).get('name')}`)}"></iframe>`,
    // It confirms late, in a shadow root of a frame from another site. Fields and hidden text say so for everyone.
    '/receipt': ({ query: { name } }) => `<input value="Booked ${name}"><div contenteditable>Booked ${name}</div>
      <p hidden>Booked ${name}</p><p id="host"></p><script>setTimeout(() => {
        host.attachShadow({ mode: 'open' }).innerHTML = '${name === 'Ann' ? 'Booked Anna' : `Booked <b>${name}</b>`}';
      }, 300)</script>`,
  });

  const { api } = product;
  sessionId = (await api.startSession()).id;
  await api.say(sessionId, `Navigate to ${site.url('/new')}`);
  await api.call('POST', `/sessions/${sessionId}/recording`);
  const vnc = await connectVnc(api.socketUrl(`/sessions/${sessionId}/vnc`), api.headers);
  for (const [field, text] of Object.entries({ name: 'Ada', city: 'London', room: 'Attic' })) {
    await vnc.click(await site.pointOf('/new', `[name=${field}]`));
    await vnc.type(text);
  }
  await vnc.click(await site.pointOf('/new', 'button'));
  await site.received('/receipt');
  const saving = { description: 'Book Ada from London', tags: ['Guests'] };
  routine = await api.call('POST', `/sessions/${sessionId}/recording/save`, saving);
  await vnc.close();
  await ui.page.goto(product.signInLink);
});
afterEach(() => expect(ui.crashes.splice(0)).toEqual([]));
afterAll(() => Promise.all([ui?.stop(), product?.stop(), site?.stop()]));

const lastSaved = () => site.requestsTo('/guests').at(-1)!.body;
const stepNumber = async (text: string) => {
  const { steps } = await product.api.call<Routine>('GET', `/routines/${routine.id}`);
  return steps.findIndex(({ summary }) => summary.includes(text)) + 1;
};

async function run(values: Record<string, string>) {
  const body = { arguments: values, sessionId };
  return product.api.settled(await product.api.call('POST', `/routines/${routine.id}/runs`, body));
}

async function choose(menu: string, item: string) {
  await ui.button(menu).click();
  await ui.page.getByRole('menuitem', { name: item }).click();
}

async function saveAs(version: number, button: string) {
  await ui.button(button, ui.dialog).click();
  await ui.page.getByRole('list', { name: `What version ${version} changed` }).waitFor();
}

test('a routine is found by its tag, and a fixed value and a new name reach the site', async () => {
  await ui.page.getByRole('link', { name: 'Routines', exact: true }).click();
  await ui.button('Guests 1').click();
  await ui.page.getByRole('button', { name: 'Guests', pressed: true }).waitFor();
  expect(await seriousFindings(ui.page)).toEqual([]);
  await ui.page.getByRole('link', { name: 'Book Ada' }).click();
  await ui.page.getByText(/Waits for .*POST \/guests/).waitFor();

  await choose('Change the parameter room', 'Make fixed');
  await ui.dialog.getByLabel('Value').fill('Garden');
  await saveAs(2, 'Make fixed');
  await choose('Change the parameter name', 'Rename');
  await ui.dialog.getByLabel('Name').fill('guest');
  await saveAs(3, 'Rename');

  expect(await run({ name: 'Grace', city: 'York' })).toMatchObject({ status: 'succeeded' });
  expect(lastSaved()).toBe('name=Grace&city=York&room=Garden');
});

test('an added check waits for its text, and fails the run with what it saw', async () => {
  await ui.button('Add a check').click();
  await ui.dialog.getByLabel('Text').fill('Booked ');
  await ui.button('{guest}').click();
  expect(await seriousFindings(ui.page)).toEqual([]);
  await saveAs(4, 'Add check');
  const edits = [
    { type: 'add_check', condition: 'no_text', value: 'Booked Mallory' },
    { type: 'add_check', condition: 'address', value: '/guests' },
  ];
  await product.api.call('POST', `/routines/${routine.id}/edits`, { edits });

  expect(await run({ guest: 'Mary', city: 'Bath' })).toMatchObject({ status: 'succeeded' });
  const { status, error } = await run({ guest: 'Ann', city: 'Bath' });
  expect([status, error?.code]).toEqual(['failed', 'check_failed']);
  expect(error?.message).toMatch(/should show "Booked Ann".*says "Booked Anna"/);
});

test('a step is taught again after the earlier ones have been played, and keeps its parameter', async () => {
  site.route('/new', form('<details><summary>Address</summary><label>Home <input name="home"></label></details>'));
  const saved = site.requestsTo('/guests').length;
  await ui.page.reload();
  await choose(`Change step ${await stepNumber('London')}`, 'Re-teach this step');
  expect(await seriousFindings(ui.page)).toEqual([]);
  await ui.button('Open a browser').click();
  await ui.chat.getByText('I played the routine up to').waitFor();
  expect(await site.evaluate('/new', 'document.forms[0].name.value')).toBe('Ada');

  await ui.button('Teach').click();
  await ui.showing('Control');
  await ui.clickScreen(await site.pointOf('/new', 'summary'));
  await ui.clickScreen(await site.pointOf('/new', '[name=home]'));
  await ui.page.keyboard.type('London');
  await ui.recordedStep('“London”').waitFor();
  expect(await seriousFindings(ui.page)).toEqual([]);
  await ui.button('Finish').click();
  await saveAs(6, 'Replace the step');
  expect(site.requestsTo('/guests')).toHaveLength(saved);

  const { steps } = await product.api.call<Routine>('GET', `/routines/${routine.id}`);
  const { frameId } = steps.find(({ summary }) => summary === 'Type “London” into Home')!;
  expect((await product.api.fetch('GET', `/frames/${frameId}`)).headers.get('content-type')).toBe('image/jpeg');
  expect(await run({ guest: 'Emmy', city: 'Leeds' })).toMatchObject({ status: 'succeeded' });
  expect(lastSaved()).toBe('name=Emmy&home=Leeds&room=Garden');
});

test('the page keeps the record of runs, and an edit that is undone is as it was', async () => {
  await ui.page.reload();
  await ui.page.getByText('3 of 4 runs succeeded, and 1 failed.').waitFor();
  await choose(`Change step ${await stepNumber('Garden')}`, 'Make a value variable');
  await ui.dialog.getByLabel('Name', { exact: true }).fill('suite');
  expect(await seriousFindings(ui.page)).toEqual([]);
  await saveAs(7, 'Make variable');
  await ui.button('Undo').click();
  await ui.page.getByRole('list', { name: 'What version 8 changed' }).getByText('No longer uses {suite}').waitFor();
  expect(await seriousFindings(ui.page)).toEqual([]);
});
