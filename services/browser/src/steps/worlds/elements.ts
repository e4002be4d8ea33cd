import type { PageElement } from '@watch-and-learn/contracts';
import type { Page } from 'playwright-core';
import { type Layout, placed } from './layout.ts';
import type { World } from './world.ts';
import type { Worlds } from './worlds.ts';

export interface Held {
  world: World;
  handle: number;
}

export function nameOfHeld({ world, handle }: Held): string {
  return `${world.serial}.${handle}`;
}

export async function listElements(page: Page, worlds: Worlds, layout: Layout): Promise<PageElement[]> {
  await worlds.ready(page);
  const lists = await Promise.all(
    worlds.of(page).map(async (world) => {
      const placement = await layout.place(world);
      const listed = placement.visible ? await world.call('listElements') : [];
      return (listed ?? []).map((element) => ({
        ...element,
        handle: nameOfHeld({ world, handle: element.handle }),
        origin: world.origin,
        target: placed(element.target, placement),
      }));
    }),
  );
  return lists.flat();
}

export function heldBy(handle: string, page: Page, worlds: Worlds): Held | undefined {
  const [serial, element] = handle.split('.').map(Number);
  const world = worlds.of(page).find((each) => each.serial === serial);
  return world && element !== undefined ? { world, handle: element } : undefined;
}
