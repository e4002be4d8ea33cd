/** A week's supplier records, from the UI alone. Each page is checked with axe while it has real things to show. */
import { globSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import yauzl from 'yauzl';
import { seriousFindings } from '../support/axe.ts';
import { type Product, startProduct } from '../support/product.ts';
import {
  enterSupplier,
  invoiceOf,
  startSupplierSite,
  type SupplierSite,
  taught,
  taughtDescription,
} from '../support/suppliers.ts';
import { startUi, type Ui } from '../support/ui.ts';

let product: Product;
let site: SupplierSite;
let ui: Ui;

beforeAll(async () => {
  ui = await startUi();
  [product, site] = await Promise.all([startProduct(), startSupplierSite()]);
});
afterAll(() => Promise.all([ui.stop(), product.stop(), site.stop()]));

const checked = new Set<string>();

async function checkPage() {
  await expect
    .poll(() =>
      ui.page
        .getByRole('status', { name: /^Loading/ })
        .or(ui.page.getByText(/^Loading/))
        .count(),
    )
    .toBe(0);
  checked.add(new URL(ui.page.url()).pathname);
  expect.soft(await seriousFindings(ui.page), ui.page.url()).toEqual([]);
}

const link = (name: string | RegExp) => ui.page.getByRole('link', { name, exact: true });

const awkwardNames = ['Müller & Söhne', 'Smith; Jones', 'The "Best" Bolts', '=Equal Parts', '株式会社タナカ'];
const suppliers = Array.from({ length: 50 }, (_, index) => ({
  name: awkwardNames[index] ?? `Works ${index}`,
  code: String(index + 100).padStart(5, '0'),
}));

test('the task is taught once', async () => {
  await ui.page.goto(product.signInLink!);
  await ui.button('Open a browser').waitFor();
  await checkPage();
  await ui.openBrowser();
  expect(await ui.say(`Go to ${site.url()}`)).toMatch(/^Done/);
  await ui.button('Teach').click();
  await ui.showing('Control');
  await enterSupplier(site, { click: ui.clickScreen, type: (keys) => ui.page.keyboard.type(keys) });
  await ui.chat.getByText('invoice-0042.pdf').first().waitFor();
  await checkPage();

  await ui.button('Finish').click();
  await ui.dialog.getByLabel('Description').fill(taughtDescription);
  await checkPage();
  await ui.button('Save routine').click();
  await ui.chat.getByText('Routine saved').waitFor();
  expect(site.records).toEqual([taught]);
  await product.api.endSession(ui.sessionId());
});

test('a file of 50 runs on two browsers through a restart: each record is entered once, and has its invoice', async () => {
  await link('Routines').click();
  await link(/Add the supplier/).waitFor();
  await checkPage();
  await link(/Add the supplier/).click();
  await link('Run a batch').waitFor();
  await checkPage();
  await link('Run a batch').click();

  const rows = suppliers.map(({ name, code }) => [code, 'Ann', name]);
  const table = stringify([[' SUPPLIER CODE ', 'Buyer', 'company name'], ...rows], {
    delimiter: ';',
    record_delimiter: '\r\n',
  });
  const buffer = Buffer.from(`\uFEFFSuppliers, week 52;;\r\n;;\r\n${table}\r\n;;\r\n`);
  await ui.page.getByLabel('CSV or Excel file').setInputFiles({ name: 'week 52.csv', mimeType: 'text/csv', buffer });
  await ui.page.getByText('50 rows found').waitFor();
  await ui.page.getByRole('combobox', { name: 'Browsers at once' }).selectOption('2');
  await checkPage();
  await ui.button('Try the first row').click();
  await ui.button('Run the rest').waitFor({ timeout: 120_000 });
  expect(site.records).toEqual([taught, suppliers[0]]);
  await checkPage();

  await ui.button('Run the rest').click();
  await link(/^Browser 2/)
    .and(ui.page.locator('[data-live=true]'))
    .waitFor({ timeout: 120_000 });
  await checkPage();
  await expect.poll(() => site.records.length, { timeout: 300_000 }).toBeGreaterThan(20);
  expect(site.records.length).toBeLessThan(45);
  await product.restart();
  const status = ui.page.getByTestId('batch-status');
  await expect.poll(() => status.textContent(), { timeout: 400_000, interval: 500 }).toMatch(/done|Paused/i);
  await ui.page.getByText('50 of 50 rows done').waitFor();
  await checkPage();

  const byCode = site.records.slice(1).toSorted((one, other) => one.code.localeCompare(other.code));
  expect(byCode).toEqual(suppliers);

  await ui.button('Download results').click();
  const [download] = await Promise.all([
    ui.page.waitForEvent('download'),
    ui.page.getByRole('menuitem', { name: /^Zip/ }).click(),
  ]);
  const zip = await yauzl.openPromise(await download.path());
  const files: Record<string, string> = {};
  for await (const entry of zip.eachEntry()) files[entry.fileName] = await text(await zip.openReadStreamPromise(entry));
  const results = parse<Record<string, string>>(files['results.csv']!, { columns: true });
  expect(results.map((row) => [row['Batch status'], files[row.invoice!]])).toEqual(
    suppliers.map((supplier) => ['succeeded', invoiceOf(supplier)]),
  );
  expect(results[3]!.company_name).toBe("'=Equal Parts");
});

test('history shows what a halted step expected beside what it saw, and steps through the pictures', async () => {
  const [routine] = (await product.api.call('GET', '/routines')).items;
  site.state.closed = true;
  const values = { company_name: 'Late Ltd', supplier_code: '9' };
  const run = await product.api.call('POST', `/routines/${routine.id}/runs`, { arguments: values });
  await link('History').click();
  await link(/Late Ltd.*Waiting/).waitFor({ timeout: 120_000 });
  await checkPage();
  await link(/Late Ltd/).click();

  const [expected, seen] = ['Expected', 'Seen'].map((name) => ui.page.getByRole('group', { name }));
  await expected!.getByText('And then the page /new.').waitFor();
  await seen!.getByText(`Closed · ${site.url()}`).waitFor();
  for (const side of [expected!, seen!]) {
    await expect.poll(() => side.getByRole('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1280);
  }
  await ui.button('Next step').click();
  await ui.page.getByRole('heading', { name: /New supplier/ }).waitFor();
  const timeline = ui.page.getByRole('region', { name: 'Timeline' });
  const marks = [expected!, seen!, timeline].map((part) => part.getByTestId('target-mark').count());
  expect(await Promise.all(marks)).toEqual([1, 0, 0]);
  await checkPage();
  await ui.page.keyboard.press('ArrowRight');
  await ui.page.getByRole('heading', { name: 'How it left the page' }).waitFor();
  await product.api.call('POST', `/runs/${run.id}/stop`);
  await product.api.call('POST', `/routines/${routine.id}/schedules`, { cron: '0 9 29 2 *', arguments: values });
});

test('the API reference shows a route, and leads to its schema', async () => {
  await ui.page.goto(`${product.url}/reference/`);
  await ui.page.getByRole('searchbox').fill('post /routines runs');
  await ui.page.getByText('Run a routine', { exact: true }).click();
  await link('Run').first().click();
  await ui.page.locator('#Run').getByText('waitingFor', { exact: true }).waitFor();
  await checkPage();
});

test('every other page passes axe too', async () => {
  const pages = globSync('web/out/**/index.html').map((file) => file.slice('web/out'.length, -'index.html'.length));
  expect(pages).toEqual(expect.arrayContaining([...checked]));
  for (const path of pages.filter((each) => !checked.has(each) && !each.startsWith('/_'))) {
    if (path === '/sign-in/') continue;
    await ui.page.goto(product.url + path);
    await ui.page.getByRole('heading').first().waitFor();
    await checkPage();
    for (const tab of (await ui.page.locator('a[href*="?tab="]').all()).slice(1)) {
      await tab.click();
      await tab.and(ui.page.locator('[aria-current]')).waitFor();
      await checkPage();
    }
  }
  await ui.page.context().clearCookies();
  await ui.page.goto(`${product.url}/sign-in/`);
  await ui.page.getByLabel('Password').waitFor();
  await checkPage();
  expect(ui.crashes).toEqual([]);
});
