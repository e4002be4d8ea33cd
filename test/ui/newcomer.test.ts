import type { List, Run } from '@watch-and-learn/contracts';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { middleOf, startLine, startUi, type Ui } from '../support/ui.ts';

// One person's first visit: each test carries on from the one before.
let product: Product;
let line: Awaited<ReturnType<typeof startLine>>;
let site: Site;
let ui: Ui;
let practiceForm: { x: number; y: number }[];

beforeAll(async () => {
  ui = await startUi();
  product = await startProduct();
  line = await startLine(product);
  site = await startSite({ '/pad': '<textarea style="width: 600px; height: 300px"></textarea>' });
});
afterEach(() => expect(ui.crashes.splice(0)).toEqual([]));
afterAll(async () => {
  line?.stop();
  await Promise.all([ui?.stop(), product?.stop(), site?.stop()]);
});

const runs = async () => (await product.api.call<List<Run>>('GET', '/runs')).items;
const typedIn = (run: Run) => run.steps.flatMap(({ action }) => (action?.type === 'type' ? action.value : []));
const padText = () => site.evaluate('/pad', 'document.querySelector("textarea").value');

test('a visitor is asked to sign in, a wrong token is refused, and the printed link works', async () => {
  await ui.page.goto(`${line.url}/routines/`);
  await ui.button('Use an access token').click();
  await ui.page.getByLabel('Access token').fill('not-the-token');
  await ui.button('Sign in').click();
  await ui.page.locator('form').getByRole('alert').waitFor();

  await ui.page.goto(product.signInLink.replace(product.url, line.url));
  await ui.openBrowser();
});

test('every example message works on the start page, and its steps have pictures', async () => {
  const examples = await ui.page.getByRole('group', { name: 'Try a message' }).getByRole('button').allTextContents();
  for (const example of examples) expect(await ui.say(example)).toMatch(/^DoneCommand · No model calls/);
  practiceForm = (await runs())[0]!.steps.map(({ action }) => middleOf(action.target.bounds));
  expect(practiceForm).toHaveLength(3);

  await ui.chat.getByRole('list').getByRole('button').last().click();
  const picture = ui.dialog.getByRole('img', { name: 'The screen just before this step' });
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(1280);
  await ui.page.keyboard.press('Escape');
});

test('teaching goes on across a reload, and so does the save dialog', async () => {
  const [name, city, add] = practiceForm;
  await ui.button('Teach').click();
  await ui.showing('Control');
  await ui.page.getByText('You have the controls').waitFor();
  await ui.clickScreen(name);
  await ui.page.keyboard.type('Ada Lovelace');
  await ui.recordedStep('Ada Lovelace').waitFor();

  await ui.page.reload();
  await ui.showing('Control');
  await ui.recordedStep('Ada Lovelace').waitFor();
  await ui.clickScreen(city);
  await ui.page.keyboard.type('London');
  await ui.clickScreen(add);
  await ui.recordedStep('Add contact').waitFor();

  await ui.button('Finish').click();
  await ui.dialog.getByLabel('Description').fill('Add Ada Lovelace to the contacts');
  await ui.dialog.getByLabel('Tags').pressSequentially('people,practice,');
  await ui.page.reload();
  await ui.dialog.getByRole('listitem').filter({ hasText: 'Ada Lovelace' }).getByText('From the message').waitFor();
  await ui.dialog.getByRole('listitem').filter({ hasText: 'London' }).getByText('Reused as taught').waitFor();
  await ui.button('Save routine').click();
  await ui.chat.getByText('Routine saved').waitFor();

  expect((await product.api.call('GET', '/routines')).items).toMatchObject([
    {
      description: 'Add Ada Lovelace to the contacts',
      tags: ['people', 'practice'],
      steps: ['navigate', 'type', 'type', 'click'].map((type) => ({ action: { type } })),
    },
  ]);
});

test('a message runs the routine, takes the controls back, and names what it reused', async () => {
  expect(await ui.say('Add <b>Grace</b> to the contacts')).toMatch(/^DoneRoutine · No model calls/);
  await ui.showing('Observe');
  await ui.page.getByText('The agent has the controls').waitFor();
  expect(typedIn((await runs())[0]!)).toEqual(['<b>Grace</b>', 'London']);
  expect(await ui.chat.textContent()).toMatch(/Reused as taught.*London/);
  expect(await ui.chat.locator('b').count()).toBe(0);
});

test('a dropped line is shown, keeps an unsent message, and misses nothing', async () => {
  const message = `Navigate to ${site.url('/pad')}`;
  line.cut();
  await ui.page.getByText('Not live. Reconnecting…').waitFor();
  await ui.send(message);
  await ui.page.getByRole('alert').getByText('cannot be reached').waitFor();
  await product.api.say(ui.sessionId(), "Type 'meanwhile' into the city field");

  line.mend();
  await ui.chat.getByText("You: Type 'meanwhile'").waitFor();
  await ui.showing('Observe');
  const before = await ui.chat.textContent();
  await ui.page.reload();
  await expect.poll(() => ui.chat.textContent()).toBe(before);
  expect(await ui.messageBox.inputValue()).toBe(message);
});

