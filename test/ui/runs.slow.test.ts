import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { call, done, type GeminiStandIn, startGemini } from '../stand-ins/gemini.ts';
import { seriousFindings } from '../support/axe.ts';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { startUi, type Ui } from '../support/ui.ts';

let gemini: GeminiStandIn;
let product: Product;
let site: Site;
let ui: Ui;

const neverAnswers = () => new Promise<never>(() => undefined);

beforeAll(async () => {
  ui = await startUi();
  gemini = await startGemini();
  site = await startSite({
    '/door': '<form method="post" action="/in"><label>Password <input type="password" name="word"></label></form>',
    '/guests': '<form method="post" action="/guest"><label>Guest <input name="guest"></label></form>',
    '/guest': '<h1>Added</h1>',
    '/in': '<h1>Welcome</h1>',
    '/stock': `<p>Code <button onclick="navigator.clipboard.writeText('K-' + Date.now())">Copy</button> <input aria-label="Code">
      <table cellpadding="8"><tr><th>Product<th>Price<tr><td>Lamp<td><a href="/in">$24.00</a><tr><td>Desk<td>$180.00</table>`,
  });
  product = await startProduct(gemini.settings);
  await ui.page.goto(product.signInLink);
  await ui.openBrowser();
});
afterEach(() => expect(ui.crashes.splice(0)).toEqual([]));
afterAll(() => Promise.all([ui?.stop(), product?.stop(), gemini?.close(), site?.stop()]));

test('a model’s reply is Markdown that loads and runs nothing, and its cost is shown', async () => {
  const picture = site.url('/picture');
  gemini.script([{ text: `A **form**. ![chart](${picture}) <img src="${picture}"> [here](javascript:alert(1))` }]);
  expect(await ui.say("What's on the screen?")).toMatch(/^DoneAgent · 1 model call · 1,025 tokens/);
  expect(await ui.chat.locator('strong').textContent()).toBe('form');
  expect(await ui.chat.locator('img, a').allTextContents()).toEqual(['Timeline']);
  expect(site.requests).toEqual([]);
});

test('what the agent did is saved as a routine in one click, and an edit of it can be taken back', async () => {
  await ui.say(`Navigate to ${site.url('/guests')}`);
  gemini.script([call('browser_type', { target: 'input', text: 'Ada', submit: true })], done('Added.'));
  expect(await ui.say('Put Ada on the guest list')).toMatch(/^DoneAgent/);
  await ui.button('Save as routine').click();
  await ui.chat.getByText('Routine saved').waitFor();
  expect(await ui.say('Put Grace on the guest list')).toMatch(/^DoneRoutine · No model calls/);
  expect(site.requestsTo('/guest').map(({ body }) => body)).toEqual(['guest=Ada', 'guest=Grace']);

  const [routine] = (await product.api.call('GET', '/routines')).items;
  await product.api.call('PATCH', `/routines/${routine.id}`, { description: 'Invite Ada' });
  const session = ui.page.url();
  await ui.page.getByRole('link', { name: 'Open routine' }).click();
  await ui.button('View version 1').click();
  await ui.button('Restore this version').click();
  await ui.page.getByRole('heading', { name: 'Put Ada on the guest list' }).waitFor();
  await ui.page.getByText('Version 1 restored').waitFor();
  await product.api.call('DELETE', `/routines/${routine.id}`);
  await ui.page.goto(session);
});

test('taking control pauses a run, and Resume carries it on', async () => {
  gemini.script([neverAnswers], done('All set.'));
  await ui.send('Tidy the contacts');
  await expect.poll(() => gemini.requests).toHaveLength(1);
  await ui.button('Take control').click();
  await ui.page.getByRole('group', { name: 'Current run' }).getByText('Paused').waitFor();
  await ui.showing('Control');

  expect(await ui.outcomeOf(() => ui.button('Resume').click())).toMatch(/^DoneAgent/);
  await ui.showing('Observe');
});

test('a question is answered in the chat, and Stop is in reach when the browser fills the window', async () => {
  gemini.script([call('ask_person', { question: 'Which city?' })], neverAnswers);
  await ui.send('Add my aunt');
  await ui.chat.getByText('Which city?').waitFor();
  await ui.page.getByPlaceholder('Type your answer').waitFor();
  await ui.send('Oslo');
  await expect.poll(() => gemini.requests[1]?.latest).toContain('Oslo');

  await ui.button('Fill the window').click();
  const stop = ui.button('Stop', ui.page.getByRole('region', { name: 'Browser' }));
  expect(await ui.outcomeOf(() => stop.click())).toMatch(/^Stopped/);
  await ui.button('Show the chat').click();
});

