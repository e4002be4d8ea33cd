import { ActionFailure } from '../../../action-failure.ts';
import { fittingOffers, leadingName } from '../../../page/lists/fitting.ts';
import { type Sought, wordingFields, wordingsOf } from '../../../page/matching/conditions.ts';
import { type Attempt, patience, pause } from '../attempt.ts';
import type { Located } from '../locate.ts';
import { askFrames, isLoading, located, mayTurnPages, runErrand } from './errands.ts';
import { Pages } from './pages.ts';

/** How long a list must stand unchanged. One for the half-typed text may hold a longer name and lack its rival. */
const steadiness = { equal: 100, longer: 700, tied: 1500, lacking: 1500 };
const loadPatience = 15_000;

/** Many sites find "Paris, France" by "Paris" but not by all of it. */
function shorterTexts(typed: string): string[] {
  const texts = [leadingName(typed), /^\S{2,}(?=\s)/.exec(leadingName(typed))?.[0] ?? ''];
  return [...new Set(texts)].filter((text) => text !== '' && text !== typed.trim());
}

function quoted(offers: { text: string }[]): string {
  return offers
    .slice(0, 5)
    .map(({ text }) => `"${text}"`)
    .join(', ');
}

/** `lookPlainly` finds an element with just that caption, for a page on which no suggestions can be made out. */
export async function locateSuggestion(
  { target, slotted }: Sought,
  attempt: Attempt,
  lookPlainly: () => Promise<Located | undefined>,
): Promise<Located> {
  const field = wordingFields.findLast((each) => slotted.includes(each));
  const value = (field ? target[field] : (target.text ?? wordingsOf(target)[0])) ?? '';
  const creates = target.classes?.some((name) => /create|\bnew\b|\badd\b/i.test(name));
  const [began, pages] = [Date.now(), new Pages(target, attempt)];
  let last = { print: '', since: began };
  let shorter: string[] | undefined;
  for (;;) {
    const lists = await askFrames(attempt, (world) => world.call('readOffers', target));
    const [list] = lists.sort((one, other) => other.typedAt - one.typedAt);
    const offers = list?.offers ?? [];
    const [print, now] = [JSON.stringify(offers.map(({ text }) => text)), Date.now()];
    const loading =
      now - began < loadPatience && isLoading(attempt, Math.max(attempt.previousAt, (list?.typedAt ?? 0) - 500));
    if (print !== last.print || loading) last = { print, since: now };
    const steady = now - began > 2 * loadPatience ? Infinity : now - last.since;
    const { fitting, equal } = fittingOffers(value, offers, creates);
    const [best, rival] = equal || field ? fitting : [];

    if (list && best && !rival && steady > steadiness[equal ? 'equal' : 'longer']) {
      const found = await located({ world: list.world, handle: best.handle }, attempt);
      if (found) return found;
    }
    if (rival && steady > steadiness.tied) {
      throw new ActionFailure('target_ambiguous', `More than one suggestion fits "${value}": ${quoted(fitting)}.`);
    }
    if (!best && steady > steadiness.lacking) {
      const plain = offers.length === 0 ? await lookPlainly() : undefined;
      if (plain) return plain;
      if (offers.length > 1 && steady < Infinity && (await pages.turn())) continue;
      shorter ??= list && mayTurnPages(attempt) ? shorterTexts(list.typed) : [];
      const text = shorter.shift();
      if (list && text) {
        await runErrand({ world: list.world, handle: list.field }, { type: text }, attempt);
        attempt.turned?.(now);
        last = { print, since: Date.now() };
      } else if (steady > (offers.length > 0 ? patience / 2 : patience)) {
        const offered = offers.length > 0 ? `The page suggests ${quoted(offers)}` : 'The page suggests nothing';
        throw new ActionFailure('target_not_found', `Could not find the suggestion "${value}". ${offered}.`);
      }
    }
    await pause(attempt, attempt.signal, 40);
  }
}
