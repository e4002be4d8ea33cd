import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { lateErrorWatch } from '../../services/browser/src/steps/replay/complaints.ts';
import type { Saving, Supplier } from './task.ts';

/** The task as an engineer would write it, with the checks that a replay makes. It takes no pictures. */
export async function addSupplier(page: Page, url: string, supplier: Supplier, saving: Saving): Promise<void> {
  assert.ok((await page.goto(url))?.ok());
  await page.getByRole('link', { name: 'Suppliers', exact: true }).click();
  await page.waitForURL('**/suppliers');
  await page.getByRole('link', { name: 'New supplier' }).click();
  await page.waitForURL('**/new');

  const { name, code, street, city, country } = supplier;
  for (const [label, value] of Object.entries({ Name: name, Code: code, Street: street, City: city })) {
    const field = page.getByLabel(label, { exact: true });
    await field.fill(value);
    assert.equal(await field.inputValue(), value);
  }
  assert.deepEqual(await page.getByLabel('Country').selectOption({ label: country }), [country]);
  assert.equal(await page.getByLabel('Country').inputValue(), country);
  await page.getByLabel('Approved').check();

  const answer = page.waitForResponse((response) => response.request().method() === 'POST');
  await page.getByRole('button', { name: 'Save' }).click();
  assert.ok((await answer).ok());
  await page.getByText('Your changes were saved.').waitFor();
  if (saving === 'in place') await sleep(lateErrorWatch.confirmed.last);
  assert.equal(await page.locator('[role=alert], [aria-invalid=true], .error').count(), 0);
}
