import { controlSelector, isDisabled, looksClickable } from '../controls.ts';
import { isVisible, lineage } from '../dom.ts';
import { tidy } from '../matching/words.ts';
import { elementsIn } from './entries.ts';

export function namesOf(element: Element): string {
  return ['class', 'id', 'aria-label', 'aria-roledescription']
    .map((name) => element.getAttribute(name) ?? '')
    .join(' ');
}

/** The classes and picture names of a control and of its icon. */
export function iconNamesOf(control: Element): string {
  return [control, ...control.querySelectorAll('*')]
    .slice(0, 5)
    .flatMap((each) =>
      ['class', 'id', 'rel', 'data-icon', 'data-testid', 'data-action'].map((name) => each.getAttribute(name) ?? ''),
    )
    .join(' ');
}

/** All that a control is called, without the cost of an accessible name. */
export function captionsOf(control: Element): string[] {
  const text = control instanceof HTMLInputElement ? control.value : control.textContent;
  const picture = control.querySelector('img')?.alt;
  return [control.ariaLabel, text, control.getAttribute('title'), picture]
    .map((each) => tidy(each ?? ''))
    .filter(Boolean);
}

/** The controls on show under `root`, outermost only, and none in what is `skipped`. */
export function controlsIn(root: Element, skipped: Set<Element>): Element[] {
  return elementsIn(root).flatMap((child) => {
    if (skipped.has(child)) return [];
    const isSmall = child.textContent.trim().length < 40 && !child.querySelector(controlSelector);
    const isControl = child.matches(`${controlSelector}, a`) || (isSmall && looksClickable(child));
    return isControl ? [child].filter(isVisible) : controlsIn(child, skipped);
  });
}

export function looksDisabled(control: Element): boolean {
  const named = lineage(control)
    .slice(0, 2)
    .some((each) => [...each.classList].some((name) => /disabled$/i.test(name) && !name.includes(':')));
  return named || isDisabled(control) || getComputedStyle(control).pointerEvents === 'none';
}

export function submitsForm(control: Element): HTMLFormElement | undefined {
  const isButton = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
  return (isButton && ['submit', 'image'].includes(control.type) && control.form) || undefined;
}

/** The one that is drawn unlike all the others, as the current page or a highlighted suggestion is. */
export function oddOneOut(elements: Element[]): Element | undefined {
  const paintOf = (element: Element): string =>
    [element, element.firstElementChild ?? element]
      .map((each) => getComputedStyle(each))
      .map(({ backgroundColor, fontWeight, color }) => `${backgroundColor} ${fontWeight} ${color}`)
      .join();
  const groups = [...Map.groupBy(elements, paintOf).values()];
  const lone = groups.filter((group) => group.length === 1).flat();
  if (lone.length === 1 && groups.length === 2) return lone[0];
  const filled = lone.filter((element) => /rgb\(/.test(getComputedStyle(element).backgroundColor));
  return filled.length === 1 ? filled[0] : undefined;
}
