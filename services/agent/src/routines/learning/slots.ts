import type { Slot, Step, Target } from '@watch-and-learn/contracts';
import { actionVerbs } from '../wording/english.ts';
import { wordsOf } from '../wording/tokens.ts';
import { parametersIn } from '../wording/template.ts';
import { readPath } from './paths.ts';
import { findInUrl, findPhrase, type PlacedSlot, toTemplate } from './phrases.ts';
import { isCommandCaption } from './picks.ts';
import { isCommonplace, type Value } from './values.ts';

export type NamedValue = Value & { name: string };

/** The step with a slot wherever a value was entered, picked its target, or comes back in its target or effects. */
export function placeSlots(taught: Step, index: number, values: NamedValue[], steps: Step[]): Step {
  const step = structuredClone(taught);
  const known = values
    .filter(({ origins }) => origins.some((origin) => origin.step <= index))
    .sort((a, b) => b.example.length - a.example.length);
  const originsHere = (value: NamedValue): Value['origins'] => value.origins.filter((origin) => origin.step === index);
  const picking = known.filter((value) => originsHere(value).some(({ how }) => how === 'picked'));
  const earlier = known.filter(
    (value) => !isCommonplace(value.example) && value.origins.some((origin) => origin.step < index),
  );
  const choosing = known.filter((value) => picking.includes(value) || earlier.includes(value));

  const slots: Slot[] = known.flatMap((value) =>
    originsHere(value).flatMap(({ path, how }) =>
      how === 'entered' ? [{ path, template: [{ parameter: value.name }] }] : [],
    ),
  );
  const { action } = step;
  if (action.type === 'navigate') slots.push(...slotAt(step, 'action.url', choosing, steps));
  if (action.type === 'dialog') slots.push(...slotAt(step, 'action.message', known));
  if (action.type === 'tab') slots.push(...slotAt(step, 'action.title', earlier));
  for (const [root, target] of targetsOf(step)) {
    slots.push(...rowSlots(step, root, target, choosing, picking));
    // A field's text is what was typed into it, which does not pick it.
    const isField =
      action.type === 'type' || action.type === 'select' || action.type === 'press' || target.role === 'textbox';
    for (const field of isField ? ['name', 'label'] : ['name', 'label', 'text']) {
      const path = `${root}.${field}`;
      const caption = readPath(step, path) ?? '';
      const inRow = (value: NamedValue): boolean => findPhrase(target.row?.identity ?? '', value.example).length > 0;
      const meant = choosing.filter(
        (value) => picking.includes(value) || (isField ? inRow(value) : recursIn(caption, target, value)),
      );
      slots.push(...slotAt(step, path, meant));
    }
  }
  for (const [position, effect] of step.effects.entries()) {
    const field = 'url' in effect ? 'url' : 'text' in effect ? 'text' : 'message';
    const path = `effects.${position}.${field}`;
    const likely =
      field === 'url'
        ? known.filter((value) => picking.includes(value) || isInAddress(readPath(step, path), value))
        : known;
    slots.push(...slotAt(step, path, likely, steps));
  }

  const all = [...(taught.slots ?? []), ...slots];
  const unique = all.filter((slot, position) => all.findIndex(({ path }) => path === slot.path) === position);
  return unique.length > 0 ? { ...step, slots: unique } : step;
}

function targetsOf({ action }: Step): [string, Target][] {
  if (!('target' in action) || !action.target) return [];
  const target: [string, Target] = ['action.target', action.target];
  return action.type === 'drag' ? [target, ['action.destination', action.destination]] : [target];
}

/** The cell that holds a value becomes the row's identity, since the other cells will differ with it. */
function rowSlots(step: Step, root: string, { row }: Target, values: NamedValue[], picking: NamedValue[]): Slot[] {
  if (!row) return [];
  const cells = row.texts.flatMap((text, index) => {
    const path = `${root}.row.texts.${index}`;
    const meant = values.filter((value) =>
      picking.includes(value)
        ? text === row.identity || value.origins.some((origin) => origin.path === path)
        : !isCommandCaption(text) && (text === row.identity || text === value.example.trim()),
    );
    return slotAt(step, path, meant).map((slot) => ({ slot, text }));
  });
  const holdsPick = (slot: Slot): boolean => picking.some(({ name }) => parametersIn(slot.template).includes(name));
  // A number was given to the taught record and tells nothing about a new one; a name must still agree.
  const replaceable = row.identity === undefined || /\d/.test(row.identity);
  const identity =
    cells.find(({ text }) => text === row.identity) ??
    cells.find(({ slot }) => holdsPick(slot)) ??
    (replaceable ? cells[0] : undefined);
  const path = `${root}.row.identity`;
  if (cells.length === 0) return slotAt(step, path, values);
  if (identity) row.identity = identity.text;
  // Replay insists on whatever has a slot, even one with fixed text.
  return [...cells.map(({ slot }) => slot), { path, template: identity?.slot.template ?? [row.identity ?? ''] }];
}

/** A note titled “Save” does not rename the Save button, nor one titled “note” the button “New note”. */
function recursIn(caption: string, target: Target, { example }: NamedValue): boolean {
  if (isCommandCaption(example)) return false;
  if (target.role !== 'button') return !isOwnWordOf(caption, example);
  return caption.includes(example) && (caption === example || target.row !== undefined || !/^\p{Ll}+$/u.test(example));
}

/** “Run test suite” says what it does whatever the tag is called; “Delete test” names the tag. */
function isOwnWordOf(caption: string, example: string): boolean {
  const [span] = findPhrase(caption, example);
  if (!span || !actionVerbs.has(wordsOf(caption.slice(0, span.start))[0] ?? '')) return false;
  const [next = ''] = wordsOf(caption.slice(span.end));
  return /^\p{Ll}+ \p{Ll}/u.test(caption.slice(span.start)) && !isCommandCaption(next);
}

/** Whether an address began like this before the value was typed: then it is the site's own. */
function predates(prefix: string, { origins }: NamedValue, steps: Step[]): boolean {
  if (!origins.some(({ how }) => how === 'entered')) return false;
  return steps
    .slice(0, Math.min(...origins.map(({ step }) => step)))
    .flatMap(({ action, effects }) => [action, ...effects])
    .some((each) => 'url' in each && each.url.startsWith(prefix));
}

function isInAddress(url: string | undefined, { example }: NamedValue): boolean {
  if (isCommonplace(example) || isCommandCaption(example)) return false;
  // In another letter case it is the site's own word, or a slug that replay does not insist on.
  return findInUrl(url ?? '', example).some(
    ({ start, end }) => /[%+]/.test(url?.slice(start, end) ?? '') || url?.slice(start, end) === example,
  );
}

function slotAt(step: Step, path: string, values: NamedValue[], steps: Step[] = []): Slot[] {
  const text = readPath(step, path);
  if (!text) return [];
  const found = values.flatMap((value): PlacedSlot[] => {
    const { example, name: parameter } = value;
    if (!path.endsWith('.url')) return findPhrase(text, example).map((span) => ({ ...span, slot: { parameter } }));
    return findInUrl(text, example)
      .filter(({ end }) => !predates(text.slice(0, end), value, steps))
      .map(({ encoding, ...span }) => ({ ...span, slot: { parameter, encoding } }));
  });
  return found.length > 0 ? [{ path, template: toTemplate(text, found) }] : [];
}
