import { isPlainRefusal } from '../effects/refusal.ts';
import type { Attempt } from './attempt.ts';
import type { Memory } from './await-effects.ts';
import { sightOf } from '../effects/evidence.ts';
import { checkNotHeldBack, lookAt } from './page-signs.ts';

/** For a step that acted and then failed. */
export async function wasRefused(attempt: Attempt, { said, values }: Memory): Promise<boolean> {
  const { tabs, journal, step, actedAt = 0 } = attempt;
  const dialog = tabs.dialog();
  // Without what the page said before, its standing warnings would count.
  const sight = dialog || said.size === 0 ? sightOf([], said) : await lookAt(attempt, said);
  const stopped = dialog
    ? dialog.type === 'alert'
    : await checkNotHeldBack(attempt).then(
        () => false,
        () => true,
      );
  return isPlainRefusal({ effects: step.effects, values, sight, happenings: journal.since(actedAt) }, stopped);
}
