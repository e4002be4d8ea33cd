import type { Action, ActionOf, ShownStep, Step, Target } from '@watch-and-learn/contracts';

const longestQuotation = 60;

const nouns = new Map([
  ['button', 'button'],
  ['link', 'link'],
  ['tab', 'tab'],
  ['option', 'option'],
  ['radio', 'option'],
  ['checkbox', 'checkbox'],
  ['switch', 'switch'],
  ['menuitem', 'menu item'],
  ['textbox', 'field'],
  ['searchbox', 'search box'],
  ['combobox', 'field'],
  ['img', 'image'],
]);

const conditions: Record<string, string> = {
  text: 'the page shows',
  no_text: 'the page does not show',
  address: 'the address has',
};

/** A short plain sentence, such as `Type “Trip” into Title`. `savedAs` names the saved secret that it types. */
export function summarizeStep(action: Action, savedAs?: string): string {
  switch (action.type) {
    case 'navigate':
      return `Open ${shorten(action.url, 100)}`;
    case 'history':
      return action.move === 'reload' ? 'Reload the page' : `Go ${action.move}`;
    case 'click':
      return `${clickVerb(action)} ${describeTarget(action.target)}${action.copies ? ' to copy' : ''}`;
    case 'type':
      if (savedAs) return `Type the saved secret ${quote(savedAs)} into ${describeField(action.target)}`;
      if (action.secret) return `Type a secret into ${describeField(action.target)}`;
      if (action.target.role === 'slider') return `Set ${describeField(action.target)} to ${quote(action.value)}`;
      if (action.placement) return `Add ${quote(action.value)} to ${describeField(action.target)}`;
      if (action.value === '') return `Clear ${describeField(action.target)}`;
      return `Type ${quote(action.value)} into ${describeField(action.target)}`;
    case 'press':
      return `Press ${action.key}`;
    case 'select':
      return `Choose ${action.values.map(quote).join(', ') || 'nothing'} in ${describeField(action.target)}`;
    case 'check':
      if (action.target.role === 'radio') return `Choose ${describeTarget(action.target)}`;
      return `${action.checked ? 'Tick' : 'Untick'} ${describeTarget(action.target)}`;
    case 'read':
      return summarizeRead(action);
    case 'expect':
      return `Check that ${conditions[action.condition] ?? action.condition} ${quote(action.value)}`;
    case 'upload':
      return summarizeUpload(action);
    case 'hover':
      return `Hover over ${describeTarget(action.target)}`;
    case 'drag':
      return `Drag ${describeTarget(action.target)} ${describeDrop(action)}`;
    case 'scroll':
      return summarizeScroll(action);
    case 'dialog':
      if (action.accept && action.value !== undefined) return `Answer the dialog with ${quote(action.value)}`;
      return `${action.accept ? 'Accept' : 'Dismiss'} the dialog${action.message ? ` ${quote(action.message)}` : ''}`;
    case 'tab':
      return summarizeTab(action);
  }
}

/** As `summarizeStep`, with the outputs that the step downloads. */
export function summarizeRoutineStep(step: Step, savedAs?: string): string {
  const outputs = step.effects.flatMap((effect) => (effect.type === 'download' && effect.output) || []);
  const kept = new Intl.ListFormat('en-GB').format(outputs.map(quote));
  return summarizePlaced(step, savedAs) + (kept && `, and keep the download as ${kept}`);
}

/** Where a place in a list picks the target, the taught entry's words are left out. */
function summarizePlaced({ action, slots = [] }: Step, savedAs?: string): string {
  const isPlaced = slots.some(({ path }) => path === 'action.target.item.position');
  if (!isPlaced || !('target' in action) || !action.target?.item) return summarizeStep(action, savedAs);
  const { tag, role, attributes, position, item } = action.target;
  const entry = item.position === 'last' ? 'the last entry' : `entry ${item.position}`;
  if (action.type === 'drag') return `Drag ${entry} of the list ${describeDrop(action)}`;
  const isShared = (position?.count ?? 1) > 1;
  if (action.type === 'click' && !isShared) return `${clickVerb(action)} ${entry} of the list`;
  const target = isShared ? { ...action.target, row: undefined } : { tag, role, attributes };
  return `${summarizeStep({ ...action, target }, savedAs)} in ${entry} of the list`;
}

