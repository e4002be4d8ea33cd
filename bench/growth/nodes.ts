import type { Growth } from '../grow.ts';
import { nodesPerRow, startOrders, timeClicks } from '../tools/clicks.ts';
import { driveOurs } from '../tools/drivers.ts';

const repeats = 5;

/** What the elements of a page cost a client of `/mcp`. */
export const growth: Growth = {
  name: 'nodes_per_page',
  usualSize: 1_000,
  async measure(size): Promise<Record<string, number[]>> {
    await using held = new AsyncDisposableStack();
    const site = held.adopt(await startOrders(size / nodesPerRow), (each) => each.stop());
    const driver = held.use(await driveOurs());
    const clicks = await timeClicks(driver, site, 'Count', repeats);
    const nodes = await site.evaluate<number>('/', 'document.querySelectorAll("*").length');
    if (nodes < size) throw new Error(`The page has only ${nodes} elements.`);

    const snapshots: { milliseconds: number; text: string }[] = [];
    while (snapshots.length < repeats) {
      const began = performance.now();
      const text = await driver.call('browser_snapshot');
      snapshots.push({ milliseconds: performance.now() - began, text });
      if (!text.includes('link "Order 0"')) throw new Error(`The snapshot lacks the table:\n${text}`);
    }
    return {
      click_ms: clicks,
      snapshot_ms: snapshots.map(({ milliseconds }) => milliseconds),
      snapshot_characters: snapshots.map(({ text }) => text.length),
    };
  },
};
