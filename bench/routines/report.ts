import type { Group, Result, Verdict } from '../../test/routines/harness/judge.ts';
import type { Scored } from './index.ts';

const groups: Group[] = ['new values', 'redesigned', 'must halt'];
const goals: [Group, number][] = [
  ['new values', 0.95],
  ['redesigned', 0.85],
];

export type Tally = ({ set: string; group: Group } & Record<Verdict, number>)[];

function count(results: Result[], verdict: Verdict): number {
  return results.filter((result) => result.verdict === verdict).length;
}

export function tally(results: Scored[]): Tally {
  return [...new Set(results.map(({ set }) => set))].sort().flatMap((set) =>
    groups.flatMap((group) => {
      const own = results.filter((result) => result.set === set && result.group === group);
      const counts = { right: count(own, 'right'), halted: count(own, 'halted'), wrong: count(own, 'wrong') };
      return own.length > 0 ? [{ set, group, ...counts }] : [];
    }),
  );
}

export function tallyLines(tallies: { player: string; tally: Tally }[]): string[] {
  const line = (left: string[], numbers: unknown[]): string =>
    left.map((text) => text.padEnd(22)).join('') + numbers.map((text) => String(text).padStart(8)).join('');
  return [
    line(['', '', ''], ['right', 'halted', 'wrong']),
    ...tallies.flatMap(({ player, tally }) =>
      tally.map(({ set, group, right, halted, wrong }) => line([player, set, group], [right, halted, wrong])),
    ),
  ];
}

export function faultLines(results: Result[]): string[] {
  return results.flatMap(({ task, round, verdict, fault }) =>
    fault ? `${verdict}: ${task} [${round}]: ${fault}` : [],
  );
}

/** Each set is held to the goal by itself, so that our own fixtures cannot carry the real applications. */
export function shortfalls(results: Scored[]): string[] {
  return tally(results).flatMap(({ set, group, right, halted, wrong }) => {
    const [, goal = 0] = goals.find(([each]) => each === group) ?? [];
    return [
      ...(wrong > 0 ? [`${set}, ${group}: ${wrong} wrong`] : []),
      ...(right / (right + halted + wrong) < goal ? [`${set}, ${group}: under ${goal * 100}% right`] : []),
    ];
  });
}