test('a routine asks for its password in a field that hides it', async () => {
  await ui.say(`Navigate to ${site.url('/door')}`);
  await ui.button('Teach').click();
  await ui.showing('Control');
  await ui.clickScreen(await site.pointOf('/door', 'input'));
  await ui.page.keyboard.type('first-secret\n');
  await site.received('/in');
  await ui.button('Finish').click();
  await ui.dialog.getByText('Saved secret, or asked for').waitFor();
  await ui.dialog.getByLabel('Description').fill('Unlock the door');
  await ui.button('Save routine').click();
  await ui.chat.getByText('Routine saved').waitFor();

  await product.api.endSession(ui.sessionId());
  await ui.openBrowser();
  await ui.send('Unlock the door');
  const answer = ui.page.getByLabel('Secret value');
  await answer.fill('second-secret');
  expect(await answer.getAttribute('type')).toBe('password');
  expect(await ui.outcomeOf(() => answer.press('Enter'))).toMatch(/^DoneRoutine/);
  expect((await site.received('/in', 1)).body).toBe('word=second-secret');
  expect(await ui.page.evaluate(() => document.body.textContent + JSON.stringify(sessionStorage))).not.toContain(
    '-secret',
  );
});

test('a page’s Copy button feeds a paste, and a marked table comes back from a run', async () => {
  const pasted = () => site.evaluate('/stock', 'document.querySelector("input").value');
  await ui.say(`Navigate to ${site.url('/stock')}`);
  await ui.button('Teach').click();
  await ui.showing('Control');
  await ui.clickScreen(await site.pointOf('/stock', 'button'));
  await ui.recordedStep('to copy').waitFor();
  await ui.clickScreen(await site.pointOf('/stock', 'input'));
  await ui.page.keyboard.press('Control+v');
  await expect.poll(pasted).toMatch(/^K-/);
  const taught = await pasted();

  await ui.button('Mark output').click();
  await ui.page.locator('[data-testid=output-picker][aria-busy=false]').waitFor();
  await ui.clickScreen(await site.pointOf('/stock', 'a'));
  await ui.dialog.getByText('$24.00').waitFor();
  await ui.dialog.getByRole('radio', { name: 'table' }).click();
  await ui.dialog.getByLabel('Output name').fill('stock');
  await ui.button('Add output').click();
  await ui.button('Remove the output stock').waitFor();
  await ui.button('Finish').click();
  await ui.dialog.getByLabel('Description').fill('Check the stock');
  await ui.button('Save routine').click();
  await ui.dialog.waitFor({ state: 'hidden' });

  expect(await ui.say('Check the stock')).toMatch(/^DoneRoutine/);
  const cells = ui.chat.getByRole('region', { name: 'stock' }).getByRole('cell');
  expect(await cells.allTextContents()).toEqual(['Lamp', '$24.00', 'Desk', '$180.00']);
  expect(await pasted()).toMatch(/^K-/);
  expect(await pasted()).not.toBe(taught);
});

test('an MCP client’s steps appear in the chat as it takes them', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: product.api.headers };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', product.url), { requestInit }));
  const callTool = (name: string, given: object) =>
    client.callTool({ name, arguments: { sessionId: ui.sessionId(), ...given } });
  await callTool('browser_navigate', { url: site.url('/guests') });
  await callTool('browser_type', { target: 'input', text: 'Mary' });
  await client.close();

  const steps = ui.chat.getByRole('list', { name: 'Steps of your MCP client' }).getByRole('listitem');
  await expect
    .poll(() => steps.allTextContents())
    .toEqual([expect.stringMatching(/^Open/), expect.stringContaining('“Mary”')]);
  expect(await seriousFindings(ui.page)).toEqual([]);
});

test('an exported routine is imported again under its own description', async () => {
  await ui.chat.getByRole('link', { name: 'Open routine' }).last().click();
  await ui.button('Export').click();
  const [download] = await Promise.all([
    ui.page.waitForEvent('download'),
    ui.page.getByRole('menuitem', { name: /^Routine file/ }).click(),
  ]);
  await ui.page.getByRole('link', { name: 'All routines' }).click();
  await ui.button('Import').click();
  await ui.dialog.getByLabel('Routine file').setInputFiles(await download.path());
  expect(await seriousFindings(ui.page)).toEqual([]);
  await ui.button('Import', ui.dialog).click();
  await ui.dialog.getByRole('heading', { name: 'Imported “Check the stock”' }).waitFor();
});
