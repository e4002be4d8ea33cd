import { type Step, type Target, targetOf } from '@watch-and-learn/contracts';

const ordinal = String.raw`first|second|third|fourth|fifth|last|next|previous|\d+(?:st|nd|rd|th)`;
const namesPage = new RegExp(String.raw`\b(?:${ordinal}) page\b|\bpage (?:\d|two|three|four|five)`, 'i');
const namesPlace = new RegExp(String.raw`\b(?:${ordinal}|top|bottom)\b`, 'i');

/** Whether `step` only brought `goal` into view or under the highlight. */
function leadsTo(step: Step, goal: Target, description: string): boolean {
  const { action, effects } = step;
  if (goal.suggestion && action.type === 'press') return /^Arrow(Up|Down)$/.test(action.key);
  const turns = targetOf(action)?.turns;
  if (turns === undefined || effects.some(({ type }) => type === 'dialog' || type === 'popup')) return false;
  if (goal.date !== undefined) return turns === 'calendar';
  // An entry that is picked by its place is counted on the page that the person turned to.
  return turns === goal.item?.list && !namesPage.test(description) && !namesPlace.test(description);
}

/** Drops the steps that only turned pages on the way to a target. Another value needs other turns, which replay finds. */
export function withoutPaging(steps: Step[], description: string): Step[] {
  return steps.reduceRight<Step[]>((later, step) => {
    const goal = later[0] && targetOf(later[0].action);
    return goal && leadsTo(step, goal, description) ? later : [step, ...later];
  }, []);
}
