import type { ActionOf, Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import type { Point } from '../../page/protocol.ts';
import { within } from '../../waiting.ts';
import { type Attempt, commit, pause, takePicture } from './attempt.ts';
import { moveIn, noteHover } from './hovering.ts';
import { type Located, nameOf, soughtIn } from './locate.ts';
import { identify, reach } from './reach.ts';

type Manner = Partial<ActionOf<'click'>>;

const mostClickTries = 5;

/**
 * Where the pointer is. Nothing interrupts it, so that no button or key is left down.
 * False if the element had moved away, in which case the page heard nothing.
 */
export async function clickHere({ world, handle }: Located, attempt: Attempt, how: Manner = {}): Promise<boolean> {
  const { mouse, keyboard } = attempt.page;
  const { button, count = 1, modifiers = [] } = how;
  const { actedAt } = attempt;
  if (!(await world.call('guardClick', handle))) return false;
  let missed: boolean | undefined;
  try {
    commit(attempt);
    for (const key of modifiers) await keyboard.down(key);
    for (let clickCount = 1; clickCount <= count; clickCount += 1) {
      await Promise.all([mouse.down({ button, clickCount }), mouse.up({ button, clickCount })]);
    }
    for (const key of modifiers) await keyboard.up(key);
  } finally {
    // A page that does not answer is leaving, so it had the click.
    missed = await within(1000, world.call('endGuard'));
  }
  if (missed) attempt.actedAt = actedAt;
  return !missed;
}

async function moveWithin({ world, handle }: Located, offset: Point, attempt: Attempt): Promise<void> {
  const point = await world.call('pointIn', handle, offset);
  if (!point) throw new ActionFailure('target_blocked', 'The place that was clicked is now outside the drawing.');
  await moveIn(world, point, attempt);
}

async function clickOn(target: Target, attempt: Attempt, how?: Manner, found?: Located): Promise<Located> {
  for (let tries = 0; tries < mostClickTries; tries += 1) {
    const reached = await reach(target, attempt, tries === 0 ? found : undefined);
    if (how?.offset) await moveWithin(reached, how.offset, attempt);
    if (await clickHere(reached, attempt, how)) return reached;
  }
  const name = nameOf(soughtIn(attempt, 'target', target));
  throw new ActionFailure('target_blocked', `Found ${name}, but it keeps moving away from the pointer.`);
}

export async function click(action: ActionOf<'click'>, attempt: Attempt): Promise<void> {
  await clickOn(action.target, attempt, action);
}

export async function hover({ target }: ActionOf<'hover'>, attempt: Attempt): Promise<void> {
  await reach(target, attempt);
  commit(attempt);
  noteHover(attempt);
}

export async function check({ target, checked }: ActionOf<'check'>, attempt: Attempt): Promise<void> {
  const sought = soughtIn(attempt, 'target', target);
  const wanted = checked ? 'ticked' : 'unticked';
  const found = await identify(sought, attempt);
  if ((await found.world.call('stateOf', found.handle))?.checked === checked) {
    await takePicture(attempt);
    attempt.remark = `It was already ${wanted}.`;
    return;
  }
  const { world, handle } = await clickOn(target, attempt, undefined, found);
  // A page may show the new state only when its server has agreed, and may replace or remove the box.
  const deadline = Date.now() + 2000;
  while ((await world.call('stateOf', handle))?.checked === !checked) {
    if (Date.now() > deadline && !attempt.journal.isBusy(attempt.actedAt ?? 0)) {
      throw new ActionFailure('effect_missing', `Clicked ${nameOf(sought)}, but it did not become ${wanted}.`);
    }
    await pause(attempt, attempt.signal);
  }
}
