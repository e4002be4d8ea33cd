import type { Effect, Target } from '@watch-and-learn/contracts';
import { essence } from '../../page/matching/words.ts';
import { addressOf, isDeadEnd, isSameAddress, segmentsOf } from './addresses.ts';
import { findRequest } from './check-requests.ts';
import { findDownload } from './downloads.ts';
import { type Happening, ofKind } from './happenings.ts';
import { asksTheSame } from './messages.ts';

/** A target that a parameter picked, as the step describes it and as it was found. */
export interface Choice {
  taught: Target;
  found: Target;
}

export interface Expectation {
  effect: Effect;
  slotted: boolean;
  /** A parameter picked the step's target, which may lead anywhere. */
  picked: boolean;
  /** The step types, and the page may send each stage of the text. */
  typing?: boolean;
  /** The latest in this run. */
  choice?: Choice;
  values: string[];
}

export type Finding =
  { came: Happening } | { refused: string; unlessConfirmed?: Happening } | { underWay: true } | undefined;

export function linkOf(target: Target | undefined, base: string): string | undefined {
  const href = target?.attributes.href;
  return href && /^(https?:|[^#:]+$|#[!/])/.test(href) ? URL.parse(href, base)?.href : undefined;
}

/** A picked link may lead anywhere, but not by a redirect to another kind of page, unless the taught one did so too. */
function isWherePickLeads(taught: string, actual: string, { choice, values }: Expectation): boolean {
  const [taughtLink, link] = [linkOf(choice?.taught, taught), linkOf(choice?.found, actual)];
  const got = segmentsOf(actual);
  if (link && addressOf(link) === addressOf(actual)) return true;
  if (isDeadEnd(actual) && !isDeadEnd(taught)) return values.some((value) => got.map(essence).includes(essence(value)));
  if (!link || !taughtLink || addressOf(taughtLink) !== taught) return true;
  const asked = segmentsOf(link);
  return [asked.length, segmentsOf(taught).length].includes(got.length) || asked.every((each) => got.includes(each));
}

function isArrivalAt(url: string, arrival: { url: string; from?: string }, expectation: Expectation): boolean {
  if (arrival.url === 'chrome-error://chromewebdata/') return false;
  const renamed = !isDeadEnd(arrival.url) && addressOf(arrival.url) !== addressOf(arrival.from ?? '');
  if (!url.startsWith('http') || isSameAddress(url, arrival.url, { ...expectation, renamed })) return true;
  return expectation.picked && isWherePickLeads(url, arrival.url, expectation);
}

function findArrival(expectation: Expectation, kind: 'navigation' | 'popup', url: string, all: Happening[]): Finding {
  const popups = ofKind(all, 'popup').map((popup) => popup.tab);
  const arrival = [...ofKind(all, kind), ...ofKind(all, 'navigation').filter((each) => popups.includes(each.tab))].find(
    (each) => isArrivalAt(url, each, expectation),
  );
  if (!arrival) return undefined;
  const page = ofKind(all, 'request').findLast(
    (each) => each.document && addressOf(each.url) === addressOf(arrival.url),
  );
  const status = page?.status ?? 0;
  return status >= 400 ? { refused: `the site answered ${addressOf(arrival.url)} with ${status}` } : { came: arrival };
}

/** Looks for an effect among what has happened. Texts are read from the page instead. */
export function findEffect(expectation: Expectation, happenings: Happening[]): Finding {
  const { effect } = expectation;
  switch (effect.type) {
    case 'request':
      return findRequest(effect, expectation, ofKind(happenings, 'request'));
    case 'navigation':
    case 'popup':
      return findArrival(expectation, effect.type, effect.url, happenings);
    case 'dialog': {
      const [dialog] = ofKind(happenings, 'dialog');
      if (!dialog) return undefined;
      const { taught, found } = expectation.choice ?? {};
      return asksTheSame(effect.message, dialog.message, taught?.row?.texts ?? [], found?.row?.texts ?? [])
        ? { came: dialog }
        : { refused: `the page said "${dialog.message}" where it had said "${effect.message}"` };
    }
    case 'download':
      return findDownload(effect, happenings);
    case 'text':
      return undefined;
  }
}

export function describeEffect(effect: Effect): string {
  switch (effect.type) {
    case 'request':
      return `the page did not send ${effect.method} ${effect.url}`;
    case 'navigation':
      return `${effect.url} did not open`;
    case 'popup':
      return `${effect.url} did not open in a new tab`;
    case 'dialog':
      return `the page did not ask "${effect.message}"`;
    case 'download':
      return `the page downloaded nothing like "${effect.name}"`;
    case 'text':
      return `"${effect.text}" did not appear`;
  }
}
