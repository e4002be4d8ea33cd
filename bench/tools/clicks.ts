import { setTimeout as sleep } from 'node:timers/promises';
import { type Site, startSite } from '../../test/support/site.ts';
import { type Driver, referenceIn } from './drivers.ts';

/** By the caption of the button that has it. */
const effects = {
  Count: 'count()',
  Fetch: "fetch('/answer').then(count)",
  Delay: 'setTimeout(count, 200)',
};

export const nodesPerRow = 5;

function orders(rows: number): string {
  const buttons = Object.entries(effects).map(([caption, code]) => `<button onclick="${code}">${caption}</button>`);
  const row = (index: number): string =>
    `<tr><td><a href="/orders/${index}">Order ${index}</a><td>Customer ${index * 7}<td>${index * 13}.50`;
  return `<title>Orders</title><h1>Orders</h1>
    <label>Name <input></label> <label>City <input></label> ${buttons.join(' ')} <p id="told">Counted 0 times</p>
    <table>${Array.from({ length: rows }, (_, index) => row(index)).join('')}</table>
    <script>let times = 0; const count = () => (told.textContent = 'Counted ' + ++times + ' times')</script>`;
}

/** A form above a table. Its buttons add to a count: at once, after a request of 50 ms, and after a timer of 200 ms. */
export function startOrders(rows: number): Promise<Site> {
  return startSite({ '/': orders(rows), '/answer': (_request, response) => sleep(50).then(() => response.end()) });
}

/** Milliseconds from asking for each click until the client has a snapshot that shows its effect. */
export async function timeClicks(
  driver: Driver,
  site: Site,
  caption: keyof typeof effects,
  clicks: number,
): Promise<number[]> {
  const page = await driver.call('browser_navigate', { url: site.url() });
  const target = referenceIn(page, new RegExp(`button "${caption}"`));
  const samples: number[] = [];
  for (let times = 1; times <= clicks + 1; times += 1) {
    const began = performance.now();
    let snapshot = await driver.call('browser_click', { target });
    while (!snapshot.includes(`Counted ${times} times`)) {
      if (performance.now() - began > 20_000) throw new Error(`Click ${times} did not show in:\n${snapshot}`);
      snapshot = await driver.call('browser_snapshot');
    }
    samples.push(performance.now() - began);
  }
  // The first click on a page also loads code into it.
  return samples.slice(1);
}
