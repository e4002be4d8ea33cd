import type { Effect } from '@watch-and-learn/contracts';
import { tidy } from '../../page/matching/words.ts';
import { addressOf } from './addresses.ts';
import { chooseRequests } from './choose-requests.ts';
import { type Appearance, type Happening, isWrite, ofKind } from './happenings.ts';
import { confirms, lastingWords, refuses } from './messages.ts';
import { type Moment, momentsOf, type Taught } from './moments.ts';

const longestMessage = 120;

function chooseNavigation({ happenings, tab }: Moment): Effect[] {
  const last = ofKind(happenings, 'navigation').findLast(
    (each) => each.tab === tab && (each.newDocument || addressOf(each.url) !== addressOf(each.from)),
  );
  const failed = ofKind(happenings, 'request').some((each) => each.url === last?.url && (each.status ?? 0) >= 400);
  return last?.url.startsWith('http') && !failed ? [{ type: 'navigation', url: addressOf(last.url) }] : [];
}

function isTicking(text: Appearance, among: Appearance[]): boolean {
  const shape = lastingWords(text.text).join(' ');
  return among.some((other) => other.text !== text.text && lastingWords(other.text).join(' ') === shape);
}

/**
 * Most of what appears is data, which the next run will not see again. Only a verdict is kept:
 * a confirmation, a short notice about a write, or, where nothing else shows it, the typed value on the page.
 */
function chooseText(moment: Moment, others: Effect[], earlier: Set<string>): Effect[] {
  if (moment.action.type === 'type') return [];
  const loadedAt = ofKind(moment.happenings, 'navigation').findLast((each) => each.newDocument)?.time ?? 0;
  const appeared = ofKind(moment.happenings, 'text').filter((each) => each.tab === moment.tab && each.time >= loadedAt);
  const wrote = others.some((effect) => effect.type === 'request' && isWrite(effect) && !effect.incidental);
  const fetched = loadedAt > 0 || ofKind(moment.happenings, 'request').some((each) => !each.unprompted);
  const messages = appeared.filter(
    (each) =>
      each.place !== 'item' &&
      each.text.length <= longestMessage &&
      !/(…|\.\.\.)$/.test(each.text) &&
      !refuses(each.text) &&
      !((each.place === 'prose' || each.initial) && earlier.has(each.text)),
  );
  const steady = (each: Appearance): boolean => lastingWords(each.text).length > 0 && !isTicking(each, messages);
  const notices = messages.filter((each) => each.place === 'notice');
  const few = appeared.length <= 3;
  const verdict =
    notices.findLast((each) => confirms(each.text) && (wrote || !each.initial) && steady(each)) ??
    messages.find((each) => confirms(each.text) && (wrote || (few && !fetched)) && steady(each)) ??
    notices.findLast((each) => wrote && lastingWords(each.text).length <= 3 && few && steady(each));
  const typed = moment.values.map(tidy);
  const echo = others.length === 0 && !fetched ? appeared.find((each) => typed.includes(each.text)) : undefined;
  const chosen = verdict ?? echo;
  return chosen ? [{ type: 'text', text: chosen.text }] : [];
}

/** For each step, the few things it caused that the next run can count on. */
export function chooseEffects(steps: Taught[], happenings: Happening[]): Effect[][] {
  const moments = momentsOf(steps, happenings);
  const requests = chooseRequests(moments, happenings);
  const texts = ofKind(happenings, 'text');
  return moments.map((moment, index) => {
    const effects: Effect[] = [
      ...(requests[index] ?? []),
      ...chooseNavigation(moment),
      ...ofKind(moment.happenings, 'popup').map(({ url }): Effect => ({ type: 'popup', url: addressOf(url) })),
    ];
    // A dialog holds the page, so nothing more can be seen until the next step has answered it.
    const [dialog] = ofKind(moment.happenings, 'dialog');
    if (dialog) return [...effects, { type: 'dialog', message: dialog.message }];
    const earlier = new Set(texts.filter(({ time }) => time < moment.since).map(({ text }) => text));
    return [...effects, ...chooseText(moment, effects, earlier)];
  });
}
