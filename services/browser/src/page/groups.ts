import type { Target } from '@watch-and-learn/contracts';
import { controlSelector, isField, isShown } from './controls.ts';
import { allElements, closest, lineage } from './dom.ts';
import { addressOf, isTelling, sentAs } from './matching/anchors.ts';
import { captionOf } from './matching/conditions.ts';
import { isInput } from './matching/kinds.ts';
import { actsIn, isRetreat } from './matching/meaning.ts';
import { essence } from './matching/words.ts';

export const dialogs = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
const bounds = `${dialogs}, nav, [role=navigation], [role=toolbar], [role=menu], [role=tablist], main, body`;
const fields =
  'input:not([type=submit], [type=button], [type=reset], [type=image]), select, textarea, [contenteditable]';
const mostMembers = 24;

/** Many a question has no role, and is only a box fixed over the page with a few buttons in it. */
export function dialogAround(element: Element): Element | undefined {
  const isQuestion = (box: Element): boolean =>
    getComputedStyle(box).position === 'fixed' &&
    !box.matches('header, footer, nav, aside') &&
    box.querySelector(`${fields}, a[href], tr, li`) === null &&
    box.querySelectorAll(controlSelector).length <= 4;
  return closest(element, dialogs) ?? lineage(element).slice(1, 7).findLast(isQuestion);
}

export function areaOf(element: Element): Target['area'] {
  if (dialogAround(element)) return 'dialog';
  return closest(element, 'nav, [role=navigation]') ? 'navigation' : undefined;
}

function formOf(element: Element): Element | undefined {
  return ('form' in element && element.form instanceof HTMLFormElement && element.form) || closest(element, 'form');
}

function actionOf(element: Element, form: Element | undefined): string | undefined {
  const action = element.getAttribute('formaction') ?? form?.getAttribute('action');
  return action && !action.startsWith('#') ? URL.parse(action, location.href)?.pathname.split(';')[0] : undefined;
}

function calledOf(field: Target): string {
  const name = sentAs(field);
  return isTelling(name) ? name : captionOf(field) || (name ?? '');
}

function isSubmit(element: Element): boolean {
  return element.matches('button:not([type=button], [type=reset]), input:is([type=submit], [type=image])');
}

/** Reads what stands with an element. One reader is good for one look at the page. */
export class Groups {
  readonly #outline: (element: Element) => Target;
  readonly #outlines = new Map<Element, Target>();
  readonly #controlsIn = new Map<Element, Element[]>();

  constructor(outline: (element: Element) => Target) {
    this.#outline = outline;
    for (const control of allElements().filter(
      (each) => (each.matches(controlSelector) || isField(each)) && isShown(each),
    )) {
      const form = formOf(control);
      for (const around of new Set([...lineage(control).slice(1), ...(form ? [form] : [])])) {
        if (!this.#controlsIn.get(around)?.push(control)) this.#controlsIn.set(around, [control]);
      }
    }
  }

  /** `row` is given for a button that belongs to one. */
  around(element: Element, own: Target, row: Element | undefined): NonNullable<Target['group']> {
    const form = formOf(element);
    const controls = this.#controlsIn.get(row ?? form ?? this.#formless(element, own)) ?? [];
    const from = Math.max(0, Math.min(controls.indexOf(element) - mostMembers / 2, controls.length - mostMembers));
    const members = controls.slice(from, from + mostMembers).filter((each) => !lineage(each).includes(element));
    const outlined = members.map((each) => this.#outlined(each));
    const inputs = outlined.filter(isInput);
    const companions = outlined.filter((each) => isInput(each) === isInput(own)).map(captionOf);
    const sends = !isInput(own) && inputs.length > 0 && this.#isOnlySender(element, own, members, form);
    return {
      action: actionOf(element, form),
      fields: inputs.map((each) => calledOf(each).slice(0, 80)).filter(Boolean),
      companions: companions.filter((caption) => essence(caption)).map((caption) => caption.slice(0, 80)),
      submits: sends || undefined,
    };
  }

  #outlined(element: Element): Target {
    const target = this.#outlines.get(element) ?? this.#outline(element);
    this.#outlines.set(element, target);
    return target;
  }

  /** Without a form: the nearest box in which a button has fields, or a field has a button. */
  #formless(element: Element, own: Target): Element {
    const line = lineage(element).slice(1);
    const inside = line.slice(0, line.findIndex((each) => each.matches(bounds)) + 1);
    const others = (box: Element): Element[] => (this.#controlsIn.get(box) ?? []).filter((each) => each !== element);
    const completes = (box: Element): boolean => others(box).some((each) => each.matches(fields) !== isInput(own));
    return inside.find(completes) ?? inside.find((box) => others(box).length > 0) ?? element;
  }

  #isOnlySender(element: Element, own: Target, members: Element[], form: Element | undefined): boolean {
    const goesAhead = (target: Target): boolean =>
      !isInput(target) &&
      addressOf(target) === undefined &&
      essence(captionOf(target)) !== '' &&
      !actsIn(captionOf(target)).some(isRetreat);
    const rivals = members.filter((each) => goesAhead(this.#outlined(each)));
    return goesAhead(own) && (form && isSubmit(element) ? rivals.filter(isSubmit) : rivals).length === 0;
  }
}
