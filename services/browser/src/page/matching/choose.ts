import type { Target } from '@watch-and-learn/contracts';
import { type Agreement, agreement } from './agreement.ts';
import { addressOf, sharedAnchors } from './anchors.ts';
import { captionOf, isWordingSlotted, meetsConditions, rowConditions, type Sought } from './conditions.ts';
import { compareIcons } from './icons.ts';
import { outlineOf, type Score, score } from './score.ts';

const margin = 0.08;
const beyondDoubt = 0.85;
const floorWithoutWords = 0.6;

export type Choice<Candidate> =
  /** One that is not `certain` is taken only once the page has come to rest, in case a better one is on its way. */
  { found: Candidate; certain: boolean } | { tied: Candidate[] } | { missing: true };

export interface Ranked<Candidate> {
  candidate: Candidate;
  agrees: Agreement;
  score: Score;
}

function overall({ telling, slight = telling, place = slight }: Score): number {
  return (3 * telling + 2 * slight + place) / 6;
}

/** With no words, row, name or picture to go by, most of the rest has to agree. */
function hasEnough(sought: Sought, { candidate: { target }, score }: Ranked<{ target: Target }>): boolean {
  return (
    captionOf(sought.target) !== '' ||
    rowConditions(sought).length > 0 ||
    sharedAnchors(sought.target, target).length > 0 ||
    compareIcons(sought.target, target) !== undefined ||
    overall(score) >= floorWithoutWords
  );
}

/** The elements that could be the target, best first. */
export function rank<Candidate extends { target: Target }>(
  sought: Sought,
  candidates: Candidate[],
): Ranked<Candidate>[] {
  const ranked = candidates
    .flatMap((candidate) => {
      const agrees = meetsConditions(sought, candidate.target) && agreement(sought, candidate.target);
      return agrees ? [{ candidate, agrees, score: score(sought, candidate.target) }] : [];
    })
    .filter((each) => hasEnough(sought, each));
  const same = ranked.filter(({ agrees }) => agrees === 'same');
  return (same.length > 0 ? same : ranked).sort((one, other) => overall(other.score) - overall(one.score));
}

function leaders<Candidate>(ranked: Ranked<Candidate>[], by: keyof Score): Ranked<Candidate>[] {
  const best = Math.max(...ranked.map((each) => each.score[by] ?? 0));
  return ranked.filter((each) => best - (each.score[by] ?? 0) < margin);
}

/** Two records with the name that was asked for: nothing about the taught one can say which is meant. */
function areNamesakes(sought: Sought, one: Target, other: Target): boolean {
  if (addressOf(one) !== undefined && addressOf(one) === addressOf(other)) return false;
  const inOtherRows = (one.row?.path ?? one.path) !== (other.row?.path ?? other.path);
  if (rowConditions(sought).length > 0) return inOtherRows && (!sought.target.row?.keys || sought.slotted.length > 0);
  const isSameList = outlineOf(one) === outlineOf(other) && one.attributes.name === other.attributes.name;
  return isWordingSlotted(sought) && inOtherRows && isSameList && (sought.target.position?.count ?? 1) === 1;
}

export function choose<Candidate extends { target: Target }>(
  sought: Sought,
  candidates: Candidate[],
): Choice<Candidate> {
  const ranked = rank(sought, candidates);
  let left = leaders(ranked, 'telling');
  // Looks and place choose only among elements that had to be told apart that way in teaching too.
  const { position, row } = sought.target;
  const hadLikes = (position?.count ?? 1) >= left.length || sought.slotted.length > 0 || row?.marks !== undefined;
  if (hadLikes || captionOf(sought.target) === '') left = leaders(leaders(left, 'slight'), 'place');
  const [best] = left;
  if (!best) return { missing: true };
  const { target } = best.candidate;
  const leadsElsewhere = (other: Target): boolean => !addressOf(target) || addressOf(other) !== addressOf(target);
  const rivals = ranked.filter(
    (each) =>
      each !== best &&
      (left.includes(each)
        ? leadsElsewhere(each.candidate.target)
        : areNamesakes(sought, target, each.candidate.target)),
  );
  if (rivals.length > 0) return { tied: [best, ...rivals].map((each) => each.candidate) };
  return { found: best.candidate, certain: best.agrees === 'same' && overall(best.score) >= beyondDoubt };
}

/** A Chrome recording gives nothing to score by, so only one element may fit, as deep in frames as it was. */
export function chooseRecorded<Candidate extends { target: Target }>(
  { target }: Sought,
  candidates: Candidate[],
): Choice<Candidate> {
  const depth = target.recorded?.frame?.length ?? 0;
  const fitting = candidates.filter((each) => (each.target.frames?.length ?? 0) === depth);
  if (fitting.length > 1) return { tied: fitting };
  return fitting[0] ? { found: fitting[0], certain: false } : { missing: true };
}
