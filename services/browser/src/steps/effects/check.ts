import type { Effect } from '@watch-and-learn/contracts';
import { addressOf, isSameAddress, isSameOrigin, segmentsOf } from './addresses.ts';
import { type Exchange, type Happening, ofKind } from './happenings.ts';
import { saysTheSame } from './messages.ts';

export interface Expectation {
  effect: Effect;
  slotted: boolean;
  /** A parameter picked the step's target, which may lead anywhere. */
  picked: boolean;
  values: string[];
}

export type Finding = { came: Happening } | { refused: string } | { underWay: true } | undefined;

function statusClass(status: number): number {
  return Math.floor(status / 100);
}

function isRequestFor({ effect, picked, ...tolerance }: Expectation, exchange: Exchange): boolean {
  if (effect.type !== 'request' || effect.method !== exchange.method) return false;
  if (isSameAddress(effect.url, exchange.url, tolerance)) return true;
  if (!picked || exchange.unprompted || !isSameOrigin(effect.url, exchange.url)) return false;
  const [wanted, got] = [segmentsOf(effect.url), segmentsOf(exchange.url)];
  return (
    wanted.length > 1 && wanted.length === got.length && wanted.filter((each, at) => each !== got[at]).length === 1
  );
}

function findRequest(expectation: Expectation, taughtStatus: number | undefined, happenings: Happening[]): Finding {
  const exchanges = ofKind(happenings, 'request').filter((each) => isRequestFor(expectation, each));
  const last = exchanges.at(-1);
  if (!last) return undefined;
  const what = `${last.method} ${addressOf(last.url)}`;
  if (last.status === undefined) {
    if (!last.error) return { underWay: true };
    return last.error === 'net::ERR_ABORTED' ? undefined : { refused: `${what} got no answer (${last.error})` };
  }
  // A form that is shown again, where it had led on, was not accepted.
  const differs = last.document && taughtStatus !== undefined && statusClass(last.status) < statusClass(taughtStatus);
  if (last.status < 400 && !differs) return { came: last };
  return { refused: `the site answered ${what} with ${last.status}${taughtStatus ? `, not ${taughtStatus}` : ''}` };
}

function findArrival(expectation: Expectation, kind: 'navigation' | 'popup', url: string, all: Happening[]): Finding {
  const popups = ofKind(all, 'popup').map((popup) => popup.tab);
  const arrival = [...ofKind(all, kind), ...ofKind(all, 'navigation').filter((each) => popups.includes(each.tab))].find(
    (each) =>
      each.url !== 'chrome-error://chromewebdata/' &&
      (expectation.picked || !url.startsWith('http') || isSameAddress(url, each.url, expectation)),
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
      return findRequest(expectation, effect.status, happenings);
    case 'navigation':
    case 'popup':
      return findArrival(expectation, effect.type, effect.url, happenings);
    case 'dialog': {
      const [dialog] = ofKind(happenings, 'dialog');
      if (!dialog) return undefined;
      return saysTheSame(effect.message, dialog.message)
        ? { came: dialog }
        : { refused: `the page said "${dialog.message}" where it had said "${effect.message}"` };
    }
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
    case 'text':
      return `"${effect.text}" did not appear`;
  }
}
