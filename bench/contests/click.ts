import type { Arena, Contest, Side } from '../contest.ts';
import { startOrders, timeClicks } from '../tools/clicks.ts';
import { driveOurs, drivePlaywrightMcp } from '../tools/drivers.ts';

/** Clicks whose effect comes late are only reported, so a few will do. */
const mostLateClicks = 4;

/** A click, and a snapshot that shows its effect: through `/mcp`, beside Playwright MCP as it comes. */
export const contest: Contest = {
  goals: { click: { unit: 'ms', atMost: 0.2 } },
  async open({ changes }): Promise<Arena> {
    await using held = new AsyncDisposableStack();
    const site = held.adopt(await startOrders(20), (each) => each.stop());
    const drivers = { peer: held.use(await drivePlaywrightMcp()), ours: held.use(await driveOurs()) };
    // The least that a click through it can take. It then misses every effect that comes late.
    const hasty = held.use(await drivePlaywrightMcp({ settle: 0 }));
    const lateClicks = Math.min(changes, mostLateClicks);
    const takeTurn = async (side: Side): Promise<Record<string, number[]>> => ({
      click_with_request_ms: await timeClicks(drivers[side], site, 'Fetch', lateClicks),
      click_with_timer_ms: await timeClicks(drivers[side], site, 'Delay', lateClicks),
      click: await timeClicks(drivers[side], site, 'Count', changes),
      ...(side === 'peer' && { click_with_no_wait_ms: await timeClicks(hasty, site, 'Count', changes) }),
    });
    return Object.assign(held.move(), { takeTurn });
  },
};