test('a message whose answer was lost runs once, though it is sent again', async () => {
  const runsBefore = (await runs()).length;
  await ui.page.route('**/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  expect(await ui.outcomeOf(() => ui.button('Send').click())).toMatch(/^Done/);
  await ui.page.getByRole('alert').getByText('cannot be reached').waitFor();
  await ui.button('Send').click();
  await expect.poll(() => ui.messageBox.inputValue()).toBe('');
  expect(await runs()).toHaveLength(runsBefore + 1);
});

test('Control passes on any script, an input method, shortcuts and a paste, in order', async () => {
  const { keyboard } = ui.page;
  await ui.tab('Control').click();
  await ui.showing('Control');
  await ui.clickScreen(await site.pointOf('/pad', 'textarea'));
  await keyboard.type('replaced');
  await keyboard.press('Control+a');
  await keyboard.type('Café! 5€ Привет 😀 x');
  await keyboard.press('Backspace');

  const inputMethod = await ui.page.context().newCDPSession(ui.page);
  await inputMethod.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await inputMethod.send('Input.insertText', { text: '日本' });
  await ui.page.evaluate(() => navigator.clipboard.writeText(' Ελλάδα\nline two'));
  await keyboard.press('Control+v');
  await expect.poll(padText).toBe('Café! 5€ Привет 😀 日本 Ελλάδα\nline two');

  await keyboard.press('Shift+Escape');
  await ui.tab('Control').and(ui.page.locator(':focus')).waitFor();
});

test('Control comes back after a drop, but not once the controls have gone to a run', async () => {
  line.cut();
  await ui.page.getByText('Not live. Reconnecting…').waitFor();
  line.mend();
  await ui.showing('Control');

  line.cut();
  await product.api.say(ui.sessionId(), 'Scroll down');
  line.mend();
  await ui.showing('Observe');
  expect((await product.api.call('GET', `/sessions/${ui.sessionId()}`)).controller).toBe('agent');
});

test('a recording is discarded only after a confirmation', async () => {
  const recordingStatus = async () => (await product.api.fetch('GET', `/sessions/${ui.sessionId()}/recording`)).status;
  await ui.button('Teach').click();
  await ui.button('Discard').click();
  await ui.button('Cancel').click();
  expect(await recordingStatus()).toBe(200);
  await ui.button('Discard').click();
  await ui.button('Discard recording').click();
  await ui.chat.getByText('was not saved').waitFor();
  expect(await recordingStatus()).toBe(409);
});

test('a routine is found, edited and run from its form', async () => {
  const sessionId = ui.sessionId();
  await ui.page.getByRole('link', { name: 'Routines', exact: true }).click();
  await ui.page.getByLabel('Search routines').fill('invoices');
  await ui.page.getByText('No routine matches').waitFor();
  await ui.page.getByLabel('Search routines').fill('contacts');
  await ui.page.getByRole('link', { name: 'to the contacts' }).click();

  await ui.button('Edit').click();
  await ui.dialog.getByLabel('Description').fill('Save Ada Lovelace as a contact');
  await ui.dialog.getByLabel('Require City').check();
  await ui.button('Save changes').click();
  await ui.page.getByRole('heading', { name: 'as a contact' }).waitFor();
  expect(await ui.page.getByLabel('City', { exact: true }).getAttribute('required')).toBe('');

  await ui.page.getByLabel('Name', { exact: true }).fill('Mary Somerville');
  await ui.page.getByLabel('City', { exact: true }).fill('Jedburgh');
  await ui.page.getByLabel('Run in').selectOption(sessionId);
  await ui.button('Run routine').click();
  await ui.chat.getByText('Jedburgh').first().waitFor();
  const run = await product.api.settled((await runs())[0]!);
  expect([run.status, ...typedIn(run)]).toEqual(['succeeded', 'Mary Somerville', 'Jedburgh']);
});

test('an ended session keeps its chat, and a routine can be deleted', async () => {
  await ui.button('End session').click();
  await ui.button('End session', ui.dialog).click();
  await ui.page.getByRole('heading', { name: 'This session has ended' }).waitFor();
  await ui.page.reload();
  await ui.chat.getByRole('link', { name: 'Open routine' }).click();

  await ui.button('Delete').click();
  await ui.button('Delete routine').click();
  await expect.poll(async () => (await product.api.call('GET', '/routines')).items).toEqual([]);
  expect([...ui.origins]).toEqual([line.url]);
});
