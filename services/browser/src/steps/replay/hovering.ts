import type { Page } from 'playwright-core';
import type { Sought } from '../../page/matching/conditions.ts';
import type { Point } from '../../page/protocol.ts';
import { within } from '../../waiting.ts';
import { type Held, nameOfHeld } from '../worlds/elements.ts';
import type { World } from '../worlds/world.ts';
import type { Attempt } from './attempt.ts';

/** How long the pointer rests on something before it is clear that nothing will come of it. */
const dwell = 700;
const mostHosts = 10;

/** When the pointer was last put in a menu that a parameter picked. No other menu will do for the next step. */
const pickedMenus = new WeakMap<Page, number>();

function isInPickedMenu({ page, previousAt }: Attempt): boolean {
  return (pickedMenus.get(page) ?? 0) >= previousAt;
}

export function noteHover(attempt: Attempt): void {
  const picked = attempt.step.slots?.some(({ path }) => path.startsWith('action.target.'));
  if (picked || isInPickedMenu(attempt)) pickedMenus.set(attempt.page, Date.now());
}

/** Moves the pointer to a point of one document, and gives that point in the tab's coordinates. */
export async function moveIn(world: World, { x, y }: Point, attempt: Attempt, steps = 1): Promise<Point> {
  const { offset } = await attempt.layout.place(world);
  const point = { x: x + offset.x, y: y + offset.y };
  attempt.signal.throwIfAborted();
  await attempt.page.mouse.move(point.x, point.y, { steps });
  return point;
}

async function pointAt({ world, handle }: Held, attempt: Attempt): Promise<void> {
  const point = await world.call('hoverPoint', handle);
  if (point) await moveIn(world, point, attempt);
}

/** For an element that is there, but can be clicked only once the pointer is over its row. */
export async function wakeByHover(held: Held, attempt: Attempt): Promise<void> {
  if (await held.world.call('awaitsHover', held.handle)) await pointAt(held, attempt);
}

export async function hoverHostsOf(sought: Sought, attempt: Attempt): Promise<Held[]> {
  const lists = attempt.worlds.of(attempt.page).map(async (world) => {
    const handles = await within(1000, world.call('hoverHosts', sought, !isInPickedMenu(attempt)));
    return (handles ?? []).map((handle) => ({ world, handle }));
  });
  return (await Promise.all(lists)).flat();
}

/** Each call points at the next row or menu that may be hiding the target. True while that may still bring it up. */
export function hoverRevealer(sought: Sought, attempt: Attempt): () => Promise<boolean> {
  const tried = new Set<string>();
  let until = 0;
  return async () => {
    if (Date.now() < until) return true;
    const host = (await hoverHostsOf(sought, attempt)).find((each) => !tried.has(nameOfHeld(each)));
    if (!host || tried.size >= mostHosts) return false;
    tried.add(nameOfHeld(host));
    await pointAt(host, attempt);
    until = Date.now() + dwell;
    return true;
  };
}
