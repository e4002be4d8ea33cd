import type { Target } from '@watch-and-learn/contracts';
import { dayOf, turnsCalendar } from '../calendar/days.ts';
import { isField } from '../controls.ts';
import { lineage } from '../dom.ts';
import { tableRows } from '../tables.ts';
import { isMenu, listAround, nameOfList } from './entries.ts';
import { listsHolding } from './kin.ts';
import { mayTurn, pagerOf } from './pagers.ts';
import { suggestionAround, typingGoesOn } from './suggestions.ts';

type Whereabouts = Pick<Target, 'row' | 'item' | 'turns' | 'date' | 'calendar' | 'suggestion'>;

function itemOf(element: Element): Target['item'] {
  const list = listAround(element);
  if (!list || isMenu(list)) return undefined;
  // The lines of a form are alike too, but "first name" names no place among them.
  if ((isField(element) || element.matches('select')) && !list.entry.matches(tableRows)) return undefined;
  return { position: String(list.entries.indexOf(list.entry) + 1), count: list.entries.length, list: nameOfList(list) };
}

function listTurnedBy(control: Element): string | undefined {
  if (!mayTurn(control)) return undefined;
  const scope = lineage(control)
    .slice(0, 8)
    .findLast((each) => !each.matches('html'));
  const parts = [...(scope?.querySelectorAll('td, a, button, label, li, [role=option], [role=row]') ?? [])];
  const turned = listsHolding(parts.filter((part) => !mayTurn(part)))
    .filter((list) => pagerOf(list)?.turners.some((turner) => turner.control.contains(control)))
    .sort((one, other) => other.entries.length - one.entries.length);
  return turned[0] && nameOfList(turned[0]);
}

/** A click on the bold letters of a suggestion is a click on all of it. */
export function wholeOf(element: Element): Element {
  return (typingGoesOn() && !dayOf(element) && !turnsCalendar(element) && suggestionAround(element)) || element;
}

/** What a replay needs to reach the element, or its like, when a new value puts it somewhere else. */
export function whereaboutsOf(element: Element): Whereabouts {
  const day = dayOf(element);
  // The other days of its week say nothing about it.
  if (day) return { ...day, row: undefined };
  if (turnsCalendar(element)) return { turns: 'calendar' };
  if (typingGoesOn() && suggestionAround(element) === element) return { suggestion: true, item: itemOf(element) };
  const turns = listTurnedBy(element);
  return turns ? { turns } : { item: itemOf(element) };
}
