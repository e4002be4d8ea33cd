import type { Effect } from '@watch-and-learn/contracts';
import { addressOf, isSameAddress, isSameOrigin, segmentsOf } from './addresses.ts';
import type { Expectation, Finding } from './check.ts';
import { type Exchange, isWrite, longestBody, unansweredStatus } from './happenings.ts';
import { carried, isMutation, isTraceable, operationsOf } from './requests.ts';

export type RequestEffect = Extract<Effect, { type: 'request' }>;

/** A request this soon after the answer to one of the step's own is its sequel, however late that is. */
const sequelWithin = 1000;

function statusClass(status: number): number {
  return Math.floor(status / 100);
}

function differsInOneSegment(expected: string, actual: string): boolean {
  const [wanted, got] = [segmentsOf(expected), segmentsOf(actual)];
  if (!isSameOrigin(expected, actual) || wanted.length < 2 || wanted.length !== got.length) return false;
  return wanted.filter((each, at) => each !== got[at]).length === 1;
}

function isPoll(exchange: Exchange, all: Exchange[]): boolean {
  if (!exchange.unprompted || exchange.document || ['PUT', 'PATCH', 'DELETE'].includes(exchange.method)) return false;
  return !all.some(
    ({ unprompted, endedAt = 0 }) => !unprompted && Math.abs(exchange.time - endedAt) < sequelWithin && endedAt > 0,
  );
}

/** Tells the step's request from others to the same address. */
function isMeant(effect: RequestEffect, { values, picked }: Expectation, exchange: Exchange, all: Exchange[]): boolean {
  // What would tell may be in the part that was cut off.
  const whole = Buffer.byteLength(exchange.body) < longestBody;
  if (effect.operation && whole) {
    return operationsOf(exchange).includes(effect.operation) || (picked && !effect.optional && isMutation(exchange));
  }
  if (effect.carriesValues && carried(exchange, values).length > 0) return true;
  if (effect.carriesValues && whole && values.length > 0 && values.every(isTraceable)) return false;
  return !isPoll(exchange, all);
}

function requestsFor(effect: RequestEffect, expectation: Expectation, all: Exchange[]): Exchange[] {
  const meant = all.filter(
    (each) =>
      each.method === effect.method && each.error !== 'net::ERR_ABORTED' && isMeant(effect, expectation, each, all),
  );
  const same = meant.filter((each) => isSameAddress(effect.url, each.url, expectation));
  if (same.length > 0 || !expectation.picked || effect.incidental) return same;
  return meant.filter((each) => !each.unprompted && differsInOneSegment(effect.url, each.url));
}

/** A socket need not answer, unless it did when the step was taught. */
function isAnswered({ status }: Exchange, effect: RequestEffect): boolean {
  return status !== undefined && (status !== unansweredStatus || effect.status === unansweredStatus);
}

export function refusalOf(exchange: Exchange, effect: RequestEffect): string | undefined {
  const { status: taught, incidental, objections } = effect;
  const { status = 0, error, document, verdict } = exchange;
  const what = `${exchange.method} ${addressOf(exchange.url)}`;
  if (!isAnswered(exchange, effect)) return error && !incidental ? `${what} got no answer (${error})` : undefined;
  const reason = verdict?.reason ? ` ("${verdict.reason}")` : '';
  const objection = objections && verdict?.objections.find((each) => !objections.includes(each));
  if (objection && status < 400) return `the site refused ${what}, answering with ${objection}${reason}`;
  // A form that is shown again, where it had led on, was not accepted.
  const differs = document && taught !== undefined && statusClass(status) < statusClass(taught);
  if (status < 400 && !differs) return undefined;
  return `the site answered ${what} with ${status}${taught ? `, not ${taught}` : ''}${reason}`;
}

function repeats(later: Exchange, earlier: Exchange): boolean {
  const [operation] = operationsOf(earlier);
  return operation ? operationsOf(later).includes(operation) : later.signature === earlier.signature;
}

export function findRequest(effect: RequestEffect, expectation: Expectation, all: Exchange[]): Finding {
  const exchanges = requestsFor(effect, expectation, all);
  // Of reads, and of the stages of a text, the last counts. Any other write stands until it is sent again.
  const standing =
    isWrite(effect) && !expectation.typing
      ? exchanges.filter((each, at) => !exchanges.slice(at + 1).some((later) => repeats(later, each)))
      : exchanges.slice(-1);
  const refused = standing.map((each) => refusalOf(each, effect)).find(Boolean);
  // A form that had led on may now be answered with the confirmation itself.
  const page = standing.find(({ document, status, verdict }) => document && status === 200 && !verdict);
  if (refused) return { refused, unlessConfirmed: page };
  if (standing.some((each) => !isAnswered(each, effect) && !each.error)) return { underWay: true };
  const came = standing.findLast(({ status }) => status !== undefined);
  return came && { came };
}
