import type { Effect } from '@watch-and-learn/contracts';
import { tidy } from '../../page/matching/words.ts';
import { type Appearance, isHttp, isSentWrite, ofKind } from './happenings.ts';
import { confirms, isLine, isMessage, lastingWords, refuses, spellsOut, withoutValues } from './messages.ts';
import type { Moment } from './moments.ts';

const longestMessage = 120;
/** A page with no more new lines than this is there to tell the outcome. */
const fewLines = 3;

function isTicking(text: Appearance, among: Appearance[]): boolean {
  const shape = lastingWords(text.text).join(' ');
  return among.some((other) => other.text !== text.text && lastingWords(other.text).join(' ') === shape);
}

/** What a step brought to its tab and left there: a page on the way does not count. */
export function signsAfter({ happenings, tab }: Moment): Appearance[] {
  const loadedAt = ofKind(happenings, 'navigation').findLast((each) => each.newDocument)?.time ?? 0;
  return ofKind(happenings, 'text').filter((each) => each.tab === tab && each.time >= loadedAt);
}

/** A typed value that the page now shows: as a line, or in a row. Numbers and dates get reformatted in longer lines. */
function echoIn(lines: Appearance[], values: string[]): string | undefined {
  const typed = values.map(tidy);
  const rows = lines.filter(({ place, tone }) => place === 'item' && !tone).map(({ text }) => text);
  return (
    lines.find(({ text }) => typed.includes(text))?.text ??
    typed.find((value) => /^\D{3,60}$/.test(value) && rows.length <= 2 * fewLines && spellsOut(value, rows))
  );
}

/**
 * Most of what appears is data, which the next run will not see again. Only a verdict is kept: a confirmation,
 * a short notice about a write, or, where nothing else tells, the typed value on the page or a result page's first line.
 */
export function chooseText(moment: Moment, others: Effect[], earlier: Set<string>): Effect[] {
  if (moment.action.type === 'type') return [];
  const appeared = signsAfter(moment).filter(isLine);
  const requests = others.filter((effect) => effect.type === 'request');
  const write = requests.find((effect) => isSentWrite(effect) && !effect.incidental);
  const loaded = ofKind(moment.happenings, 'navigation').some((each) => each.newDocument);
  const fetched = loaded || ofKind(moment.happenings, 'request').some((each) => !each.unprompted && isHttp(each));
  const messages = appeared.filter(
    (each) =>
      isMessage(each) &&
      each.text.length <= longestMessage &&
      !/(…|\.\.\.)$/.test(each.text) &&
      !refuses(withoutValues(each.text, moment.values)) &&
      !((each.place === 'prose' || each.initial) && earlier.has(each.text)),
  );
  const steady = messages.filter((each) => lastingWords(each.text).length > 0 && !isTicking(each, messages));
  const notices = steady.filter((each) => each.place === 'notice');
  const confirming = ({ text }: Appearance): boolean => confirms(withoutValues(text, moment.values));
  const fresh = appeared.filter((each) => !each.initial || !earlier.has(each.text));
  const few = fresh.length <= fewLines;
  const verdict =
    notices.findLast((each) => (confirming(each) || each.tone === 'success') && (write || !each.initial)) ??
    steady.find((each) => confirming(each) && (write || (few && !fetched))) ??
    notices.findLast((each) => write && lastingWords(each.text).length <= 3 && few);
  if (verdict) return [{ type: 'text', text: verdict.text }];

  const isOnlySign = write ? write.status === 200 : !fetched && others.every((effect) => effect.type === 'request');
  // A server may spell a number or a date in its own way.
  const traceable = write ? moment.values.filter((value) => !/\d/.test(value)) : moment.values;
  const echo = isOnlySign ? echoIn(fresh, traceable) : undefined;
  if (echo) return [{ type: 'text', text: echo, echo: true }];
  const heading = isOnlySign && loaded && few ? steady.find((each) => !/\d/.test(each.text)) : undefined;
  return heading ? [{ type: 'text', text: heading.text }] : [];
}
