import { unescape } from 'node:querystring';
import type { Effect } from '@watch-and-learn/contracts';
import { essence } from '../../page/matching/words.ts';
import { addressOf } from './addresses.ts';
import { type Exchange, type Happening, isWrite, ofKind } from './happenings.ts';
import { complains } from './messages.ts';
import type { Moment } from './moments.ts';

/** A request that comes later than this was put off by the page, to gather changes. */
export const promptly = 300;

const telemetry = /\b(analytics|collect|telemetry|beacon|heartbeat|keep-?alive|metrics|ping|track|tracking|rum)\b/i;
const mostPerStep = 4;

function holds(text: string, value: string): boolean {
  const beginning = essence(value.split('\n', 1)[0] ?? '').slice(0, 40);
  return beginning.length >= 3 && essence(unescape(text)).includes(beginning);
}

function carried(exchange: Exchange, values: string[]): string[] {
  return values.filter((value) => holds(`${exchange.url} ${exchange.body}`, value));
}

function succeeded({ status }: Exchange): boolean {
  return status !== undefined && status < 400;
}

function isBackground(exchange: Exchange, moment: Moment, all: Exchange[]): boolean {
  if (exchange.unprompted) return true;
  if (exchange.document || carried(exchange, moment.values).length > 0) return false;
  const rounds = all.filter((other) => other.signature === exchange.signature);
  return (
    (!exchange.sameSite && exchange.method === 'POST') ||
    telemetry.test(addressOf(exchange.url)) ||
    rounds.some((round) => round.unprompted) ||
    rounds.filter((round) => round.url === exchange.url && moment.happenings.includes(round)).length >= 3
  );
}

/** An autosave that a later write makes up for. Whether it is sent at all depends on how fast the steps come. */
function isSuperseded(write: Exchange, moment: Moment, later: Exchange[]): boolean {
  if (moment.action.type !== 'type' && write.time - moment.time <= promptly) return false;
  const values = carried(write, moment.values);
  return later.some(
    (other) =>
      addressOf(other.url) === addressOf(write.url) ||
      (values.length > 0 && carried(other, values).length === values.length),
  );
}

/** The write that does the step's work: the site's own, about the values typed, and the more so the better. */
function weightOf(write: Exchange, values: string[]): number {
  const named = values.some((value) => holds(addressOf(write.url), value));
  const own = write.sameSite && !telemetry.test(addressOf(write.url));
  return Number(own) * 1000 + Number(named) * 100 + carried(write, values).length;
}

function effectOf(exchange: Exchange, moment: Moment, optional: boolean): Effect {
  const opposed = ofKind(moment.happenings, 'text').some((text) => complains(text, moment.values));
  return {
    type: 'request',
    method: exchange.method,
    url: addressOf(exchange.url),
    status: exchange.status,
    delay: Math.max(0, Math.round(exchange.time - moment.time)),
    ...(optional ? { optional } : { unopposed: !opposed && moment.action.type !== 'type' }),
  };
}

/** For each step: the one write that must come, and the requests beside it that are worth a short wait. */
export function chooseRequests(moments: Moment[], happenings: Happening[]): Effect[][] {
  const all = ofKind(happenings, 'request');
  const caused = moments.map((moment) =>
    ofKind(moment.happenings, 'request').filter((each) => succeeded(each) && !isBackground(each, moment, all)),
  );
  return moments.map((moment, index) => {
    const own = caused[index] ?? [];
    const later = caused
      .slice(index + 1)
      .flat()
      .filter(isWrite);
    const kept = own.filter((each) => isWrite(each) && !isSuperseded(each, moment, later));
    const writes = [...new Map(kept.map((write) => [`${write.method} ${addressOf(write.url)}`, write])).values()]
      .sort((one, other) => weightOf(other, moment.values) - weightOf(one, moment.values))
      .slice(0, mostPerStep);
    // Without the results of a search as you type, the next step would act on the old list.
    const typed = moment.action.type === 'type' ? [moment.action.value] : [];
    const lookup = own.findLast((each) => !isWrite(each) && !each.document && carried(each, typed).length > 0);
    return [
      ...writes.map((write, rank) => effectOf(write, moment, rank > 0)),
      ...(lookup ? [effectOf(lookup, moment, true)] : []),
    ];
  });
}
