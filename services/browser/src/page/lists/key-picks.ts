import { afterHandlers, gestureOf, reportGesture } from '../capture/report.ts';
import { endEdit } from '../capture/typing.ts';
import { fieldValue } from '../controls.ts';
import { describe } from '../describe.ts';
import { eventTarget } from '../dom.ts';
import { lastTyping, type Typing } from './entered.ts';
import { highlighted } from './suggestions.ts';

let arrowedIn: Typing | undefined;

/**
 * Records Enter or Tab on a highlighted suggestion as a click on it, since with another value the same keys
 * would pick whatever stands there. True if the key needs no step of its own.
 */
export function picksSuggestion(event: KeyboardEvent, key: string): boolean {
  const typing = lastTyping();
  if (!typing || eventTarget(event) !== typing.field) return false;
  if (/^Arrow(Up|Down)$/.test(key)) arrowedIn = typing;
  if (key !== 'Enter' && key !== 'Tab') return false;
  const { field } = typing;
  const arrowed = arrowedIn === typing;
  const suggestion = highlighted(field, arrowed);
  if (!suggestion || (!arrowed && suggestion.matches(':hover') && !field.ariaActiveDescendantElement)) return false;
  const pick = gestureOf({ type: 'click', target: describe(suggestion) });
  if (key === 'Tab' && !arrowed) {
    const before = fieldValue(field);
    afterHandlers(() => fieldValue(field) !== before && reportGesture(pick));
    return false;
  }
  reportGesture(pick);
  endEdit();
  if (key === 'Enter' && field instanceof HTMLInputElement && field.form) {
    // A key that the widget lets through also sends the form, which a click would not.
    const enter = gestureOf({ type: 'press', key, target: describe(field) });
    afterHandlers(() => !event.defaultPrevented && reportGesture(enter));
  }
  return true;
}
