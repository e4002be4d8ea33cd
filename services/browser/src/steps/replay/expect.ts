/** A check that someone added to a routine. It only looks. */
import { unescape } from 'node:querystring';
import type { ActionOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { fold, wordsOf } from '../../page/matching/words.ts';
import { within } from '../../waiting.ts';
import { type Attempt, patience, pause, restClock, takePicture } from './attempt.ts';
import { lookAt } from './page-signs.ts';

type Check = ActionOf<'expect'>;

export interface Seen {
  url: string;
  lines: string[];
  /** Every frame answered, so what is not in `lines` is not on the page. */
  isWhole: boolean;
}

const framePatience = 3000;
/** An error that is still on its way is absent too, so absence counts only on a page that has been at rest. */
const restBeforeAbsence = 700;
const longestQuotation = 160;
const inWord = /[\p{N}\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

/** In any letter case and spacing, but not as part of a longer word or number: “Ann” is not in “Anna”, nor 5 in 5.50. */
export function holdsPhrase(text: string, phrase: string): boolean {
  const [whole, part] = [fold(text), fold(phrase)];
  const joins = (edge: string, next: string, beyond: string): boolean =>
    inWord.test(edge) && (inWord.test(next) || /^\d[.,]\d$/.test(edge + next + beyond));
  for (let start = whole.indexOf(part); part && start >= 0; start = whole.indexOf(part, start + 1)) {
    const end = start + part.length;
    const isCut =
      joins(whole.charAt(start), whole.charAt(start - 1), whole.charAt(start - 2)) ||
      joins(whole.charAt(end - 1), whole.charAt(end), whole.charAt(end + 1));
    if (!isCut) return true;
  }
  return false;
}

export function isMet({ condition, value }: Check, { url, lines, isWhole }: Seen): boolean {
  if (condition === 'address')
    return [url, unescape(url), unescape(url.replaceAll('+', ' '))].some((form) => holdsPhrase(form, value));
  const isShown = holdsPhrase(lines.join(' '), value);
  return condition === 'text' ? isShown : isWhole && !isShown;
}

async function look({ condition }: Check, { tabs, worlds, layout }: Attempt): Promise<Seen> {
  const page = tabs.current();
  const read = worlds.of(page).map(async (world) => {
    if (condition === 'address') return [];
    const [placement, lines] =
      (await within(framePatience, Promise.all([layout.place(world), world.call('shownLines')]))) ?? [];
    return placement?.visible === false ? [] : lines;
  });
  const frames = await Promise.all(read);
  return {
    url: page.url(),
    lines: frames.flatMap((lines) => lines ?? []),
    isWhole: frames.length > 0 && frames.every((lines) => lines !== undefined),
  };
}

function nearestLine(lines: string[], value: string): string | undefined {
  const wanted = new Set(wordsOf(value));
  const scored = lines.map((line) => ({ line, shared: new Set(wordsOf(line)).intersection(wanted).size }));
  return scored.filter(({ shared }) => shared > 0).sort((a, b) => b.shared - a.shared)[0]?.line;
}

async function failureOf({ condition, value }: Check, seen: Seen, attempt: Attempt): Promise<ActionFailure> {
  const { url, lines, isWhole } = seen;
  if (condition === 'address')
    return new ActionFailure('check_failed', `The address should have "${value}" in it, but it is ${url}.`);
  if (condition === 'no_text' && !isWhole && !holdsPhrase(lines.join(' '), value))
    return new ActionFailure('check_failed', `Part of ${url} could not be read, so it may be showing "${value}".`);

  const { fresh } = await lookAt(attempt, new Set());
  const notice = fresh.find(({ place, tone }) => place === 'notice' || (place !== 'field' && tone === 'error'));
  const telling =
    condition === 'text'
      ? [notice?.text, nearestLine(lines, value)]
      : [lines.find((line) => holdsPhrase(line, value)) ?? value];
  const quoted = (telling.some(Boolean) ? [...new Set(telling)] : lines.slice(0, 3)).flatMap((line) =>
    // A line is left out whole, as a secret that is cut in two would escape its mask.
    line && line.length <= longestQuotation ? `"${line}"` : [],
  );
  const expected = `The page should ${condition === 'text' ? '' : 'not '}show "${value}"`;
  const says = quoted.length > 0 ? `, which says ${quoted.join(' and ')}` : '';
  return new ActionFailure(
    'check_failed',
    `${expected}, but it does${condition === 'text' ? ' not' : ''}. The browser is at ${url}${says}.`,
  );
}

export async function expect(check: Check, attempt: Attempt): Promise<void> {
  if (!['text', 'no_text', 'address'].includes(check.condition))
    throw new ActionFailure('check_failed', `This release cannot check for "${check.condition}".`);
  if (!check.value.trim()) throw new ActionFailure('check_failed', 'With these values there is nothing to look for.');
  const rest = restClock(attempt, attempt.previousAt);
  for (;;) {
    const rested = rest();
    const seen = await look(check, attempt);
    if (isMet(check, seen) && (check.condition !== 'no_text' || rested >= restBeforeAbsence))
      return takePicture(attempt);
    if (rested > patience) throw await failureOf(check, seen, attempt);
    await pause(attempt, attempt.signal, 100);
  }
}
