import { overlap, tidy } from '../../page/matching/words.ts';
import type { PageText } from '../../page/protocol.ts';
import { addressOf, isDeadEnd } from './addresses.ts';
import { signIn } from './answers.ts';
import { type Happening, isWrite, ofKind } from './happenings.ts';
import { confirms, isLine, lastingWords, refuses, withoutValues } from './messages.ts';
import { tellsOfFailure } from './vocabulary.ts';

/** A way in which a page says no. */
export interface Objection {
  /** What a routine keeps of one that it was taught with: a notice's own text, or else the kind. */
  name: string;
  /** For the person. */
  told: string;
  /** It counts even beside a confirmation. The others may be the page's data or furniture. */
  sure: boolean;
  /** It counts even after a step that changed nothing, whose page may show a record's own troubles. */
  grave?: boolean;
}

/** Kept with the objections of a write after which the page said something that is not awaited. */
export const remarks = 'remarks';

const sameForm = 'the same form';
const invalidField = 'an invalid field';
const longestComplaint = 160;

function objectionOf(sign: PageText, values: string[], posted: string[], stayed: boolean): Objection | undefined {
  const { text, place, tone } = sign;
  if (place === 'field')
    return { name: invalidField, told: `the site marked "${text}" as invalid`, sure: true, grave: true };
  if (place === 'password') return { name: signIn, told: 'the site asked for a password', sure: true };
  if (place === 'form') {
    const again = posted.includes(addressOf(text));
    return again ? { name: sameForm, told: 'the site showed the same form again', sure: false } : undefined;
  }
  const own = withoutValues(text, values);
  // A site may well say "Deleted" in red.
  if (!isLine(sign) || lastingWords(own).length === 0 || (confirms(own) && !refuses(own))) return undefined;
  const told = `the site showed an error: "${text}"`;
  const worded = tone === 'success' ? tellsOfFailure(own) : refuses(own);
  const isNotice = place === 'notice' || tone === 'urgent';
  if (tone === 'error' || (isNotice && (worded || tone === 'red')) || (tone === 'red' && worded)) {
    const isSentence = own.length > 20 || tone === 'urgent' || stayed;
    return { name: tidy(own), told, sure: true, grave: isSentence && (tone === 'error' || tellsOfFailure(own)) };
  }
  if (text.length > longestComplaint) return undefined;
  if (tone === 'red') return { name: 'red text', told, sure: stayed && own.length > 20 };
  if (tone === 'urgent') return { name: 'an alert', told: `the site showed an alert: "${text}"`, sure: false };
  return place === 'prose' && tellsOfFailure(own) ? { name: 'words of failure', told, sure: false } : undefined;
}

/** `signs` are those that came after a step. A typed value that the page repeats, such as "Error report", is none. */
export function objectionsIn(signs: PageText[], happenings: Happening[], values: string[]): Objection[] {
  const posted = ofKind(happenings, 'request')
    .filter((each) => each.document && isWrite(each))
    .map(({ url }) => addressOf(url));
  const arrival = ofKind(happenings, 'navigation').at(-1);
  const turnedAway = arrival && isDeadEnd(arrival.url) && addressOf(arrival.url) !== addressOf(arrival.from);
  return [
    ...signs.flatMap((sign) => objectionOf(sign, values, posted, !arrival) ?? []),
    ...(turnedAway ? [{ name: signIn, told: 'the site turned the browser away', sure: true, grave: true }] : []),
  ].sort((one, other) => Number(other.sure) - Number(one.sure));
}

export function wasTaught({ name }: Objection, taught: string[]): boolean {
  return taught.some((each) => overlap(lastingWords(each), lastingWords(name)) >= 0.6);
}
