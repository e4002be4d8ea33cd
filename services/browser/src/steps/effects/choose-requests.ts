import type { Effect } from '@watch-and-learn/contracts';
import { addressOf } from './addresses.ts';
import { type Exchange, type Happening, isWrite, ofKind } from './happenings.ts';
import { complains } from './messages.ts';
import type { Moment } from './moments.ts';
import {
  carried,
  goesToCollector,
  holds,
  isMutation,
  isQuery,
  isTelemetry,
  operationsOf,
  soundsLikeTelemetry,
} from './requests.ts';

/** A request that comes later than this was put off by the page, to gather changes. */
export const promptly = 300;

const mostPerStep = 4;
/** A read that took longer than this may be a channel held open. */
const slowestRead = 10_000;
const sharedEndpoint = /(graphql|gql|rpc|ajax(\.php)?)\/?$/i;

function succeeded({ status }: Exchange): boolean {
  return status !== undefined && status < 400;
}

function recurs(exchange: Exchange, moment: Moment, all: Exchange[]): boolean {
  const rounds = all.filter((other) => other.signature === exchange.signature);
  return (
    rounds.some((round) => round.unprompted) ||
    rounds.filter((round) => round.url === exchange.url && moment.happenings.includes(round)).length >= 3
  );
}

function mayBeTelemetry(exchange: Exchange): boolean {
  return (!exchange.sameSite && exchange.method === 'POST') || soundsLikeTelemetry(exchange);
}

function isBackground(exchange: Exchange, moment: Moment, all: Exchange[]): boolean {
  if (exchange.unprompted || goesToCollector(exchange)) return true;
  if (exchange.document || carried(exchange, moment.values).length > 0) return false;
  return mayBeTelemetry(exchange) || recurs(exchange, moment, all);
}

/** What a step sent at once and the site accepted, other than a page or plain telemetry. */
function promptRequests(moment: Moment): Exchange[] {
  return ofKind(moment.happenings, 'request').filter(
    (each) =>
      succeeded(each) &&
      !each.unprompted &&
      !each.document &&
      !isTelemetry(each) &&
      each.time - moment.time <= promptly,
  );
}

/** A write that looks like telemetry only by its site or by a word in its address, and may be the step's work. */
function doubtfulWrite(moment: Moment, writes: Exchange[], all: Exchange[]): Exchange | undefined {
  if (['type', 'hover', 'scroll'].includes(moment.action.type)) return undefined;
  const reportsVisits = ({ url }: Exchange): boolean =>
    all.some((other) => other.unprompted && isWrite(other) && addressOf(other.url) === addressOf(url));
  return promptRequests(moment).find(
    (each) =>
      isWrite(each) &&
      mayBeTelemetry(each) &&
      carried(each, moment.values).length === 0 &&
      (each.sameSite || writes.length === 0) &&
      !recurs(each, moment, all) &&
      (isMutation(each) || !reportsVisits(each)),
  );
}

/** The data that a click fetches into the page. Without it, the next step would act on the record shown before. */
function clickedRead(moment: Moment, all: Exchange[]): Exchange | undefined {
  const { action, happenings } = moment;
  if (action.type !== 'click' || action.target.role === 'textbox') return undefined;
  if (ofKind(happenings, 'navigation').some((each) => each.newDocument)) return undefined;
  return promptRequests(moment).find((read) => {
    // One round may be the page loading its first record.
    const rounds = all.filter((other) => other !== read && addressOf(other.url) === addressOf(read.url));
    const polls = rounds.filter((round) => round.unprompted || happenings.includes(round)).length >= 2;
    const brief = (read.endedAt ?? Infinity) - read.time < slowestRead;
    return read.method === 'GET' && read.sameSite && read.tab === moment.tab && brief && !polls;
  });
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
  const own = write.sameSite && !soundsLikeTelemetry(write);
  return Number(own) * 1000 - Number(isQuery(write)) * 500 + Number(named) * 100 + carried(write, values).length;
}

/** One write for each address and operation, the weightiest first. */
function rank(writes: Exchange[], values: string[]): Exchange[] {
  const groups = Map.groupBy(writes, (write) => `${write.method} ${addressOf(write.url)} ${operationsOf(write)[0]}`);
  const byWeight = (one: Exchange, other: Exchange): number => weightOf(other, values) - weightOf(one, values);
  const ranked = [...groups.values()].flatMap((group) => group.toReversed().sort(byWeight).slice(0, 1)).sort(byWeight);
  // Telemetry may repeat what was typed.
  return ranked.filter((write, place) => place === 0 || !isTelemetry(write)).slice(0, mostPerStep);
}

/** What tells a write from the other requests to an address that serves many purposes. */
function marksOf(write: Exchange, typed: string[], all: Exchange[]): { operation?: string; carriesValues?: true } {
  // What else is in a batch depends on timing.
  const [operation] = write.body.startsWith('[') ? [] : operationsOf(write);
  if (operation) return { operation };
  if (write.method !== 'POST' || write.document || !typed.some((value) => holds(write.body, value))) return {};
  const address = addressOf(write.url);
  const shared =
    sharedEndpoint.test(address) ||
    all.some((other) => isWrite(other) && addressOf(other.url) === address && carried(other, typed).length === 0);
  return shared ? { carriesValues: true } : {};
}

function effectOf(exchange: Exchange, moment: Moment, optional: boolean): Extract<Effect, { type: 'request' }> {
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
    const writes = rank(kept, moment.values);
    const doubtful = doubtfulWrite(moment, writes, all);
    const entered = moments
      .slice(0, index + 1)
      .flatMap(({ action, secret }) => (action.type === 'type' && !secret && !action.secret ? [action.value] : []));
    // Without the results of a search as you type, the next step would act on the old list.
    const typed = moment.action.type === 'type' ? [moment.action.value] : [];
    const lookup = own.findLast((each) => !isWrite(each) && !each.document && carried(each, typed).length > 0);
    const read = lookup ?? (writes.length === 0 ? clickedRead(moment, all) : undefined);
    return [
      ...writes.map((write, place) => ({
        ...effectOf(write, moment, place > 0 || isQuery(write)),
        ...marksOf(write, entered, all),
      })),
      ...(doubtful ? [{ ...effectOf(doubtful, moment, true), ...marksOf(doubtful, [], all), incidental: true }] : []),
      ...(read ? [effectOf(read, moment, true)] : []),
    ];
  });
}
