import { isRunOver, isSessionOver, type Run, type Session } from '@watch-and-learn/contracts';
import { summarize } from '../summary.ts';

/** The heap swings by about this much between collections. */
const growthAllowed = 1.15;

export interface Findings {
  sessions: Pick<Session, 'id' | 'status'>[];
  runs: Pick<Run, 'id' | 'status' | 'text'>[];
  payments: Map<number, number>;
  leftovers: string[];
  /** The service's memory after each session since its last start. */
  mebibytes: number[];
}

/** The first third is left out: code is still being compiled and caches filled. */
export function memoryTrend(mebibytes: number[]): { middle: number; last: number } {
  const third = Math.ceil(mebibytes.length / 3);
  const [middle, last] = [mebibytes.slice(-2 * third, -third), mebibytes.slice(-third)];
  return { middle: summarize(middle).median, last: summarize(last).median };
}

export function faultsIn({ sessions, runs, payments, leftovers, mebibytes }: Findings): string[] {
  const succeeded = runs.filter(({ status }) => status === 'succeeded');
  const unpaid = succeeded.filter(({ text }) => !payments.has(Number(/\/cart\/(\d+)/.exec(text)?.[1])));
  const { middle, last } = memoryTrend(mebibytes);
  return [
    ...sessions.filter((session) => !isSessionOver(session)).map(({ id, status }) => `Session ${id} is ${status}.`),
    ...runs.filter((run) => !isRunOver(run)).map(({ id, status }) => `Run ${id} is ${status}.`),
    ...[...payments]
      .filter(([, times]) => times > 1)
      .map(([order, times]) => `Order ${order} was paid ${times} times.`),
    ...unpaid.map(({ id }) => `Run ${id} succeeded, and paid nothing.`),
    ...leftovers.map((leftover) => `Left over: ${leftover}.`),
    ...(last > middle * growthAllowed ? [`Memory grew from ${middle.toFixed(0)} to ${last.toFixed(0)} MiB.`] : []),
    ...(succeeded.length < sessions.length / 2 ? [`Only ${succeeded.length} runs succeeded.`] : []),
  ];
}
