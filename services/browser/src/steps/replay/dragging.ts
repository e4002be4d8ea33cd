import type { ActionOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import type { Point } from '../../page/protocol.ts';
import type { Approach } from '../../page/widgets/dropping.ts';
import type { World } from '../worlds/world.ts';
import { type Attempt, commit, pause, refuseCopying, restClock } from './attempt.ts';
import { moveIn } from './hovering.ts';
import { locate, nameOf, soughtIn } from './locate.ts';
import { reach } from './reach.ts';

/** How long a page at rest gets to show what the drop did. */
const dropPatience = 2000;

async function approach(world: World, { from, to }: Approach, attempt: Attempt): Promise<void> {
  await moveIn(world, from, attempt, 4);
  await moveIn(world, to, attempt, 2);
}

async function steerIntoPlace(world: World, attempt: Attempt): Promise<boolean> {
  for (let round = 0; ; round += 1) {
    const way = await world.call('steer', round);
    if (typeof way !== 'object') return way === 'ready';
    await approach(world, way, attempt);
  }
}

/** A drag that cannot be finished is called off, and let go where it began. */
async function carry(start: Point, attempt: Attempt, travel: () => Promise<boolean>): Promise<boolean> {
  const { mouse, keyboard } = attempt.page;
  await refuseCopying(attempt);
  commit(attempt);
  await mouse.down();
  let arrived = false;
  try {
    // A drag begins only once the pointer has travelled a little.
    await mouse.move(start.x + 10, start.y + 2, { steps: 3 });
    arrived = await travel();
  } finally {
    if (!arrived) {
      await mouse.move(start.x, start.y, { steps: 4 });
      await keyboard.press('Escape');
    }
    attempt.journal.prompt();
    await mouse.up();
  }
  return arrived;
}

export async function drag(action: ActionOf<'drag'>, attempt: Attempt): Promise<void> {
  const { target, destination, side, offset, grip } = action;
  const [source, goal] = [soughtIn(attempt, 'target', target), soughtIn(attempt, 'destination', destination)];
  const toEnd = side === 'first' || side === 'last';
  const where = toEnd ? `to be ${side} in its list` : `${side && side !== 'point' ? side : 'to'} ${nameOf(goal)}`;
  const end = toEnd ? undefined : await locate(goal, { ...attempt, handle: undefined });
  const { world, handle, point } = await reach(target, attempt);
  const inList = side !== undefined && side !== 'point' && (end?.world ?? world) === world;
  const drop = inList ? { side } : { offset };
  const held = await world.call('beginDrag', handle, inList ? end?.handle : undefined, drop, grip);
  if (inList && (await world.call('hasDropped'))) {
    attempt.remark = 'It was already there.';
    return;
  }
  const start = held?.point ? await moveIn(world, held.point, attempt) : point;
  const travel = async (): Promise<boolean> => {
    if (inList || !end) return steerIntoPlace(world, attempt);
    const way = await end.world.call('approachOnto', end.handle, drop);
    if (way) await approach(end.world, way, attempt);
    return way !== undefined;
  };
  if (!start || !(await carry(start, attempt, travel))) {
    throw new ActionFailure('target_blocked', `Could not drag ${nameOf(source)} ${where}.`);
  }
  // The taught effects will tell, and a drop in another frame need not change this one.
  if (!inList && (attempt.step.effects.length > 0 || end?.world !== world)) return;
  const rested = restClock(attempt, attempt.actedAt ?? 0);
  while ((await world.call('hasDropped')) === false) {
    if (rested() > dropPatience) {
      const outcome = inList ? 'it is not there' : 'nothing changed';
      throw new ActionFailure('effect_missing', `Dragged ${nameOf(source)} ${where}, but ${outcome}.`);
    }
    await pause(attempt, attempt.signal, 50);
  }
}
