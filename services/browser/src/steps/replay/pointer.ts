import type { ActionOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { type Attempt, commit, pause } from './attempt.ts';
import { locate, nameOf, soughtIn } from './locate.ts';
import { find, reach } from './reach.ts';

/** Where the pointer is. Nothing interrupts it, so that no button or key is left down. */
export async function clickHere(attempt: Attempt, how: Partial<ActionOf<'click'>> = {}): Promise<void> {
  const { mouse, keyboard } = attempt.page;
  const { button, count = 1, modifiers = [] } = how;
  commit(attempt);
  for (const key of modifiers) await keyboard.down(key);
  for (let clickCount = 1; clickCount <= count; clickCount += 1) {
    await Promise.all([mouse.down({ button, clickCount }), mouse.up({ button, clickCount })]);
  }
  for (const key of modifiers) await keyboard.up(key);
}

export async function click(action: ActionOf<'click'>, attempt: Attempt): Promise<void> {
  await reach(action.target, attempt);
  await clickHere(attempt, action);
}

export async function hover({ target }: ActionOf<'hover'>, attempt: Attempt): Promise<void> {
  await reach(target, attempt);
  commit(attempt);
}

export async function drag({ target, destination }: ActionOf<'drag'>, attempt: Attempt): Promise<void> {
  const { mouse, keyboard } = attempt.page;
  const end = await locate(soughtIn(attempt, 'destination', destination), attempt);
  const { point = { x: 0, y: 0 } } = await reach(target, attempt);
  commit(attempt);
  await mouse.down();
  try {
    // A drag begins only once the pointer has travelled a little.
    await mouse.move(point.x + 8, point.y + 8, { steps: 2 });
    await reach(end.target, { ...attempt, step: { ...attempt.step, slots: [] } }, 'destination');
  } catch (error) {
    await keyboard.press('Escape');
    throw error;
  } finally {
    await mouse.up();
  }
}

export async function check({ target, checked }: ActionOf<'check'>, attempt: Attempt): Promise<void> {
  const sought = soughtIn(attempt, 'target', target);
  const wanted = checked ? 'ticked' : 'unticked';
  const found = await find(sought, attempt);
  if ((await found.world.call('stateOf', found.handle))?.checked === checked) {
    attempt.remark = `It was already ${wanted}.`;
    return;
  }
  const { world, handle } = await reach(target, attempt);
  await clickHere(attempt);
  // A page may show the new state only when its server has agreed, and may replace or remove the box.
  const deadline = Date.now() + 2000;
  while ((await world.call('stateOf', handle))?.checked === !checked) {
    if (Date.now() > deadline && !attempt.journal.isBusy(attempt.actedAt ?? 0)) {
      throw new ActionFailure('effect_missing', `Clicked ${nameOf(sought)}, but it did not become ${wanted}.`);
    }
    await pause(attempt, attempt.signal);
  }
}
