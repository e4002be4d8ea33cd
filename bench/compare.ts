import { CommandError } from '../services/cli/src/command.ts';
import type { Arena, Contest, Effort, Goal, Side } from './contest.ts';
import { prepare } from './prepare.ts';
import { describeMachine, writeResults } from './results.ts';
import { describe, summarize, type Summary } from './summary.ts';

interface Options extends Effort {
  rounds: number;
  only?: string[];
}

type Samples = Record<Side, Record<string, number[]>>;
type Measured = Goal & Record<Side, Summary> & { ratio: number };

/** Each round starts with the side that ended the last, so that a drift in the machine's speed favours neither. */
async function playRounds(arena: Arena, title: string, rounds: number, samples: Samples): Promise<void> {
  await using held = arena;
  for (let round = 1; round <= rounds; round += 1) {
    const order: Side[] = round % 2 === 1 ? ['ours', 'peer'] : ['peer', 'ours'];
    for (const side of order) {
      console.log(`${title}: round ${round} of ${rounds}, ${side}`);
      for (const [name, taken] of Object.entries(await held.takeTurn(side))) {
        (samples[side][name] ??= []).push(...taken);
      }
    }
  }
}

function judge(name: string, goal: Goal, samples: Samples): Measured {
  const [ours, peer] = [summarize(samples.ours[name] ?? []), summarize(samples.peer[name] ?? [])];
  return { ...goal, ours, peer, ratio: Number((ours.median / peer.median).toPrecision(3)) };
}

function report(goals: Record<string, Goal>, samples: Samples, notes: object): void {
  const measured = Object.entries(goals).map(([name, goal]) => [name, judge(name, goal, samples)] as const);
  const others = Object.entries(samples).flatMap(([side, taken]) =>
    Object.entries(taken)
      .filter(([name]) => !(name in goals))
      .map(([name, values]) => ({ name, side, ...summarize(values) })),
  );
  writeResults('results.json', {
    ratios: Object.fromEntries(measured.map(([name, { ratio }]) => [name, ratio])),
    measures: Object.fromEntries(measured),
    others,
    ...notes,
  });
  console.table(
    measured.map(([name, { unit, ours, peer, ratio, atMost }]) => ({
      ...{ name, unit, ours: describe(ours), peer: describe(peer) },
      ...{ ratio, atMost, holds: ratio <= atMost },
    })),
  );
  if (others.length > 0) console.table(others.map((row) => ({ name: row.name, side: row.side, value: describe(row) })));
}

export async function compare({ rounds, only, ...effort }: Options): Promise<void> {
  const contests = (await prepare<{ contest: Contest }>('contests')).map(({ contest }) => contest);
  const known = contests.flatMap(({ goals }) => Object.keys(goals));
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown) throw new CommandError(`No measure is called "${unknown}". There are: ${known.join(', ')}.`);

  const conditions = { rounds, ...effort, ...describeMachine() };
  const samples: Samples = { ours: {}, peer: {} };
  const goals: Record<string, Goal> = {};
  const leftOut: Record<string, string> = {};
  for (const contest of contests) {
    const names = Object.keys(contest.goals);
    if (only && !names.some((name) => only.includes(name))) continue;
    const arena = await contest.open(effort);
    if ('leftOut' in arena) {
      for (const name of names) leftOut[name] = arena.leftOut;
      console.log(`Left out: ${names.join(', ')}. ${arena.leftOut}`);
      continue;
    }
    await playRounds(arena, names.join(', '), rounds, samples);
    Object.assign(goals, contest.goals);
  }
  report(goals, samples, { leftOut, conditions });
}
