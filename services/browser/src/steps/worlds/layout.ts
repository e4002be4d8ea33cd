import type { Bounds, Target } from '@watch-and-learn/contracts';
import type { Point, View, Viewport } from '../../page/protocol.ts';
import { addressOf } from '../effects/addresses.ts';
import { within } from '../../waiting.ts';
import type { World } from './world.ts';
import type { Worlds } from './worlds.ts';

/** Where a document is: in which frames, and where its own coordinates begin in the tab's. */
export interface Placement {
  frames: NonNullable<Target['frames']>;
  offset: Point;
  visible: boolean;
  viewport: Viewport;
}

const unknown: Placement = { frames: [], offset: { x: 0, y: 0 }, visible: false, viewport: { x: 0, y: 0, scale: 1 } };
const patience = 1000;

export function onScreen({ x, y, width, height }: Bounds, { offset, viewport }: Placement): Bounds {
  const { scale } = viewport;
  return {
    x: Math.round(viewport.x + (offset.x + x) * scale),
    y: Math.round(viewport.y + (offset.y + y) * scale),
    width: Math.round(width * scale),
    height: Math.round(height * scale),
  };
}

/** Completes a target that one document has described. */
export function placed(target: Target, placement: Placement): Target {
  const frames = placement.frames.length > 0 ? placement.frames : undefined;
  return { ...target, frames, bounds: target.bounds && onScreen(target.bounds, placement) };
}

/** Remembers each answer, since a click can close the frame it was made in, or leave the page. */
export class Layout {
  readonly #worlds: Worlds;
  readonly #known = new WeakMap<World, Placement>();
  readonly #owners = new WeakMap<World, Promise<number | undefined>>();

  constructor(worlds: Worlds) {
    this.#worlds = worlds;
  }

  async owner(world: World): Promise<{ parent: World; handle: number } | undefined> {
    const parent = this.#worlds.parentOf(world);
    if (!parent) return undefined;
    const asked = this.#owners.get(world) ?? parent.ownerOf(world.context.frameId);
    this.#owners.set(world, asked);
    const handle = await asked;
    if (handle === undefined) this.#owners.delete(world);
    return handle === undefined ? undefined : { parent, handle };
  }

  /** A top document's own `view` saves asking it. */
  async place(world: World, view?: View): Promise<Placement> {
    const measuring = this.#worlds.isTop(world) ? this.#placeTop(world, view) : this.#placeFrame(world);
    const placement = await within(patience, measuring);
    if (placement) this.#known.set(world, placement);
    const frames = this.#worlds.isTop(world) ? [] : [{ url: addressOf(world.url) }];
    return this.#known.get(world) ?? { ...unknown, frames, visible: frames.length === 0 };
  }

  async #placeTop(world: World, view: View | undefined): Promise<Placement | undefined> {
    const viewport = view?.viewport ?? (await world.call('viewport'));
    return viewport && { ...unknown, visible: true, viewport };
  }

  async #placeFrame(world: World): Promise<Placement | undefined> {
    const owner = await this.owner(world);
    if (!owner) return undefined;
    const [outer, frame] = await Promise.all([this.place(owner.parent), owner.parent.call('frameOwner', owner.handle)]);
    if (!frame) return undefined;
    return {
      frames: [...outer.frames, { url: addressOf(world.url), name: frame.name, path: frame.path }],
      offset: { x: outer.offset.x + frame.offset.x, y: outer.offset.y + frame.offset.y },
      visible: outer.visible && frame.visible,
      viewport: outer.viewport,
    };
  }
}
