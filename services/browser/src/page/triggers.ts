import type { Trigger } from '@watch-and-learn/contracts';
import { clickedElement, controlSelector, fieldValue, isField, isShown, isToggle, isChecked } from './controls.ts';
import { outline } from './outline.ts';
import { boundsOf, closest, lineage } from './dom.ts';
import { selectedLabels } from './fields.ts';
import { iconOf } from './marks.ts';
import { isCardField, isSecretField } from './secret-fields.ts';
import { atBlocks, textRuns } from './texts.ts';

type Field = Trigger['fields'][number];

const buttons = 'button, input:is([type=submit], [type=button], [type=image]), [role=button]';
const fields = 'input, textarea, select, [contenteditable]';
const dialogs = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const items = 'li, tr, [role=listitem], [role=row]';
/** How far out from a control its companions stand, where no form says which they are. */
const nearLevels = 4;
const fewButtons = 3;
const mostFields = 40;

function shownIn(scope: Element | undefined, selector: string): Element[] {
  return [...(scope?.querySelectorAll(selector) ?? [])].filter(isShown);
}

/** A click on a row or a card lands on whatever is in its middle. */
function underClick(element: Element): Element {
  const { x, y, width, height } = boundsOf(element);
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  const inner = shownIn(element, controlSelector).findLast((control) => {
    const box = control.getBoundingClientRect();
    return box.left <= middleX && middleX <= box.right && box.top <= middleY && middleY <= box.bottom;
  });
  return clickedElement(inner ?? element);
}

function formOf(control: Element): HTMLFormElement | undefined {
  const form = 'form' in control ? control.form : closest(control, 'form');
  return form instanceof HTMLFormElement ? form : undefined;
}

function isSubmitButton(element: Element): boolean {
  return 'form' in element && 'type' in element && (element.type === 'submit' || element.type === 'image');
}

/** What stands in another row or list item belongs to that one. */
function companionsOf(control: Element, scope: Element | undefined, selector: string): Element[] {
  const line = lineage(control);
  return shownIn(scope, selector).filter((each) => line.includes(closest(each, items) ?? control));
}

function buttonsForEnter(field: Element, form: HTMLFormElement | undefined, scope: Element | undefined): Element[] {
  const submit =
    form && [...form.getRootNode().childNodes].flatMap(submitButtonsIn).find((each) => formOf(each) === form);
  if (submit) return [submit];
  const near = companionsOf(field, scope, buttons);
  return near.length <= fewButtons ? near : [];
}

function submitButtonsIn(node: Node): Element[] {
  return node instanceof Element ? [node, ...node.querySelectorAll('button, input')].filter(isSubmitButton) : [];
}

function kindOf(field: HTMLElement): Field['kind'] {
  if (isSecretField(field)) return isCardField(field) ? 'card' : 'secret';
  if (field.matches('[type=search], [role=searchbox], [name=q]') || closest(field, 'search, [role=search]'))
    return 'search';
  if (field instanceof HTMLTextAreaElement && field.defaultValue.trim() && !field.value.trim()) return 'emptied';
  return field.matches('input') ? 'line' : 'text';
}

function readField(element: Element): Field[] {
  const { name, placeholder, attributes } = outline(element);
  const label = name ?? placeholder ?? attributes.name ?? '';
  if (element instanceof HTMLSelectElement)
    return [{ label, kind: 'choice', value: selectedLabels(element).join(', ') }];
  if (isToggle(element)) return isChecked(element) ? [{ label: '', kind: 'choice', value: label }] : [];
  if (!isField(element)) return [];
  const kind = kindOf(element);
  return [{ label, kind, value: kind === 'secret' || kind === 'card' ? '' : fieldValue(element).slice(0, 2000) }];
}

function captionsOf(element: Element): string[] {
  const { name, text, attributes } = outline(element);
  return [...new Set([name, text, attributes.title].flatMap((caption) => caption ?? []))];
}

function hintsOf(element: Element): string[] {
  const names = ['id', 'name', 'value', 'class', 'href', 'formaction', 'data-method', 'data-action', 'data-testid'];
  return [...names.flatMap((name) => element.getAttribute(name)?.slice(0, 300) ?? []), ...(iconOf(element) ?? [])];
}

/** Nothing for a click that only focuses a field or ticks a box. */
export function triggerOf(element: Element, by: 'click' | 'enter'): Trigger | undefined {
  const control = by === 'click' ? underClick(element) : element;
  const isInput = isField(control) || isToggle(control) || control instanceof HTMLSelectElement;
  if (isInput && by === 'click') return undefined;

  const form = formOf(control);
  const dialog = closest(control, dialogs);
  const near = lineage(control)
    .slice(1, nearLevels + 1)
    .filter((each) => !each.matches('html'));
  const scope = form ?? dialog ?? near.find((each) => shownIn(each, isInput ? buttons : fields).length > 0);
  const setOff = isInput ? buttonsForEnter(control, form, scope) : [control];
  const guessed = isInput && !(form && setOff.some(isSubmitButton));
  const inScope = isInput && !form ? companionsOf(control, scope, fields) : shownIn(scope, fields);
  const sendsForm = form !== undefined && (isInput || isSubmitButton(control));
  // Attributes, since a form's fields can shadow its properties.
  const [method, action] = ['method', 'action'].map((name) => form?.getAttribute(name) ?? undefined);
  const around = dialog ?? scope ?? near[1] ?? control;
  return {
    captions: setOff.flatMap(captionsOf),
    guessed,
    hints: [...setOff.flatMap(hintsOf), ...(sendsForm && action ? [action.slice(0, 300)] : [])],
    isLink: control.matches('a[href]:not([role=button], [href^="#"], [href^="javascript:"], [data-method])'),
    submits: sendsForm && (method ? method.toLowerCase() === 'post' : !action),
    inDialog: dialog !== undefined,
    around: textRuns(around, atBlocks, 60)
      .map(({ text }) => text)
      .join(' ')
      .slice(0, 2000),
    fields: (scope ? inScope : [control]).slice(0, mostFields).flatMap(readField),
  };
}
