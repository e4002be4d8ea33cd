import type { Target } from '@watch-and-learn/contracts';
import { meetsConditions, type Sought, wordingsOf } from './conditions.ts';
import { type Agreement, agreement, score } from './score.ts';

const floors = { same: 0.35, wordless: 0.6, reworded: 0.5 };
const margin = 0.08;
const beyondDoubt = 0.85;

export type Choice<Candidate> =
  /** One that is not `certain` is taken only once the page has come to rest, in case a better one is on its way. */
  { found: Candidate; certain: boolean } | { tied: Candidate[] } | { missing: true };

export interface Ranked<Candidate> {
  candidate: Candidate;
  agrees: Agreement;
  score: number;
}

/** The elements that could be the target, best first. */
export function rank<Candidate extends { target: Target }>(
  sought: Sought,
  candidates: Candidate[],
): Ranked<Candidate>[] {
  const ranked = candidates.flatMap((candidate) => {
    const agrees = meetsConditions(sought, candidate.target) && agreement(sought, candidate.target);
    return agrees ? [{ candidate, agrees, score: score(sought, candidate.target) }] : [];
  });
  const same = ranked.filter(({ agrees }) => agrees === 'same');
  return (same.length > 0 ? same : ranked).sort((one, other) => other.score - one.score);
}

export function choose<Candidate extends { target: Target }>(
  sought: Sought,
  candidates: Candidate[],
): Choice<Candidate> {
  const ranked = rank(sought, candidates);
  const [best] = ranked;
  if (!best) return { missing: true };
  const floor = wordingsOf(sought.target).length === 0 ? floors.wordless : floors[best.agrees];
  if (best.score < floor) return { missing: true };
  const tied = ranked.filter((each) => best.score - each.score < margin);
  if (tied.length > 1) return { tied: tied.map((each) => each.candidate) };
  return { found: best.candidate, certain: best.agrees === 'same' && best.score >= beyondDoubt };
}
