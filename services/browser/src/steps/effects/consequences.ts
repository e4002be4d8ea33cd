import type { Consequences, Effect } from '@watch-and-learn/contracts';
import { isBackground } from './choose-requests.ts';
import { signsAfter } from './choose-text.ts';
import { type Exchange, type Happening, isWrite, ofKind } from './happenings.ts';
import { isLine } from './messages.ts';
import type { Moment } from './moments.ts';
import { objectionsIn } from './objections.ts';
import { isQuery, isTelemetry } from './requests.ts';

const mostRevealed = 100;
const changingVerb =
  /(?<![a-z])(add|delete|remove|save|set|toggle|vote|confirm|approve|cancel|(un)?subscribe|switch|log-?out|token)(?![a-z])/i;

/** Some sites change things by a plain link. One that leads to a form has no query and no redirect. */
function looksLikeChange(url: string, status = 200): boolean {
  const { pathname = '', search = '' } = URL.parse(url) ?? {};
  return changingVerb.test(pathname + search) && (search !== '' || /\d/.test(pathname) || status >= 300);
}

function isRefused({ status, verdict }: Exchange): boolean {
  return (status ?? 0) >= 400 || (verdict?.objections.length ?? 0) > 0;
}

/** What a step did to the site, erring towards "it wrote". */
export function consequencesOf(moment: Moment, effects: Effect[], all: Happening[]): Omit<Consequences, 'from'> {
  const { action, happenings, values } = moment;
  const exchanges = ofKind(all, 'request');
  const sent = ofKind(happenings, 'request').filter((each) => !each.unprompted && !isTelemetry(each));
  const writes = sent.filter(
    (each) => isWrite(each) && !isQuery(each) && (!each.sameSite || !isBackground(each, moment, exchanges)),
  );
  const signs = signsAfter(moment);
  const before = new Set(ofKind(all, 'text').flatMap(({ time, text }) => (time < moment.since ? text : [])));
  const raised = objectionsIn(
    signs.filter(({ initial, text }) => !initial || !before.has(text)),
    happenings,
    values,
  );
  const confirmed = effects.some((effect) => effect.type === 'text');
  const refused = (writes.length > 0 && writes.every(isRefused)) || (!confirmed && raised.some(({ sure }) => sure));
  const wrote =
    writes.length > 0 ||
    confirmed ||
    effects.some((effect) => effect.type === 'request' && effect.objections !== undefined) ||
    sent.some(({ url, status }) => looksLikeChange(url, status)) ||
    (action.type === 'navigate' && looksLikeChange(action.url));
  const revealed = signs.filter((each) => isLine(each) && !each.initial).map(({ text }) => text);
  return { wrote, refused, revealed: revealed.slice(0, mostRevealed) };
}
