import type { Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import type { Sought } from '../../page/matching/conditions.ts';
import type { Aim, Point } from '../../page/protocol.ts';
import type { Held } from '../worlds/elements.ts';
import type { World } from '../worlds/world.ts';
import { type Attempt, patience, pause, restClock, takePicture } from './attempt.ts';
import { Dismisser } from './dismiss.ts';
import { hoverHostsOf, wakeByHover } from './hovering.ts';
import { locate, type Located, nameOf, soughtIn } from './locate.ts';

export interface Reached extends Located {
  /** In the tab's coordinates. The pointer is there. None for a field that only the keyboard can reach. */
  point: Point | undefined;
}

async function outOfFrames(world: World, aim: Aim | undefined, attempt: Attempt): Promise<Aim> {
  if (!aim) return { gone: true };
  if (!('point' in aim) || attempt.worlds.isTop(world)) return aim;
  const owner = await attempt.layout.owner(world);
  if (!owner) return { gone: true };
  return outOfFrames(owner.parent, await owner.parent.call('aimThrough', owner.handle, aim.point), attempt);
}

/** Moving the pointer can open a menu or a tooltip over the target, so the point is checked again afterwards. */
async function pointAt({ world, handle }: Held, inner: Aim | undefined, attempt: Attempt): Promise<Aim> {
  const aim = await outOfFrames(world, inner, attempt);
  if (!inner || !('point' in inner) || !('point' in aim)) return aim;
  attempt.signal.throwIfAborted();
  await attempt.page.mouse.move(aim.point.x, aim.point.y);
  if (!(await world.call('reaches', handle, inner.point)))
    return { obstacle: 'it moves away or is covered when pointed at' };
  const after = await outOfFrames(world, inner, attempt);
  const stayed = 'point' in after && after.point.x === aim.point.x && after.point.y === aim.point.y;
  return stayed ? aim : { obstacle: 'its frame is still moving' };
}

async function moveTo(held: Held, centre: boolean, attempt: Attempt): Promise<Aim> {
  return pointAt(held, await held.world.call('aim', held.handle, centre), attempt);
}

/** A cover that goes by itself, such as a spinner's, gets this long to do so. */
const coverPatience = 100;

const dismissers = new WeakMap<Attempt, Dismisser>();

/** Only for a taught step: whoever points at an element by its handle has seen what covers it. */
function dismisserOf(attempt: Attempt): Dismisser | undefined {
  if (attempt.handle !== undefined && !attempt.errand) return undefined;
  const dismisser = dismissers.get(attempt) ?? new Dismisser(attempt, (control) => moveTo(control, false, attempt));
  dismissers.set(attempt, dismisser);
  return dismisser;
}

async function locateBehindWalls(sought: Sought, attempt: Attempt): Promise<Located> {
  try {
    return await locate(sought, attempt);
  } catch (error) {
    const isMissing = error instanceof ActionFailure && error.code === 'target_not_found';
    const mayBeHidden = isMissing && attempt.actedAt === undefined && !sought.target.dismisses;
    if (mayBeHidden && (await dismisserOf(attempt)?.removeWall())) return locate(sought, attempt);
    // A notice keeps the pointer from the row or menu that would show the target.
    const [host] = mayBeHidden ? await hoverHostsOf(sought, attempt) : [];
    if (host && (await dismisserOf(attempt)?.uncover(host))) return locate(sought, attempt);
    throw error;
  }
}

/** A key needs no free point on its target, but an inert page takes none. */
async function locateForKeys(sought: Sought, attempt: Attempt): Promise<Located> {
  const located = await locateBehindWalls(sought, attempt);
  const isInert = await located.world.call('isInert', located.handle);
  return isInert && (await dismisserOf(attempt)?.uncover(located)) ? locateForKeys(sought, attempt) : located;
}

/** Notes the target as it was found, before anything is done to it. */
export async function identify(sought: Sought, attempt: Attempt): Promise<Located> {
  const located = await (attempt.step.action.type === 'press' ? locateForKeys : locateBehindWalls)(sought, attempt);
  const { action } = attempt.done;
  const identity = located.target.row?.identity ?? sought.target.row?.identity;
  const target = { ...located.target, row: located.target.row && { ...located.target.row, identity } };
  if ('target' in action && attempt.actedAt === undefined) {
    attempt.done = { ...attempt.done, action: { ...action, target }, origin: located.world.origin };
  }
  return { ...located, target };
}

/** Notes the screen as it was, too. */
export async function find(sought: Sought, attempt: Attempt): Promise<Located> {
  const located = await identify(sought, attempt);
  await takePicture(attempt);
  return located;
}

/** The picture and the pointer each wait for a frame. They share one, unless the move would change what is pictured. */
async function pictureAndMoveTo(located: Located, centre: boolean, attempt: Attempt): Promise<Aim> {
  const picture = takePicture(attempt);
  const move = async (): Promise<Aim> => {
    // Pointing can also move a secret out from under its cover.
    const mustBeStill = attempt.step.action.type === 'hover' || !attempt.vault.isEmpty();
    const inPlace = mustBeStill || centre ? undefined : await located.world.call('aimInPlace', located.handle);
    if (inPlace) return pointAt(located, inPlace, attempt);
    await picture;
    return moveTo(located, centre, attempt);
  };
  return (await Promise.all([move(), picture]))[0];
}

/** Finds the target, unless it has just been `found`, scrolls to it and puts the pointer where nothing covers it. */
export async function reach(target: Target, attempt: Attempt, found?: Located): Promise<Reached> {
  const sought = soughtIn(attempt, 'target', target);
  let rested = restClock(attempt, attempt.previousAt);
  let blurred = false;
  for (let round = 0; ; round += 1) {
    const located = (round === 0 && found) || (await identify(sought, attempt));
    const { world, handle } = located;
    const aim = await pictureAndMoveTo(located, round % 4 === 1, attempt);
    if ('point' in aim) return { ...located, point: aim.point };
    await wakeByHover(located, attempt);
    const typing = attempt.step.action.type === 'type';
    if (typing && (await world.call('isBehindItsEditor', handle))) return { ...located, point: undefined };
    const rest = rested();
    const dismisser = rest > coverPatience ? dismisserOf(attempt) : undefined;
    if (await dismisser?.uncover(located)) {
      rested = restClock(attempt, attempt.previousAt);
      continue;
    }
    if (rest > patience) {
      const obstacle = 'obstacle' in aim ? aim.obstacle : 'the page keeps replacing it';
      const notice = dismisser?.standing ? ` The page shows "${dismisser.standing}".` : '';
      throw new ActionFailure('target_blocked', `Found ${nameOf(sought)}, but ${obstacle}.${notice}`);
    }
    if (!blurred && rest > 500) {
      // The last field's suggestions may be in the way, or the form may wait for that field to be left.
      blurred = true;
      await world.call('blur');
    }
    await pause(attempt, attempt.signal, 40);
  }
}
