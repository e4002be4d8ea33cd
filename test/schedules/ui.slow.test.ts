import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Library } from '../../services/agent/src/routines/library.ts';
import { openSqliteStore, sqliteFileName } from '../../services/agent/src/store/sqlite-store.ts';
import { seriousFindings } from '../support/axe.ts';
import { startProduct } from '../support/product.ts';
import { startSite } from '../support/site.ts';
import { startUi } from '../support/ui.ts';
import { listenForWebhooks } from './support.ts';

const [product, site, receiver, ui] = await Promise.all([
  startProduct(),
  startSite({ '/report': '<h1>Report</h1>' }),
  listenForWebhooks(),
  startUi(),
]);
const store = openSqliteStore(join(product.dataDir, sqliteFileName));
afterAll(async () => {
  await Promise.all([ui.stop(), store.close()]);
  await Promise.all([product.stop(), site.stop(), receiver.stop()]);
});

const { page, dialog, button } = ui;
const { api } = product;
const me = await api.call('GET', '/me');
await api.call('PATCH', '/me/preferences', { language: 'en-GB', timeZone: 'Europe/Berlin' });
await page.goto(product.signInLink!);

function addRoutine(description: string, label: string, outputs?: any[]) {
  const name = label.toLowerCase();
  const url = site.url(`/report?${name}=`);
  const step = {
    ...{
      id: 'open',
      action: { type: 'navigate' as const, url: `${url}north` },
      effects: [],
      summary: 'Open the report',
    },
    slots: [{ path: 'action.url', template: [url, { parameter: name }] }],
  };
  const parameters = [{ name, label, secret: false, required: true, example: 'north' }];
  const lesson = { description, wordings: [[description]], parameters, outputs, steps: [step] };
  return new Library(store, { byId: async () => new Map() }).add(me.id, lesson, [], new Map());
}

const isAccessible = async () => expect(await seriousFindings(page)).toEqual([]);

test('a schedule made in the UI runs when it is due, and a webhook made there hears of it', async () => {
  await page.goto(`${product.url}/settings/?tab=webhooks`);
  await button('New webhook').click();
  await dialog.getByLabel('Address').fill(receiver.url);
  await isAccessible();
  await button('Add webhook').click();
  const secret = await dialog.getByRole('textbox', { name: 'Signing secret' }).inputValue();
  await button('Done').click();
  await button('Send a test').click();
  await page.getByText('Delivered', { exact: true }).waitFor();
  await isAccessible();

  await addRoutine('Open the sales report for a region', 'Region');
  await page.getByRole('link', { name: 'Schedules' }).click();
  await button('Schedule a routine').click();
  await dialog.getByLabel('Region').fill('south');
  await dialog.getByLabel('Repeat').selectOption('By a cron expression');
  await dialog.getByLabel('Expression', { exact: true }).fill('0 9 30 2 *');
  await dialog.getByText('never falls due').waitFor();
  await dialog.getByLabel('Repeat').selectOption('Every week');
  await dialog.getByLabel('On', { exact: true }).selectOption('Friday');
  await dialog.getByLabel('At', { exact: true }).fill('17:30');
  await dialog.getByText('At 17:30, only on Friday in Europe/Berlin time').waitFor();
  await isAccessible();
  await button('Save schedule').click();
  await button('Run now').waitFor();

  // In place of waiting for Friday.
  const [{ id }] = (await api.call('GET', '/schedules')).items;
  const now = new Date().toISOString();
  await store.schedules.update(id, (schedule) => ({ ...schedule, nextAt: now, wakeAt: now }));
  await expect
    .poll(() => receiver.events(secret)[1], { timeout: 90_000 })
    .toMatchObject({ type: 'run.finished', data: { status: 'succeeded', scheduleId: id } });
  expect(site.requestsTo('/report')).toMatchObject([{ query: { region: 'south' } }]);

  await button('Pause').click();
  await page.getByText('Paused').waitFor();
  await isAccessible();
  await button('History').click();
  await dialog.getByText('Done').waitFor();
  await isAccessible();
});

test("a pair is made from its routine's page, and opens again as it was saved", async () => {
  const orders = { name: 'orders', kind: 'table', columns: ['Number', 'Customer'] };
  const lister = await addRoutine('List the open orders of a shop', 'Shop', [orders]);
  const shipper = await addRoutine('Ship an order', 'Order');
  await page.goto(`${product.url}/routine/?id=${shipper.id}`);
  await button('New schedule').click();
  await dialog.getByLabel('Run it').selectOption({ index: 1 });
  await dialog.getByLabel('Shop', { exact: true }).fill('Leeds');
  await dialog.getByLabel('Column for Order').selectOption('Number');
  await dialog.getByLabel('Repeat').selectOption('Every month');
  await button('Save schedule').click();

  await button('Edit schedule').click();
  await dialog.getByLabel('On day').selectOption('The last');
  await dialog.getByText('last day of the month').waitFor();
  await isAccessible();
  await button('Save schedule').click();
  await dialog.waitFor({ state: 'detached' });
  await isAccessible();
  expect((await api.call('GET', `/schedules?routineId=${shipper.id}`)).items).toMatchObject([
    { cron: '0 9 L * *', source: { routineId: lister.id, arguments: { shop: 'Leeds' } }, columns: { order: 'Number' } },
  ]);
  expect(ui.crashes).toEqual([]);
});
