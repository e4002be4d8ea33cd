import type { Target } from '@watch-and-learn/contracts';
import { addressOf } from './anchors.ts';
import { isRowSlotted, type Sought } from './conditions.ts';
import { kindOf } from './kinds.ts';
import { actsIn, relateLabels } from './meaning.ts';
import { type Row, textsInPlace } from './rows.ts';
import { wasCompanion } from './surroundings.ts';
import { fold, withoutNumbers } from './words.ts';

function readsAsCommand(text: string): boolean {
  return actsIn(text).some((act) => fold(text).startsWith(act));
}

/** By its header, or because the rows had more texts there than a switch has states. */
function holdsNames({ columns, samples = [] }: Row, index: number): boolean {
  const header = columns?.[index] ?? '';
  if (['name', 'title', 'description'].some((noun) => relateLabels(noun, header).likeness === 'same')) return true;
  const texts = [...new Set(samples.flatMap((each) => each[index] || []))];
  return texts.length > 2 && texts.filter(readsAsCommand).length * 2 <= texts.length;
}

/** A value picks the row, and the link in it says what that record is called, as a ticket's subject does. */
export function isRecordsOwnLink(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  const [{ row: taught, text: said }, { row, text }] = [target, candidate];
  if (!isRowSlotted(sought) || kindOf(target) !== 'button' || !taught || !row || !said || !text) return false;
  const index = taught.texts.indexOf(said);
  if (index < 0 || !holdsNames(taught, index) || wasCompanion(target, candidate)) return false;
  if (!textsInPlace(taught, index, row, []).includes(text)) return false;
  if ([said, text].some((each) => actsIn(each).includes(fold(each)))) return false;
  const [before, now] = [addressOf(target), addressOf(candidate)];
  if (before && now && withoutNumbers(before) === withoutNumbers(now)) return true;
  return target.tag === candidate.tag && taught.cell === row.cell && ![said, text].some(readsAsCommand);
}
