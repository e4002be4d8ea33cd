import type { Target } from '@watch-and-learn/contracts';
import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { isField, isNativeToggle, isPopupOf, labelsOf } from './controls.ts';
import { lineage } from './dom.ts';
import { iconOf } from './marks.ts';
import { testIds } from './matching/anchors.ts';
import { isInput, showsChoice } from './matching/kinds.ts';
import { tidy } from './matching/words.ts';
import { nearLabelOf } from './neighbours.ts';
import { atBlocks, atElements, type Run, textOf, textRuns } from './texts.ts';
import { isSlider } from './widgets/sliders.ts';

const lastingAttributes = [
  ...['id', 'name', 'type', 'href', 'autocomplete', 'title', 'alt', 'aria-haspopup', 'data-action'],
  ...testIds,
];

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

/** Without the calendar or menu that is open inside it. */
function captionIn(label: Element, control: Element): string {
  const isInPopup = ({ holder }: Run): boolean =>
    lineage(holder).some((part) => part !== label && label.contains(part) && isPopupOf(control, part));
  const runs = textRuns(label, atBlocks, 12);
  const own = runs.filter((run) => !isInPopup(run));
  return own.length < runs.length ? own.map(({ text }) => text).join(' ') : textOf(label);
}

/** In a run of bare tick boxes, with no row around each, the words after one are all that names it. */
function labelOf(element: Element): string {
  const label = tidy(
    labelsOf(element)
      .map((each) => captionIn(each, element))
      .join(' '),
  );
  if (label || !isNativeToggle(element)) return label;
  const isInRun = element.parentElement?.querySelector(':scope > input ~ input:is([type=checkbox], [type=radio])');
  return (isInRun && nearLabelOf(element)) || '';
}

/** "Oslo" in `<b>Oslo</b> <small>4 seats</small>`, but not a list's first entry or a highlighted word. */
function leadOf(element: Element): string | undefined {
  const [first, ...rest] = element.childElementCount > 0 ? textRuns(element, atElements, 5) : [];
  if (!first || rest.length === 0 || rest.length > 3) return undefined;
  const isApart = ({ holder }: typeof first): boolean =>
    !holder.contains(first.holder) &&
    (holder.localName !== first.holder.localName || holder.classList[0] !== first.holder.classList[0]);
  return rest.every(isApart) ? first.text : undefined;
}

/** What the element says about itself, which is cheap to read. */
export function outline(element: Element): Target {
  const label = labelOf(element);
  const named = !element.matches('html, body');
  // A label's text is preferred, since an accessible name takes in the values of other fields inside that label.
  const ownName = element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
  const name = label && !ownName ? label : tidy(computeAccessibleName(element)).slice(0, 200);
  const text = (named && textOf(element)) || undefined;
  const target: Target = {
    tag: element.localName,
    role: getRole(element) ?? (isField(element) ? 'textbox' : isSlider(element) ? 'slider' : undefined),
    name: name || undefined,
    label: label || undefined,
    placeholder: element.getAttribute('placeholder') || element.ariaPlaceholder || undefined,
    text,
    lead: text && leadOf(element),
    attributes: attributesOf(element),
    classes: element.classList.length > 0 ? [...element.classList].slice(0, 12) : undefined,
    icon: name || text || !named || isField(element) ? undefined : iconOf(element),
  };
  const lacksLabel = !label && (showsChoice(target) || (isInput(target) && !name));
  return lacksLabel ? { ...target, nearLabel: nearLabelOf(element) } : target;
}

/** Elements that a person could not tell apart without looking around them have the same look. */
export function lookOf(target: Target): string {
  const wording = target.name ?? target.text ?? target.placeholder;
  return JSON.stringify([target.tag, target.role, wording ?? [target.classes?.[0], target.attributes.type]]);
}
