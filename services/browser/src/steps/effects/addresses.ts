import { unescape } from 'node:querystring';
import { essence, fold } from '../../page/matching/words.ts';

/** A URL without what changes from visit to visit or may hold a token: its query, and a fragment that is no route. */
export function addressOf(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed?.protocol.startsWith('http')) return url.replace(/[?#,].*/s, '');
  const route = /^#[!/]/.test(parsed.hash) ? parsed.hash.replace(/\?.*/, '') : '';
  return parsed.origin + parsed.pathname + route;
}

export function isSameSite(one: string, other: string): boolean {
  const siteOf = (url: string): string | undefined => URL.parse(url)?.hostname.split('.').slice(-2).join('.');
  return !siteOf(other) || siteOf(one) === siteOf(other);
}

export function segmentsOf(url: string): string[] {
  return addressOf(url)
    .split('/')
    .slice(3)
    .filter(Boolean)
    .map((segment) => unescape(segment));
}

/** What is left of a text in a slug. */
function slugOf(text: string): string {
  return essence(text.normalize('NFKD').replace(/\p{M}/gu, ''));
}

function lettersOf(text: string): string {
  return slugOf(text).replace(/\d/g, '');
}

/** What is left however a site spells out "ü", "ß" or "&". */
function consonantsOf(text: string): string {
  return slugOf(text.replace(/(?<![a-z])(and|und|et|amp)(?![a-z])/gi, '').replaceAll('ß', 'ss')).replace(
    /[aeiouøæœ]/g,
    '',
  );
}

function isId(segment: string): boolean {
  return !/\s/.test(segment) && (/\d/.test(segment) || /^(?=(.*[A-Z]){3})(?=.*[a-z])[\w-]{8,}$/.test(segment));
}

/** "step2" is another place than "step1"; "order-18" is the same place as "order-17". */
function isStage(segment: string): boolean {
  return /^(step|page|stage|v)[-_]?\d$/i.test(segment);
}

export interface Tolerance {
  /** What this run has typed or picked. A site may put any of it into its addresses. */
  values: string[];
  /** The expected address has had a value filled in. */
  slotted: boolean;
  /** The site may have made any name of that value. */
  renamed?: boolean;
}

function isSameSegment(expected: string, actual: string, { values, slotted, renamed }: Tolerance): boolean {
  if (fold(expected) === fold(actual)) return true;
  const slugs = values.map(slugOf).filter(Boolean);
  if (slotted && slugs.some((slug) => slugOf(expected).includes(slug))) {
    if (renamed && slugs.includes(slugOf(expected))) return true;
    if (/[^ -~]|&/.test(expected) && consonantsOf(expected) && consonantsOf(expected) === consonantsOf(actual))
      return true;
    // A site may number a name that is taken, or cut a long one short.
    const [wanted, got] = [slugOf(expected), slugOf(actual)];
    return (
      (got.startsWith(wanted) && lettersOf(got) === lettersOf(wanted)) || (got.length > 20 && wanted.startsWith(got))
    );
  }
  if (isStage(expected)) return false;
  if ((isId(expected) && isId(actual)) || lettersOf(expected) === lettersOf(actual)) return true;
  return slugs.some(
    (slug) => slug === slugOf(actual) || (lettersOf(slug) !== '' && lettersOf(slug) === lettersOf(actual)),
  );
}

/** Where a site sends those whom it turns away. */
export function isDeadEnd(url: string): boolean {
  const turnedAway =
    /^(log[-_]?[io]n|sign[-_]?in|sso|o?auth\d?|authorize|error|forbidden|unauthorized|not[-_]?found)(\.\w+)?$/i;
  return segmentsOf(url).some((segment) => turnedAway.test(segment));
}

export function isSameOrigin(one: string, other: string): boolean {
  return URL.parse(one)?.origin === URL.parse(other)?.origin;
}

/** The same place on the same site, whichever record it is about. */
export function isSameAddress(expected: string, actual: string, tolerance: Tolerance): boolean {
  if (!isSameOrigin(expected, actual)) return false;
  const [wanted, got] = [segmentsOf(expected), segmentsOf(actual)];
  if (wanted.length !== got.length) return tolerance.slotted && slugOf(wanted.join('')) === slugOf(got.join(''));
  return wanted.every((segment, index) => isSameSegment(segment, got[index] ?? '', tolerance));
}
