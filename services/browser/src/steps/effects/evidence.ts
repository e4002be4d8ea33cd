/** When a step's outcome is shown well enough, though not just as it was taught. */
import type { Effect } from '@watch-and-learn/contracts';
import { wordsOf } from '../../page/matching/words.ts';
import type { PageText } from '../../page/protocol.ts';
import { addressOf } from './addresses.ts';
import { refusalOf } from './check-requests.ts';
import type { Expectation } from './check.ts';
import { type Happening, isSentWrite, ofKind } from './happenings.ts';
import {
  confirms,
  isLine,
  isMessage,
  keepsItsWords,
  refuses,
  rewords,
  saysTheSame,
  shapeOf,
  spellsOut,
  withoutValues,
} from './messages.ts';
import { isAffirmed, isKin, otherArrival, otherWrites } from './moved.ts';
import { carried } from './requests.ts';
import { hedges, tellsOfFailure } from './vocabulary.ts';

type TextEffect = Extract<Effect, { type: 'text' }>;

/** A page after a step, against the page before it. */
export interface Sight {
  fresh: PageText[];
  stale: PageText[];
  /** The fresh prose that was there before with other numbers, as a clock or a counter is. */
  renumbered: PageText[];
  /** Some of its rows have gone, as they do when a list is filtered. */
  thinned: boolean;
}

/** A line that is there once more, or has changed its tone, is a new one. */
export function keysOf(signs: PageText[]): string[] {
  const counts = new Map<string, number>();
  return signs.map(({ text, place, tone = '' }) => {
    const key = `${place} ${tone} ${text}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return `${key} ${counts.get(key)}`;
  });
}

export function sightOf(signs: PageText[], before: Set<string>): Sight {
  const keys = keysOf(signs);
  const fresh = signs.filter((_, index) => !before.has(keys[index] ?? ''));
  const shapes = new Set([...before].filter((key) => key.startsWith('prose ')).map(shapeOf));
  return {
    fresh,
    renumbered: fresh.filter((each) => each.place === 'prose' && shapes.has(shapeOf(keysOf([each]).join()))),
    stale: signs.filter((_, index) => before.has(keys[index] ?? '')),
    thinned: [...before.difference(new Set(keys))].some((key) => key.startsWith('item ')),
  };
}

export function isUntroubled({ tone }: PageText): boolean {
  return tone === undefined || tone === 'success' || tone === 'green';
}

/** What a page has newly said, if that is so little that it must be about the step. */
export function remarksIn({ fresh, renumbered }: Sight): PageText[] {
  const lines = fresh.filter((each) => isLine(each) && !renumbered.includes(each));
  return lines.length <= 2 ? lines.filter(isMessage) : [];
}

/** In a row, in a confirmation, or as lines of its own. In any other sentence it may be what an error is about. */
function shows(value: string, signs: PageText[]): boolean {
  const own = new Set(wordsOf(value));
  const telling = signs.filter((each) => {
    if (!isLine(each)) return false;
    if (wordsOf(each.text).every((word) => own.has(word))) return true;
    const rest = withoutValues(each.text, [value]);
    const isCalm = isUntroubled(each) && (each.place === 'item' || confirms(rest));
    return isCalm && !tellsOfFailure(rest);
  });
  const wanted = wordsOf(value).slice(0, 8).join(' ');
  return ` ${telling.flatMap(({ text }) => wordsOf(text)).join(' ')} `.includes(wanted ? ` ${wanted} ` : '');
}

/** The page shows one of the run's values anew, as it would a saved record. */
export function isListed(values: string[], { fresh }: Sight): boolean {
  return values.some((value) => /\p{L}{3}/u.test(value) && shows(value, fresh));
}

/** `wrote`: the step's write was accepted, so a notice that is still there from the last one will do. */
export function isShown({ text, echo }: TextEffect, sight: Sight, values: string[], wrote: boolean): boolean {
  const { fresh, stale, renumbered, thinned } = sight;
  if (echo) return shows(text, fresh) || (thinned && shows(text, stale));
  const own = (each: PageText): string => withoutValues(each.text, values);
  const taught = withoutValues(text, values);
  const isFurniture = (each: PageText): boolean => renumbered.includes(each) && shapeOf(own(each)) !== shapeOf(taught);
  const messages = fresh.filter((each) => isMessage(each) && !isFurniture(each));
  const isTheSame = (each: PageText): boolean => saysTheSame(taught, own(each)) && keepsItsWords(taught, own(each));
  const kept = stale.filter((each) => each.text === text || (wrote && each.place === 'notice'));
  const isReworded = (each: PageText): boolean => rewords(taught, own(each), each.tone === 'success');
  return (
    [...messages, ...kept].some((each) => each.text === text || isTheSame(each)) ||
    spellsOut(
      text,
      fresh.filter((each) => isLine(each) && !isFurniture(each) && !hedges(own(each))).map((each) => each.text),
    ) ||
    ([...messages, ...kept].some(isReworded) && !messages.some((each) => each.place === 'notice' && refuses(own(each))))
  );
}

/** What is known of a step while some of its effects are still missing. */
export interface Evidence {
  /** Since it acted. */
  happenings: Happening[];
  /** Those that answered for an effect. */
  came: Happening[];
  /** Its taught text has been shown. */
  confirmed: boolean;
  sight: Sight;
  /** Where the clicked link points, if it has the taught caption. */
  link?: string;
}

/** What stands in for a missing effect: another happening, or `true` if the rest is proof enough. */
export function standIn(expectation: Expectation, evidence: Evidence): Happening | boolean {
  const { effect, values } = expectation;
  const { happenings, came, confirmed, sight, link } = evidence;
  const writes = ofKind(came, 'request').filter(isSentWrite);
  const listed = isListed(values, sight);
  switch (effect.type) {
    case 'request': {
      const others = otherWrites(expectation, happenings).filter((each) => !came.includes(each));
      if (others.some((each) => each.status === undefined || refusalOf(each, effect))) return false;
      const ledOn = ofKind(came, 'navigation').length > 0;
      const found = others.find((each) => {
        const aboutValues = carried(each, values).length > 0;
        if (isKin(effect.url, each.url)) return true;
        return confirmed ? aboutValues || others.length === 1 : aboutValues && (ledOn || isAffirmed(each));
      });
      return found ?? false;
    }
    case 'navigation': {
      const arrival = otherArrival(effect.url, happenings);
      const wentThrough = writes.length > 0 && (confirmed || listed || writes.some(isAffirmed));
      if (!arrival) return wentThrough && confirmed && ofKind(happenings, 'navigation').length === 0;
      const isWhereLinkPoints =
        link !== undefined && !expectation.slotted && addressOf(link) === addressOf(arrival.url);
      return (wentThrough || isWhereLinkPoints || (!expectation.slotted && isKin(effect.url, arrival.url))) && arrival;
    }
    case 'text': {
      // A notice that says something else may be a refusal in words that are not known here.
      const notices = sight.fresh
        .filter(({ place }) => place === 'notice')
        .map(({ text }) => withoutValues(text, values));
      const remarks = remarksIn(sight).map(({ text }) => withoutValues(text, values));
      if (writes.length === 0 || [...notices, ...remarks].some((text) => refuses(text) || hedges(text))) return false;
      const affirmed = writes.some(isAffirmed);
      if (effect.echo) return affirmed || notices.some(confirms);
      return affirmed || (listed && notices.length === 0);
    }
    default:
      return false;
  }
}
