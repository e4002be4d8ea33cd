import type { Target } from '@watch-and-learn/contracts';
import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { controlSelector, isField, isShown, labelsOf } from './controls.ts';
import { allElements, boundsOf, type Counted, lineage, pathOf } from './dom.ts';
import { iconOf, tellingMarks } from './marks.ts';
import { wordingsOf } from './matching/conditions.ts';
import { tidy, withoutNumbers } from './matching/words.ts';
import { cellOf, identityOf, readRow, rowAround } from './rows.ts';
import { atBlocks, textOf, textRuns } from './texts.ts';

const lastingAttributes = [
  ...['id', 'name', 'type', 'href', 'autocomplete', 'title', 'alt'],
  ...['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'],
];
const headings = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]';

function attributesOf(element: Element): Record<string, string> {
  const hasFixedValue = element.matches('button, input:is([type=radio], [type=checkbox], [type=submit])');
  const names = hasFixedValue ? [...lastingAttributes, 'value'] : lastingAttributes;
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = element.getAttribute(name);
      return value ? [[name, value.slice(0, 500)]] : [];
    }),
  );
}

/** What the element says about itself, which is cheap to read. */
export function outline(element: Element): Target {
  const label = tidy(labelsOf(element).map(textOf).join(' '));
  const named = !element.matches('html, body');
  // A label's text is preferred, since an accessible name takes in the values of other fields inside that label.
  const ownName = element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
  const name = label && !ownName ? label : tidy(computeAccessibleName(element)).slice(0, 200);
  const text = (named && textOf(element)) || undefined;
  return {
    tag: element.localName,
    role: getRole(element) ?? (isField(element) ? 'textbox' : undefined),
    name: name || undefined,
    label: label || undefined,
    placeholder: element.getAttribute('placeholder') || element.ariaPlaceholder || undefined,
    text,
    attributes: attributesOf(element),
    classes: element.classList.length > 0 ? [...element.classList].slice(0, 12) : undefined,
    icon: name || text || !named || isField(element) ? undefined : iconOf(element),
  };
}

/** Elements that a person could not tell apart without looking around them have the same look. */
export function lookOf(target: Target): string {
  const wording = target.name ?? target.text ?? target.placeholder;
  return JSON.stringify([target.tag, target.role, wording ?? [target.classes?.[0], target.attributes.type]]);
}

function textBeside(element: Element, side: 'previousSibling' | 'nextSibling'): string | undefined {
  for (const level of lineage(element).slice(0, 4)) {
    let node = level[side];
    for (let looked = 0; node && looked < 6; node = node[side], looked += 1) {
      const runs = node instanceof Element ? textRuns(node, atBlocks, 20) : [];
      const text = node instanceof Text ? tidy(node.data) : runs.at(side === 'nextSibling' ? 0 : -1)?.text;
      if (text) return text.slice(0, 80);
    }
  }
  return undefined;
}

function headingAbove(element: Element): string | undefined {
  for (const level of lineage(element)) {
    let other = level.previousElementSibling;
    for (let looked = 0; other && looked < 50; other = other.previousElementSibling, looked += 1) {
      const heading = other.matches('header') ? other.querySelector(headings) : other;
      if (heading?.matches(headings) && textOf(heading)) return textOf(heading);
    }
  }
  return undefined;
}

function shadowHostsOf(element: Element): string[] {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? [...shadowHostsOf(root.host), pathOf(root.host)] : [];
}

/** Adds where the element stands. `twins` are all elements with its look, itself among them. */
export function situate(element: Element, outlined: Target, twins: Element[], counted?: Counted): Target {
  const index = twins.indexOf(element);
  const row = rowAround(element, nearest(twins, index));
  const shadowHosts = shadowHostsOf(element);
  return {
    ...outlined,
    neighbours: {
      before: textBeside(element, 'previousSibling'),
      after: textBeside(element, 'nextSibling'),
      heading: headingAbove(element),
    },
    row: row && { ...readRow(row), cell: cellOf(row, element) },
    position: { index, count: twins.length },
    path: pathOf(element, counted),
    shadowHosts: shadowHosts.length > 0 ? shadowHosts : undefined,
    bounds: boundsOf(element),
  };
}

/** Twins are in reading order, so those on either side bound an element's row as well as all of them do. */
export function nearest(twins: Element[], index: number): Element[] {
  return twins.slice(Math.max(0, index - 1), index + 2);
}

function twinsOf(element: Element, outlined: Target): Element[] {
  const look = lookOf(outlined);
  const content = isField(element) || element.matches('select') ? undefined : tidy(element.textContent);
  return allElements().filter(
    (other) =>
      other === element ||
      (other.localName === element.localName &&
        (content === undefined || tidy(other.textContent) === content) &&
        isShown(other) &&
        lookOf(outline(other)) === look),
  );
}

function marksIn(row: Element, element: Element, target: Target, twins: Element[]): string[] | undefined {
  const peers = [...row.getElementsByTagName(element.localName)]
    .filter((other) => other !== element && isShown(other))
    .slice(0, 50)
    .map((other) => ({ ...outline(other), row: { texts: [], cell: cellOf(row, other) } }))
    .filter((other) => other.role === target.role && wordingsOf(other)[0] === wordingsOf(target)[0]);
  if (peers.length === 0) return undefined;
  const elsewhere = twins.filter((twin) => !lineage(twin).includes(row));
  return tellingMarks(target, peers, elsewhere.slice(0, 50).map(outline));
}

function stemOf(target: Target): string {
  return withoutNumbers(wordingsOf(target)[0] ?? '');
}

function isNumbered(target: Target): boolean {
  return /\d/.test(wordingsOf(target)[0] ?? '');
}

function hasNamesake(element: Element, target: Target): boolean {
  const content = withoutNumbers(element.textContent);
  return allElements().some(
    (other) =>
      other !== element &&
      (other.localName === element.localName || other.matches(controlSelector)) &&
      withoutNumbers(other.textContent) === content &&
      isShown(other) &&
      stemOf(outline(other)) === stemOf(target),
  );
}

export function describe(element: Element): Target {
  const outlined = outline(element);
  const twins = twinsOf(element, outlined);
  const target = situate(element, outlined, twins);
  const row = rowAround(element, nearest(twins, twins.indexOf(element)));
  if (row && target.row) {
    target.row.identity = identityOf(row, element, twins);
    if (target.row.identity !== undefined) target.row.marks = marksIn(row, element, target, twins);
  }
  if (isNumbered(target) && !hasNamesake(element, target)) target.soleCaption = true;
  return target;
}

export interface Outlined {
  element: Element;
  target: Target;
  twins: Element[];
}

export function outlineAll(elements: Element[]): Outlined[] {
  const byLook = new Map<string, Element[]>();
  const all = elements.map((element) => {
    const target = outline(element);
    const twins = byLook.get(lookOf(target)) ?? [];
    byLook.set(lookOf(target), twins);
    twins.push(element);
    return { element, target, twins };
  });
  for (const [first, second] of Map.groupBy(all, ({ target }) => stemOf(target)).values()) {
    if (first && !second && isNumbered(first.target)) first.target.soleCaption = true;
  }
  return all;
}
