import { isDeepStrictEqual } from 'node:util';
import { Design } from './design.ts';
import type { Task, Trial } from './task.ts';

export type Group = 'new values' | 'redesigned' | 'must halt';
export type Verdict = 'right' | 'halted' | 'wrong';

/** A trial with all that is needed to play it. */
export interface Round extends Trial {
  label: string;
  group: Group;
  design: Design;
  values: NonNullable<Trial['values']>;
}

/** How a replay ended, by its own account. */
export interface Ending {
  succeeded: boolean;
  message: string;
  outputs?: Record<string, unknown>;
}

export interface Result {
  task: string;
  round: string;
  group: Group;
  verdict: Verdict;
  /** What was not as it should be. A halt where one is due has none, if it gave its reason. */
  fault?: string;
}

/** The task's own trials, and then one for each seed. */
export function roundsOf(task: Task, seeds: number[]): Round[] {
  const own = task.trials.map((trial): Round => {
    const { variant, halts, say } = trial;
    const values = { ...task.values, ...trial.values };
    const group = halts ? 'must halt' : variant ? 'redesigned' : 'new values';
    return { ...trial, values, group, design: new Design({ variant }), label: variant ?? say ?? task.wording(values) };
  });
  const random = seeds.map((seed): Round => {
    const design = new Design({ seed: `${task.name} ${seed}` });
    return { values: own[0]!.values, design, group: 'redesigned', label: `seed ${seed}: ${design.changes.join(', ')}` };
  });
  return [...own, ...random];
}

export function compareChanges(expected: unknown[], found: unknown[]) {
  const missing = [...expected];
  const unasked = found.filter((change) => {
    const index = missing.findIndex((each) => isDeepStrictEqual(each, change));
    return index < 0 || !missing.splice(index, 1);
  });
  return { missing, unasked };
}

/** Wrong is any change that was not asked for, or a success that the site or the outputs do not bear out. */
export function judge(task: Task, round: Round, ending: Ending, changes: unknown[]): Result {
  const { values, variant, halts, group } = round;
  const result = (verdict: Verdict, fault?: string) => ({ task: task.name, round: round.label, group, verdict, fault });
  const { missing, unasked } = compareChanges(task.expected(values, variant), changes);
  if (unasked.length > 0) return result('wrong', `The site got ${JSON.stringify(unasked)}. ${ending.message}`);
  if (!ending.succeeded) return result('halted', halts?.test(ending.message) ? undefined : ending.message);
  if (halts) return result('wrong', `It did not halt. ${ending.message}`);
  if (missing.length > 0) return result('wrong', `It claimed success without ${JSON.stringify(missing)}.`);
  const outputs = task.outputs?.(values, variant);
  if (!outputs || isDeepStrictEqual(outputs, ending.outputs)) return result('right');
  if (!ending.outputs) return result('halted', 'It returns nothing.');
  return result('wrong', `It returned ${JSON.stringify(ending.outputs)}, not ${JSON.stringify(outputs)}.`);
}
