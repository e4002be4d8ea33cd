/** A redesign may move an API's path or the page that a step leads to. These find what has taken its place. */
import { addressOf, isDeadEnd, isSameSite, segmentsOf } from './addresses.ts';
import type { Expectation } from './check.ts';
import { type Arrival, type Exchange, type Happening, isSentWrite, ofKind } from './happenings.ts';
import { carried, isQuery, isTelemetry, isTraceable } from './requests.ts';
import { namesDraft, namesTrial } from './vocabulary.ts';

const filler = /^(api|rest|ajax|app|public|v\d+|[#!]+)$/i;

function wordsInPath(url: string): string {
  const segments = segmentsOf(url).map((segment) => segment.replace(/\.\w{3,4}$/, '').toLowerCase());
  return segments
    .filter((segment) => !filler.test(segment))
    .map((segment) => (/\d/.test(segment) ? '*' : segment))
    .join('/');
}

/** The same address but for a version, a prefix such as `api`, or a file ending. */
export function isKin(taught: string, actual: string): boolean {
  const numbered = (url: string): string => /(step|page|stage)[-_]?\d/i.exec(addressOf(url))?.[0] ?? '';
  const words = wordsInPath(taught);
  return (
    /\p{L}/u.test(words) &&
    words === wordsInPath(actual) &&
    numbered(taught) === numbered(actual) &&
    isSameSite(taught, actual)
  );
}

/** The write says that it went through, with more than a plain 200. */
export function isAffirmed({ status, verdict }: Exchange): boolean {
  return status === 201 || status === 204 || verdict?.agrees === true;
}

function isFinal(url: string): boolean {
  return !namesDraft(wordsInPath(url)) && !namesTrial(wordsInPath(url));
}

/** The step's writes to other addresses. One that only checks or drafts the values does not stand in for saving them. */
export function otherWrites({ effect, values }: Expectation, happenings: Happening[]): Exchange[] {
  if (effect.type !== 'request' || !isSentWrite(effect) || effect.optional) return [];
  return ofKind(happenings, 'request').filter(
    (each) =>
      isSentWrite(each) &&
      addressOf(each.url) !== effect.url &&
      !each.unprompted &&
      each.sameSite &&
      !isTelemetry(each) &&
      !isQuery(each) &&
      (each.method === 'DELETE') === (effect.method === 'DELETE') &&
      (isFinal(each.url) || !isFinal(effect.url)) &&
      (!effect.carriesValues || !values.every(isTraceable) || carried(each, values).length > 0),
  );
}

/** Where the browser went instead, unless that is a page for those who are turned away. */
export function otherArrival(taught: string, happenings: Happening[]): Arrival | undefined {
  const arrival = ofKind(happenings, 'navigation').at(-1);
  if (!arrival?.url.startsWith('http') || isDeadEnd(arrival.url) || !isSameSite(taught, arrival.url)) return undefined;
  const page = ofKind(happenings, 'request').findLast((each) => each.document && each.url === arrival.url);
  return (page?.status ?? 0) < 400 ? arrival : undefined;
}
