import type { Effect, Slot, Step, Target, Template } from '@watch-and-learn/contracts';
import { captionOf } from '../step-summary.ts';
import { findDates, readingsFor } from '../wording/dates.ts';
import { actionVerbs } from '../wording/english.ts';
import { type Span, wordsOf } from '../wording/tokens.ts';
import { parametersIn, type TemplateSlot } from '../wording/template.ts';
import { captionFields, readPath, targetsOf } from './paths.ts';
import { findInUrl, findPhrase, type PlacedSlot, searchUrl, toTemplate } from './phrases.ts';
import { isCommandCaption } from './candidates.ts';
import { keepEffects } from './rounds.ts';
import { captionDetail, isCommonplace, type Value } from './values.ts';

export type NamedValue = Value & { name: string };

/** The step with a slot wherever a value was entered, picked its target, or comes back in its target or effects. */
export function placeSlots(taught: Step, index: number, values: NamedValue[], steps: Step[]): Step {
  const known = values
    .filter(({ origins }) => origins.some((origin) => origin.step <= index))
    .sort((a, b) => b.example.length - a.example.length);
  const originsHere = (value: NamedValue): Value['origins'] => value.origins.filter((origin) => origin.step === index);
  const picking = known.filter((value) => originsHere(value).some(({ how }) => how === 'picked'));
  // A chosen “Done” that the page then shows reads like a confirmation, and the next choice will not.
  const isChoiceShown = (effect: Effect): boolean =>
    effect.type === 'text' && !effect.echo && picking.some(({ example }) => example === effect.text);
  const step = keepEffects(structuredClone(taught), (effect) => !isChoiceShown(effect));
  const earlier = known.filter(
    (value) => !isCommonplace(value.example) && value.origins.some((origin) => origin.step < index),
  );
  const choosing = known.filter((value) => picking.includes(value) || earlier.includes(value));

  const slots = ownSlots(step, index, known);
  const chosen = slots.map(({ path }) => path);
  const { action } = step;
  const namesStartOf = (option: string): boolean =>
    known.some(
      (value) =>
        originsHere(value).length > 0 &&
        value.example !== option &&
        value.example === option.replace(captionDetail, ''),
    );
  if (action.type === 'select' && action.values.some(namesStartOf)) action.target.detailed = true;
  if (action.type === 'navigate') slots.push(...slotAt(step, 'action.url', choosing, steps));
  if (action.type === 'dialog') slots.push(...slotAt(step, 'action.message', known));
  if (action.type === 'tab') slots.push(...slotAt(step, 'action.title', earlier));
  for (const [root, target] of targetsOf(step)) {
    if (chosen.some((path) => path.startsWith(`${root}.`))) continue;
    const detailed = detailedSlots(step, root, target, picking);
    slots.push(...detailed);
    if (detailed.length > 0 && [undefined, captionOf(target)].includes(target.row?.identity)) continue;
    slots.push(...rowSlots(step, root, target, choosing, picking), ...sectionSlots(step, root, picking, index));
    // A field's text is what was typed into it, which does not pick it.
    const isField = ['type', 'select', 'upload', 'press'].includes(action.type) || target.role === 'textbox';
    for (const field of isField ? ['name', 'label'] : captionFields) {
      const path = `${root}.${field}`;
      const caption = readPath(step, path) ?? '';
      const inRow = (value: NamedValue): boolean => findValue(target.row?.identity ?? '', value).length > 0;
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

  const counted = chosen
    .filter((path) => path.endsWith('.item.position'))
    .map((path) => path.replace('item.position', ''));
  // An earlier description's slot is void once its row goes by another cell.
  const holds = ({ path }: Slot): boolean =>
    !counted.some((root) => path.startsWith(root)) && readPath(step, path) === readPath(taught, path);
  const all = [...(step.slots ?? []).filter(holds), ...slots];
  const unique = all.filter((slot, position) => all.findIndex(({ path }) => path === slot.path) === position);
  return unique.length > 0 ? { ...step, slots: unique } : step;
}

/** Where values were entered, or chose a target outright. */
function ownSlots(step: Step, index: number, values: NamedValue[]): Slot[] {
  const placed = values.flatMap(({ name: parameter, origins }) =>
    origins
      .filter((origin) => origin.step === index && origin.how !== 'picked')
      .map(({ path, span, format, separator, encoding }) => ({
        path,
        ...(span ?? { start: 0, end: readPath(step, path)?.length ?? 0 }),
        slot: { parameter, ...(format && { format }), ...(separator && { separator }), ...(encoding && { encoding }) },
      })),
  );
  return [...Map.groupBy(placed, ({ path }) => path)].map(([path, slots]) => ({
    path,
    template: toTemplate(readPath(step, path) ?? '', slots),
  }));
}

/** “Olives (+£1)” was picked by its name alone, and the next choice will have its own price. */
function detailedSlots(step: Step, root: string, target: Target, picking: NamedValue[]): Slot[] {
  const slots = captionFields.flatMap((field) => slotAt(step, `${root}.${field}`, picking));
  const followsLead = (path: string, rest: string): boolean =>
    !target.suggestion && target.row?.identity === undefined && readPath(step, path) === `${target.lead}${rest}`;
  const isDetailed = ({ path, template: [slot, rest, more] }: Slot): boolean =>
    typeof slot === 'object' &&
    typeof rest === 'string' &&
    !more &&
    (rest.replace(captionDetail, '') === '' || followsLead(path, rest));
  if (slots.length === 0 || !slots.every(isDetailed)) return [];
  target.detailed = true;
  return slots.map(({ path, template }) => ({ path, template: template.slice(0, 1) }));
}

/** Where a heading, a tooltip or a column's header picked the target. */
function sectionSlots(step: Step, root: string, picking: NamedValue[], index: number): Slot[] {
  return [`${root}.neighbours.heading`, `${root}.attributes.title`, `${root}.row.cell`].flatMap((path) => {
    const meant = picking.filter(({ origins }) => origins.some((each) => each.step === index && each.path === path));
    return slotAt(step, path, meant);
  });
}

/** Where the text holds the value: a date in any spelling. A position or a list is not looked for. */
function findValue(text: string, { kind, example, dateOrder }: Value): (Span & { format?: string })[] {
  if (!kind || kind === 'file' || dateOrder === 'unknown') return findPhrase(text, example);
  if (kind !== 'date') return [];
  return findDates(text).flatMap((date) => {
    const readings = readingsFor(date, example);
    const reading = readings.find(({ order }) => order === dateOrder) ?? readings[0];
    return reading ? [{ start: date.start, end: date.end, format: reading.format }] : [];
  });
}

function findInAddress(url: string, value: Value): (Span & Omit<TemplateSlot, 'parameter'>)[] {
  if (!value.kind || value.kind === 'file') return findInUrl(url, value.example);
  // The slashes of /2027/03/14 are the address's own.
  return searchUrl(url, (text) => findValue(text, value)).map(({ encoding, ...found }) =>
    /[%+]/.test(url.slice(found.start, found.end)) ? { ...found, encoding } : found,
  );
}

function isWhole(text: string, value: Value): boolean {
  return value.kind
    ? findValue(text, value).some(({ start, end }) => end - start === text.length)
    : text === value.example.trim();
}

/** The cell that holds a value becomes the row's identity, since the other cells will differ with it. */
function rowSlots(step: Step, root: string, { row }: Target, values: NamedValue[], picking: NamedValue[]): Slot[] {
  if (!row) return [];
  const cells = row.texts.flatMap((text, index) => {
    const path = `${root}.row.texts.${index}`;
    const meant = values.filter((value) =>
      picking.includes(value)
        ? text === row.identity || value.origins.some((origin) => origin.path === path)
        : !isCommandCaption(text) && (text === row.identity || isWhole(text, value)),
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
function recursIn(caption: string, target: Target, { example, kind }: NamedValue): boolean {
  if (kind) return true;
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

function isInAddress(url: string | undefined, { example, kind }: NamedValue): boolean {
  if (kind) return true;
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
    const places = path.endsWith('.url')
      ? findInAddress(text, value).filter(({ end }) => !predates(text.slice(0, end), value, steps))
      : findValue(text, value);
    return places.map(({ start, end, ...spelling }) => ({ start, end, slot: { parameter: value.name, ...spelling } }));
  });
  return found.length > 0 ? [{ path, template: toTemplate(text, found) }] : [];
}

export function withSlot<Some extends Step>(step: Some, path: string, template: Template): Some {
  return { ...step, slots: [...(step.slots ?? []).filter((slot) => slot.path !== path), { path, template }] };
}

/** Adds a slot wherever the fixed text at `path` has `example`. */
export function withPhrase<Some extends Step>(step: Some, path: string, example: string, slot: TemplateSlot): Some {
  const text = readPath(step, path);
  if (!text) return step;
  const before = step.slots?.find((each) => each.path === path)?.template ?? [text];
  const template = before.flatMap((part): Template => {
    if (typeof part !== 'string') return [part];
    const found = path.endsWith('.url')
      ? findInUrl(part, example).map(({ encoding, ...span }) => ({ ...span, slot: { ...slot, encoding } }))
      : findPhrase(part, example).map((span) => ({ ...span, slot }));
    return toTemplate(part, found);
  });
  return parametersIn(template).length > parametersIn(before).length ? withSlot(step, path, template) : step;
}
