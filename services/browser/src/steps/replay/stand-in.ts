/** What holds for an element that a model chose, as it does for one that was matched. */
import type { Step, Target } from '@watch-and-learn/contracts';
import {
  captionOf,
  isWordingSlotted,
  rowConditions,
  type Sought,
  standsInRow,
  wordingsOf,
} from '../../page/matching/conditions.ts';
import { kindOf } from '../../page/matching/kinds.ts';
import { fold } from '../../page/matching/words.ts';

export interface StandIn {
  target: Target;
  /** It is a password, code or card field. */
  secret: boolean;
  /** What the step before acted on. */
  opener?: Target;
}

/** A button may have become a menu's item. */
function sortOf(target: Target): string {
  return kindOf(target) === 'button' ? 'other' : kindOf(target);
}

function says(target: Target, text: string): boolean {
  return [...wordingsOf(target), captionOf(target)].some((wording) => fold(wording) === fold(text));
}

/** A row's menu may open outside the row, but then it is the only one, and lies in no other record's row. */
function isInRowOf(sought: Sought, { target, opener }: StandIn): boolean {
  if (standsInRow(sought, target)) return true;
  const isLoose = (target.position?.count ?? 1) === 1 && (target.row?.texts ?? []).every((text) => says(target, text));
  return isLoose && opener !== undefined && standsInRow(sought, opener);
}

/** Why the element cannot take the place of what the step sought, if it cannot. */
export function refusalOf(step: Step, sought: Sought, standIn: StandIn): string | undefined {
  const { target, secret } = standIn;
  if (sortOf(target) !== sortOf(sought.target)) return 'it is another kind of control';
  if (step.action.type === 'type' && secret !== (step.action.secret !== undefined)) {
    return secret ? 'it is a field for a secret' : 'a secret goes only into a password, code or card field';
  }
  if (sought.slotted.includes('item.position')) return undefined;

  // The “row” of a menu's item is no more than its caption, which may change.
  const isItem = sought.slotted.length === 0 && sought.target.row?.texts.every((text) => says(sought.target, text));
  const rows = isItem ? [] : rowConditions(sought);
  if (rows.length > 0) return isInRowOf(sought, standIn) ? undefined : `it is not in the row of "${rows[0]?.text}"`;
  const captions = wordingsOf(sought.target);
  if (isWordingSlotted(sought) && !captions.some((caption) => says(target, caption))) {
    return `it does not say "${captions[0]}"`;
  }
  return undefined;
}
