import type { Action, Effect } from '@watch-and-learn/contracts';
import { tidy } from '../../page/matching/words.ts';
import { segmentsOf } from './addresses.ts';
import { isUntroubled } from './evidence.ts';
import { type Appearance, isHttp, isSentWrite, ofKind } from './happenings.ts';
import {
  confirms,
  isLine,
  isMessage,
  isStatement,
  lastingWords,
  refuses,
  shapeOf,
  spellsOut,
  withoutValues,
} from './messages.ts';
import type { Moment } from './moments.ts';
import { namesTrial } from './vocabulary.ts';

const longestMessage = 120;
/** A page with no more new lines than this is there to tell the outcome. */
const fewLines = 3;

function isTicking(text: Appearance, among: Appearance[]): boolean {
  const shape = shapeOf(text.text);
  return among.some((other) => other.text !== text.text && shapeOf(other.text) === shape);
}

/** What a step brought to its tab and left there: a page on the way does not count. */
export function signsAfter({ happenings, tab }: Moment): Appearance[] {
  const loadedAt = ofKind(happenings, 'navigation').findLast((each) => each.newDocument)?.time ?? 0;
  // What a frame comes with counts where the step loaded it, and not where it is a part of a new page.
  const loadedFrame = loadedAt === 0 && ofKind(happenings, 'request').some((each) => each.document && !each.unprompted);
  return ofKind(happenings, 'text').filter(
    (each) => each.tab === tab && each.time >= loadedAt && (loadedFrame || !(each.framed && each.initial)),
  );
}

/** A typed value that the page now shows: as a line, or in a row. Numbers and dates get reformatted in longer lines. */
function echoIn(lines: Appearance[], values: string[]): string | undefined {
  // Among the days of a calendar or the pages of a list, any small number is to be found.
  const numbers = lines.filter(({ text }) => /^\d+$/.test(text));
  const typed = values.map(tidy).filter((value) => numbers.length <= 2 * fewLines || !/^\d{1,4}$/.test(value));
  const rows = lines.filter((each) => each.place === 'item' && isUntroubled(each)).map(({ text }) => text);
  return (
    lines.find(({ text }) => typed.includes(text))?.text ??
    typed.find((value) => /^\D{3,60}$/.test(value) && rows.length <= 2 * fewLines && spellsOut(value, rows))
  );
}

/** What a field offers when it is clicked is no outcome, even if a typed value is among it. */
function opensChoices(action: Action): boolean {
  return action.type === 'click' && ['textbox', 'searchbox', 'combobox'].includes(action.target.role ?? '');
}

/**
 * What a page says about a write in words that are not known here. The more else is new, or the more steps follow, the
 * likelier it is data, and the more it must look like a message.
 */
function remarkAmong(statements: Appearance[], news: Appearance[], next: Action | undefined): Appearance | undefined {
  const green = statements.filter(({ tone }) => tone === 'green' || tone === 'success');
  if (green.length === 1) return green[0];
  if (next?.type === 'read') return undefined;
  const few = news.length <= fewLines;
  const sentence = statements.find(({ text }) => /[.!。！]$/.test(text));
  if (sentence && (few || news.filter(isMessage).length === 1)) return sentence;
  return few && !next ? statements[0] : undefined;
}

/**
 * Most of what appears is data, which the next run will not see again. Only a verdict is kept: a confirmation,
 * a short notice about a write, or, where nothing else tells, the typed value on the page, a result page's first line
 * or a lone remark.
 */
export function chooseText(moment: Moment, others: Effect[], earlier: Set<string>, next?: Action): Effect[] {
  if (moment.action.type === 'type') return [];
  const appeared = signsAfter(moment).filter(isLine);
  const requests = others.filter((effect) => effect.type === 'request');
  const write = requests.find((effect) => isSentWrite(effect) && !effect.incidental);
  const loaded = ofKind(moment.happenings, 'navigation').some((each) => each.newDocument);
  const fetched = loaded || ofKind(moment.happenings, 'request').some((each) => !each.unprompted && isHttp(each));
  const shapes = new Set([...earlier].map(shapeOf));
  const isNews = ({ text }: Appearance): boolean => !shapes.has(shapeOf(text));
  const messages = appeared.filter(
    (each) =>
      isMessage(each) &&
      each.text.length <= longestMessage &&
      !/(…|\.\.\.)$/.test(each.text) &&
      !refuses(withoutValues(each.text, moment.values)) &&
      !((each.place === 'prose' || each.initial) && earlier.has(each.text)) &&
      (each.place !== 'prose' || !each.initial || isNews(each)),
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
  const echo = isOnlySign && !opensChoices(moment.action) ? echoIn(fresh, traceable) : undefined;
  if (echo) return [{ type: 'text', text: echo, echo: true }];
  const heading = isOnlySign && loaded && few ? steady.find((each) => !/\d/.test(each.text)) : undefined;
  const saves = write && isOnlySign && !write.optional && !namesTrial(segmentsOf(write.url).join(' '));
  const statements = steady.filter(
    (each) => isNews(each) && isUntroubled(each) && isStatement(withoutValues(each.text, moment.values)),
  );
  const said = heading ?? (saves ? remarkAmong(statements, fresh.filter(isNews), next) : undefined);
  return said ? [{ type: 'text', text: said.text }] : [];
}
