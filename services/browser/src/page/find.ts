import type { PageElement, Target } from '@watch-and-learn/contracts';
import { getRole } from 'dom-accessibility-api';
import {
  controlAround,
  controlSelector,
  isDisabled,
  isEditable,
  isField,
  isShown,
  looksClickable,
} from './controls.ts';
import { nearest, outline, outlineAll, situate } from './describe.ts';
import { allElements, type Counted, focusedElement, lineage } from './dom.ts';
import { handleOf } from './handles.ts';
import { rank } from './matching/choose.ts';
import { isInRow, mayBe, rowConditions, type Sought, wordingsOf } from './matching/conditions.ts';
import { kindOf } from './matching/kinds.ts';
import { agreement, isRenumbered } from './matching/score.ts';
import { essence, similarity } from './matching/words.ts';
import { readRow, rowAround } from './rows.ts';
import { isSecretField } from './secret-fields.ts';

export interface Found {
  handle: number;
  target: Target;
}

function poolFor(target: Target): Element[] {
  const wanted =
    kindOf(target) === 'other'
      ? (element: Element): boolean => element.localName === target.tag
      : (element: Element): boolean => element.matches(controlSelector) || isField(element);
  return allElements().filter((element) => wanted(element) && isShown(element));
}

/** The best few that could be the target. The choice is made outside, among those of all frames. */
export function findCandidates(sought: Sought): Found[] {
  const needsRow = rowConditions(sought).length > 0;
  const counted: Counted = new Map();
  const candidates = outlineAll(poolFor(sought.target))
    .filter(({ target }) => mayBe(sought, target) && (agreement(sought, target) ?? isRenumbered(sought.target, target)))
    .filter(({ element, twins }) => {
      const row = needsRow && rowAround(element, nearest(twins, twins.indexOf(element)));
      return !needsRow || (row && isInRow(sought, readRow(row)));
    })
    .map(({ element, target, twins }) => ({ element, target: situate(element, target, twins, counted) }));
  return rank(sought, candidates)
    .slice(0, 5)
    .map(({ candidate }) => ({ handle: handleOf(candidate.element), target: candidate.target }));
}

/** For the message when nothing fits: the captions, or the rows' texts, that come closest. */
export function nearMisses(sought: Sought): string[] {
  const outlined = outlineAll(poolFor(sought.target)).filter(({ target }) => kindOf(target) === kindOf(sought.target));
  const [condition] = rowConditions(sought);
  const rowTexts = outlined.flatMap(({ element, target, twins }) => {
    const row = condition && agreement(sought, target) && rowAround(element, nearest(twins, twins.indexOf(element)));
    return (row && readRow(row).texts[Math.max(0, condition.index)]) || [];
  });
  const wanted = (rowTexts.length > 0 ? condition?.text : wordingsOf(sought.target)[0]) ?? '';
  const texts = rowTexts.length > 0 ? rowTexts : outlined.flatMap(({ target }) => wordingsOf(target)[0] ?? []);
  const closeness = (text: string): number =>
    similarity(wanted, text) + Number(essence(text).includes(essence(wanted)));
  return [...new Set(texts)].sort((one, other) => closeness(other) - closeness(one)).slice(0, 5);
}

const landmarkRoles = ['main', 'navigation', 'search', 'dialog', 'banner', 'contentinfo', 'complementary', 'form'];

function landmarksAround(element: Element): string[] {
  const roles = lineage(element).map((each) => (each.localName === 'search' ? 'search' : getRole(each)));
  return landmarkRoles.filter((role) => roles.includes(role) || (role === 'dialog' && roles.includes('alertdialog')));
}

export type Listed = Omit<PageElement, 'handle'> & Found;

export function listElements(): Listed[] {
  const isUsable = (element: Element): boolean =>
    element.matches(controlSelector) || isField(element) || (looksClickable(element) && !controlAround(element));
  const focused = focusedElement();
  const counted: Counted = new Map();
  return outlineAll(allElements().filter((element) => isShown(element) && isUsable(element))).map(
    ({ element, target, twins }) => ({
      handle: handleOf(element),
      target: situate(element, target, twins, counted),
      editable: isEditable(element),
      disabled: isDisabled(element),
      focused: element === focused,
      secret: isSecretField(element),
      landmarks: landmarksAround(element),
    }),
  );
}

export function captionFor(element: Element): string {
  const target = outline(element);
  const [wording] = wordingsOf(target);
  return wording ? `"${wording.slice(0, 80)}"` : `a <${target.tag}> element`;
}
