import type { Effect } from '@watch-and-learn/contracts';
import { essence } from '../../page/matching/words.ts';
import { addressOf, segmentsOf } from './addresses.ts';
import {
  type Exchange,
  type Happening,
  isHttp,
  isSentWrite,
  isWrite,
  ofKind,
  socketMethod,
  storageMethod,
  unansweredStatus,
} from './happenings.ts';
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
import { namesDraft } from './vocabulary.ts';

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

export function isBackground(exchange: Exchange, moment: Moment, all: Exchange[]): boolean {
  if (exchange.unprompted || goesToCollector(exchange)) return true;
  if (exchange.document || carried(exchange, moment.values).length > 0) return false;
  // Sockets and storage are busy with much else, so a write there must show that it is the step's.
  if (!isHttp(exchange) && (moment.action.type === 'type' || exchange.time - moment.time > promptly)) return true;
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
      isSentWrite(each) &&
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

function isDraft({ url }: Exchange): boolean {
  return namesDraft(segmentsOf(url).join(' '));
}

/** Its address ends in a value or a record's name, so it is the task's own work. */
function isAbout({ url }: Exchange, { values, names }: Moment): boolean {
  const last = essence(segmentsOf(url).at(-1) ?? '');
  return last !== '' && [...values, ...names].some((each) => essence(each) === last);
}

/** An autosave that a later write makes up for. Whether it is sent at all depends on how fast the steps come. */
function isSuperseded(write: Exchange, moment: Moment, later: Exchange[]): boolean {
  if (isDraft(write) && later.length > 0 && !write.document && write.method !== 'POST') return true;
  if (moment.action.type !== 'type' && write.time - moment.time <= promptly) return false;
  const values = carried(write, moment.values);
  return later.some(
    (other) =>
      addressOf(other.url) === addressOf(write.url) ||
      (values.length > 0 && carried(other, values).length === values.length),
  );
}

/** The write that does the step's work: the site's own, about the values typed, and the more so the better. */
function weightOf(write: Exchange, moment: Moment): number {
  const { values } = moment;
  const named = isAbout(write, moment) ? 2 : Number(values.some((value) => holds(addressOf(write.url), value)));
  const kind = Number(write.method === 'DELETE') - Number(write.method === socketMethod) - Number(isDraft(write)) * 300;
  const own = write.sameSite && !soundsLikeTelemetry(write);
  return Number(own) * 1000 + kind / 2 - Number(isQuery(write)) * 500 + named * 100 + carried(write, values).length;
}

/** One write for each address and operation, the weightiest first. */
function rank(writes: Exchange[], moment: Moment): Exchange[] {
  const groups = Map.groupBy(writes, (write) => `${write.method} ${addressOf(write.url)} ${operationsOf(write)[0]}`);
  const byWeight = (one: Exchange, other: Exchange): number => weightOf(other, moment) - weightOf(one, moment);
  const ranked = [...groups.values()].flatMap((group) => group.toReversed().sort(byWeight).slice(0, 1)).sort(byWeight);
  // Telemetry may repeat what was typed.
  return ranked.filter((write, place) => place === 0 || !isTelemetry(write)).slice(0, mostPerStep);
}

/** What tells a write from the other requests to an address that serves many purposes. */
function marksOf(write: Exchange, typed: string[], all: Exchange[]): { operation?: string; carriesValues?: true } {
  // What else is in a batch depends on timing.
  const [operation] = write.body.startsWith('[') ? [] : operationsOf(write);
  if (operation) return { operation };
  if (
    !['POST', socketMethod].includes(write.method) ||
    write.document ||
    !typed.some((value) => holds(write.body, value))
  )
    return {};
  const address = addressOf(write.url);
  const shared =
    write.method === socketMethod ||
    sharedEndpoint.test(address) ||
    all.some((other) => isWrite(other) && addressOf(other.url) === address && carried(other, typed).length === 0);
  return shared ? { carriesValues: true } : {};
}

function effectOf(exchange: Exchange, moment: Moment, optional: boolean): Extract<Effect, { type: 'request' }> {
  return {
    type: 'request',
    method: exchange.method,
    url: addressOf(exchange.url),
    status: exchange.status,
    delay: Math.max(0, Math.round(exchange.time - moment.time)),
    ...(optional && { optional }),
    ...(isWrite(exchange) && !isQuery(exchange) && { objections: exchange.verdict?.objections ?? [] }),
  };
}

/** A page's own state, such as which notes are open, is put again by later steps, and so need not be by this one. */
function isNeeded(write: Exchange, place: number, moment: Moment, later: Exchange[]): boolean {
  if (isQuery(write)) return false;
  if (isAbout(write, moment) && !isTelemetry(write) && write.sameSite) return true;
  const isPutAgain = write.method === 'PUT' && later.some((other) => other.url === write.url);
  // Such state may mention the record, which is then saved at an address of its own.
  if (isPutAgain && later.some((other) => isAbout(other, moment))) return false;
  if (place > 0 || carried(write, moment.values).length > 0) return place === 0;
  return !isPutAgain && write.status !== unansweredStatus;
}

/** For each step: the writes that must come, and the requests beside it that are worth a short wait. */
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
      .filter(isSentWrite);
    const kept = own.filter((each) => isSentWrite(each) && !isSuperseded(each, moment, later));
    const writes = rank(kept, moment);
    const doubtful = doubtfulWrite(moment, writes, all);
    const entered = moments
      .slice(0, index + 1)
      .flatMap(({ action, secret }) => (action.type === 'type' && !secret && !action.secret ? [action.value] : []));
    // Without the results of a search as you type, the next step would act on the old list.
    const typed = moment.action.type === 'type' ? [moment.action.value] : [];
    const lookup = own.findLast((each) => !isWrite(each) && !each.document && carried(each, typed).length > 0);
    const read = lookup ?? (writes.length === 0 ? clickedRead(moment, all) : undefined);
    // Storage is not written when it holds the same already, so a replay cannot insist on it.
    const stored =
      writes.length === 0 && moment.action.type !== 'type' && own.find((each) => each.method === storageMethod);
    return [
      ...writes.map((write, place) => ({
        ...effectOf(write, moment, !isNeeded(write, place, moment, later)),
        ...marksOf(write, entered, all),
      })),
      ...(doubtful ? [{ ...effectOf(doubtful, moment, true), ...marksOf(doubtful, [], all), incidental: true }] : []),
      ...(stored ? [effectOf(stored, moment, true)] : []),
      ...(read ? [effectOf(read, moment, true)] : []),
    ];
  });
}
