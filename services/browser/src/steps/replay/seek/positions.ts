import type { Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../../action-failure.ts';
import { type Attempt, patience, pause, restClock } from '../attempt.ts';
import type { Located } from '../locate.ts';
import { located, mayTurnPages, runErrand } from './errands.ts';
import { Pages, type Shown } from './pages.ts';
import { turnerFor } from './route.ts';

/** Any entry would fit, so the list must have stopped changing, and have had time to follow what was typed. */
const steadiness = 300;
const typingLag = 1000;

async function steadyLeaf(pages: Pages, attempt: Attempt, least: number): Promise<Shown | undefined> {
  const rested = restClock(attempt, attempt.previousAt);
  let last = { print: '', since: 0 };
  for (;;) {
    const [leaf, rest, now] = [await pages.read(), rested(), Date.now()];
    if (leaf?.print !== last.print) last = { print: leaf?.print ?? '', since: now };
    const enteredAt = (await leaf?.world.call('lastEnteredAt')) ?? 0;
    const steady = Math.min(rest, now - last.since) > steadiness && now - enteredAt > typingLag;
    if (rest > patience || (leaf && steady && (leaf.count >= least || rest > typingLag))) return leaf;
    await pause(attempt, attempt.signal, 50);
  }
}

/** Counts on through later pages, from the first one only: "the second" on page 3 means on that page. */
async function turnTo(wanted: number, first: Shown, pages: Pages): Promise<{ leaf: Shown; before: number }> {
  let [leaf, before] = [first, 0];
  const isAtStart = !turnerFor(first, 'previous', 1);
  // A list that draws only what is in view cannot be counted by what is there.
  const goesOn = (): boolean =>
    wanted === Infinity ? isAtStart || leaf.scroll.drawn : isAtStart && !leaf.scroll.drawn;
  while (before + leaf.count < wanted && goesOn()) {
    const way = turnerFor(leaf, 'next', 1)?.way;
    const after = (await pages.step(leaf, 'next')) ? await pages.read() : undefined;
    if (!after) break;
    if (way !== undefined && way !== 'more') before += leaf.count;
    leaf = after;
  }
  return { leaf, before };
}

/** The taught control in the entry that a parameter counts off, whatever that entry says. */
export async function locateByPosition(target: Target, attempt: Attempt): Promise<Located> {
  const position = target.item?.position ?? '';
  const wanted = position === 'last' ? Infinity : Number(position);
  if (!/^(last|[1-9]\d*)$/.test(position))
    throw new ActionFailure('invalid_action', `"${position}" is no position in a list.`);
  const name = position === 'last' ? 'the last entry' : `entry ${position}`;
  const missing = (reason: string): ActionFailure =>
    new ActionFailure('target_not_found', `Could not find ${name} of the list on ${attempt.page.url()}. ${reason}`);

  const pages = new Pages(target, attempt);
  const first = await steadyLeaf(pages, attempt, wanted === Infinity ? 1 : wanted);
  if (!first) throw missing('There is no such list.');
  if (first.scroll.drawn && first.scroll.previous && wanted !== Infinity)
    throw missing('Its beginning is not on show.');
  const { leaf, before } = await turnTo(wanted, first, pages);
  if (pages.isCutShort()) throw missing(pages.extent().trim());
  const index = wanted === Infinity ? leaf.count - 1 : wanted - before - 1;
  if (index >= leaf.count) throw missing(`It has only ${before + leaf.count}.${pages.extent()}`);

  const { world } = leaf;
  let found = await world.call('findInEntry', target, index);
  if (found && 'entry' in found && mayTurnPages(attempt)) {
    await runErrand({ world, handle: found.entry }, { point: true }, attempt);
    found = await world.call('findInEntry', target, index);
  }
  if (found && 'tied' in found)
    throw new ActionFailure('target_ambiguous', `More than one element fits ${name} of the list.`);
  const result = found && 'handle' in found ? await located({ world, handle: found.handle }, attempt) : undefined;
  if (result) return result;
  throw missing(
    found && 'text' in found ? `"${found.text}" has no such ${target.role ?? target.tag}.` : 'The list has changed.',
  );
}
