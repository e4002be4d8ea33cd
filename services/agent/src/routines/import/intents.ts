/** A Chrome recording has an entry for each event. This leaves one for each thing that the person meant. */
import type { ActionOf, RecorderStep } from '@watch-and-learn/contracts';
import { chainsOf, isSameElement, recordedTarget } from './recorded-targets.ts';

type Modifier = NonNullable<ActionOf<'click'>['modifiers']>[number];

export interface Intent extends RecorderStep {
  /** Its place in the file, from 1. */
  number: number;
  modifiers: Modifier[];
}

/** The browser runs on Linux, where Control does what Command does on a Mac. */
const modifierKeys = new Map<string | undefined, Modifier>([
  ['Alt', 'Alt'],
  ['Control', 'Control'],
  ['Meta', 'Control'],
  ['Shift', 'Shift'],
]);
const silentKeys = /^(?:CapsLock|NumLock|AltGraph|Dead|Process|Unidentified|)$/;
const editingKeys = /^(?:.|Backspace|Delete|Home|End|Arrow\w+)$/u;

/** Keys as presses, with the modifiers that were held. One that is never let go was held to leave the window. */
function withModifiers(steps: RecorderStep[]): Intent[] {
  const held = new Set<Modifier>();
  return steps.flatMap((step, index) => {
    const modifier = step.type.startsWith('key') ? modifierKeys.get(step.key) : undefined;
    if (modifier) {
      const next = steps.find((other, at) => at > index && other.key === step.key);
      if (step.type === 'keyDown' && next?.type === 'keyUp') held.add(modifier);
      else held.delete(modifier);
    }
    const isSilent = modifier || step.type === 'keyUp' || (step.type === 'keyDown' && silentKeys.test(step.key ?? ''));
    if (isSilent)
      return step.assertedEvents?.length ? { ...step, type: 'keyUp', number: index + 1, modifiers: [] } : [];
    return { ...step, number: index + 1, modifiers: [...held] };
  });
}

function leadsOn({ assertedEvents = [] }: Intent): boolean {
  return assertedEvents.length > 0;
}

function isEditing(intent: Intent | undefined): boolean {
  if (intent?.type !== 'keyDown' || leadsOn(intent)) return false;
  const { key = '', modifiers } = intent;
  // Control+K opens the box that is then typed into. With Alt too it is AltGr, which types.
  const isShortcut = modifiers.includes('Control') && !modifiers.includes('Alt') && /^[^acvxyz]$/i.test(key);
  return editingKeys.test(key) && !isShortcut;
}

/** Older releases of Chrome record a change beside the click on a box. */
function isTick(change: RecorderStep): boolean {
  return namesBox(change) || isDoubtfulTick(change);
}

function namesBox(step: RecorderStep): boolean {
  return chainsOf(step).some((chain) => /=['"]?(?:checkbox|radio)\b/.test(chain.at(-1) ?? ''));
}

/** A box's value is “on”, but so may an option's be. */
export function isDoubtfulTick(step: RecorderStep): boolean {
  if (step.type !== 'change' || step.value !== 'on' || namesBox(step)) return false;
  return !['select', 'textarea'].includes(recordedTarget(step)?.tag ?? '');
}

export function intentsOf(steps: RecorderStep[]): Intent[] {
  const intents: Intent[] = [];
  const dropWhile = (isPartOfIt: (last: Intent) => boolean): void => {
    for (let last = intents.at(-1); last && !leadsOn(last) && isPartOfIt(last); last = intents.at(-1)) intents.pop();
  };
  for (const intent of withModifiers(steps)) {
    const last = intents.at(-1);
    const isAtIt = (other: Intent, ...types: string[]): boolean =>
      types.includes(other.type) && isSameElement(other, intent);
    const isClickedTick = intent.type === 'change' && isTick(intent) && last !== undefined && isAtIt(last, 'click');
    if (intent.type === 'keyUp' || isClickedTick) {
      if (last && leadsOn(intent)) last.assertedEvents = intent.assertedEvents;
    } else if (intent.type === 'change' && isTick(intent)) {
      intents.push({ ...intent, type: 'click' });
    } else if (intent.type === 'change') {
      dropWhile((other) => isEditing(other) || isAtIt(other, 'click', 'doubleClick', 'change'));
      intents.push(intent);
    } else if (intent.type === 'doubleClick') {
      dropWhile((other) => isAtIt(other, 'click'));
      intents.push(intent);
    } else {
      // The change holds these characters already, and they may be a password's.
      const isTyped =
        last?.type === 'change' && isEditing(intent) && /^(?:.|Backspace|Delete)$/u.test(intent.key ?? '');
      if (!isTyped || intent.modifiers.some((key) => key !== 'Shift')) intents.push(intent);
    }
  }
  return intents;
}