/** Such as `the “Save” button in the row “Ann”`. */
export function describeTarget(target: Target): string {
  if (target.date) return `${target.date} in the calendar`;
  const noun = nouns.get(target.role ?? '');
  const caption = captionOf(target);
  if (!caption) return `the ${noun ?? `unnamed ${target.tag}`}${rowSuffix(target)}`;
  return `${noun ? `the ${quote(caption)} ${noun}` : quote(caption)}${rowSuffix(target)}`;
}

/** What a person would call the element. */
export function captionOf(target: Target): string | undefined {
  return target.name || target.label || target.text || target.placeholder || undefined;
}

/** What stands in a summary for the slot of a value that each run reads anew. */
export function readInWords(slot: string): string {
  return slot.startsWith('@_') ? '{what was copied}' : `{${slot.slice(1)}}`;
}

export function quote(text: string): string {
  return `“${shorten(text, longestQuotation)}”`;
}

function describeField(target: Target): string {
  // A field's text is what it holds, not what it is called.
  const caption =
    target.label ||
    target.name ||
    target.placeholder ||
    target.nearLabel?.replace(/\s*:$/, '') ||
    target.attributes.name;
  if (!caption) return `the ${nouns.get(target.role ?? '') ?? 'field'}${rowSuffix(target)}`;
  const name = shorten(caption.replace(/[\s:*]+$/, ''), longestQuotation);
  // Bare, a long caption runs into the sentence around it.
  return `${name.split(' ').length > 3 ? `the field “${name}”` : name}${rowSuffix(target)}`;
}

function rowSuffix(target: Target): string {
  const identity = target.row?.identity;
  return identity && identity !== captionOf(target) ? ` in the row ${quote(identity)}` : '';
}

function clickVerb({ button, count, modifiers = [] }: ActionOf<'click'>): string {
  const manner = [
    ...modifiers,
    ...(count === 2 ? ['double'] : count === 3 ? ['triple'] : []),
    ...(button && button !== 'left' ? [button] : []),
    'click',
  ].join('-');
  return manner.charAt(0).toUpperCase() + manner.slice(1);
}

function summarizeRead({ name, kind, output, target, clues }: ActionOf<'read'>): string {
  if (!target) return 'Take what was copied';
  const label = clues?.column ?? clues?.label;
  if (output) return `Read the ${kind} ${quote(name)}${rowSuffix(target)}`;
  return `Copy the ${label ? `value of ${quote(label)}` : 'selected text'}${rowSuffix(target)}`;
}

function summarizeUpload({ files, target }: ActionOf<'upload'>): string {
  const names = new Intl.ListFormat('en-GB').format(files.map(({ name }) => quote(name)));
  const place = target.tag === 'input' ? `to ${describeField(target)}` : `with ${describeTarget(target)}`;
  return `Upload ${names || 'nothing'} ${place}`;
}

function describeDrop({ side, destination }: ActionOf<'drag'>): string {
  if (side === 'first' || side === 'last') return `to the ${side === 'first' ? 'start' : 'end'} of its list`;
  return `${side === 'before' || side === 'after' ? side : 'to'} ${describeTarget(destination)}`;
}

function summarizeScroll({ direction, amount }: ActionOf<'scroll'>): string {
  const edges = { up: 'top', down: 'bottom', left: 'left edge', right: 'right edge' };
  if (amount === 'all') return `Scroll to the ${edges[direction]}`;
  return `Scroll ${direction}${amount === 'little' ? ' a little' : ''}`;
}

function summarizeTab({ operation, title }: ActionOf<'tab'>): string {
  if (operation === 'open') return 'Open a new tab';
  if (operation === 'close') return title ? `Close the tab ${quote(title)}` : 'Close the tab';
  return title ? `Switch to the tab ${quote(title)}` : 'Switch tabs';
}

function shorten(text: string, length: number): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}

export function showStep(step: Step, frameId?: string): ShownStep {
  return { ...step, summary: summarizeStep(step.action), frameId };
}
