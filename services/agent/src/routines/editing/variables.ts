/** Making a parameter of a text that a step holds. */
import type { EditOf, Lesson, Parameter, ShownStep, Slot, Step, StepDetails } from '@watch-and-learn/contracts';
import { Description } from '../learning/description.ts';
import { labelFor } from '../learning/names.ts';
import { captionFields, readPath, targetsOf, writePath } from '../learning/paths.ts';
import { findInUrl, findPhrase, type PlacedSlot, toTemplate } from '../learning/phrases.ts';
import { type NamedValue, placeSlots } from '../learning/slots.ts';
import { uploadPath } from '../learning/uploads.ts';
import { bestMentions, mentionsOf, type Origin } from '../learning/values.ts';
import { quote } from '../step-summary.ts';
import { dayOf, wholeDate } from '../wording/dates.ts';
import { parametersIn } from '../wording/template.ts';
import { overlaps, type Span } from '../wording/tokens.ts';
import { refuseTaken, stepHandedTo } from './parameters.ts';
import { type Examples, examplesOf, namesUsedBy, piecesOf, textOf } from './pieces.ts';
import { refusal } from './soundness.ts';
import { indexOfStep } from './steps.ts';
import { fileKindOf, fixedFilesOf, namesOf } from './uploads.ts';

type Place = [path: string, label: string];

/** No parameter can be called so. It stands for a value until it is known whose it is. */
const pending = '?';

function enteredPlaces({ action }: Step): Place[] {
  if (action.type === 'type' && !action.secret) return [['action.value', 'Typed text']];
  if (action.type === 'select') return action.values.map((_, index) => [`action.values.${index}`, 'Chosen option']);
  if (action.type === 'dialog') return [['action.value', 'Answer']];
  if (action.type === 'expect') return [['action.value', 'Checked text']];
  return action.type === 'navigate' ? [['action.url', 'Address']] : [];
}

function pickingPlaces(step: Step): Place[] {
  const hasCaption = ['click', 'check', 'hover', 'drag'].includes(step.action.type);
  return targetsOf(step).flatMap(([root, target]): Place[] => {
    const of = root === 'action.destination' ? ' of the destination' : '';
    if (step.slots?.some(({ path }) => path === `${root}.item.position`)) return [];
    if (target.date) return [[`${root}.date`, 'Day']];
    const field = hasCaption && target.role !== 'textbox' ? captionFields.find((each) => target[each]) : undefined;
    const caption: Place[] = field ? [[`${root}.${field}`, `Caption${of}`]] : [];
    return field && target[field] === target.row?.identity
      ? caption
      : [[`${root}.row.identity`, `Row${of}`], ...caption];
  });
}

/** The step's texts that are not wholly variable yet. */
export function fixedValuesOf(step: Step): StepDetails['values'] {
  const files = fixedFilesOf(step);
  if (files.length > 0) return [{ path: uploadPath, label: 'File', text: namesOf(files) }];
  return [...enteredPlaces(step), ...pickingPlaces(step)].flatMap(([path, label]) => {
    const text = readPath(step, path);
    const template = step.slots?.find((slot) => slot.path === path)?.template ?? [];
    const isOpen =
      parametersIn(template).length === 0 ||
      template.some((part) => typeof part === 'string' && /[\p{L}\p{N}]/u.test(part));
    return text?.trim() && isOpen ? [{ path, label, text }] : [];
  });
}

/** Nothing if the template does not fit the text. */
function slotsIn(step: Step, { path, template }: Slot, examples: Examples): PlacedSlot[] | undefined {
  const text = readPath(step, path) ?? '';
  const pieces = piecesOf(text, template, examples);
  if (textOf(pieces) !== text) return undefined;
  return pieces.flatMap(({ text: { length }, slot }, index) => {
    const start = textOf(pieces.slice(0, index)).length;
    return slot ? [{ start, end: start + length, slot }] : [];
  });
}

/** The step with slots wherever learning would have put them for `values`, beside the slots that it has. */
export function withSlotsFor(steps: ShownStep[], index: number, values: NamedValue[], examples: Examples): ShownStep {
  const step = steps[index] as ShownStep;
  const placed = placeSlots(step, index, values, steps);
  const fresh = placeSlots({ ...step, slots: undefined }, index, values, steps);
  for (const { path } of step.slots ?? [])
    if (path.endsWith('.row.identity')) writePath(placed, path, readPath(step, path) ?? '');
  const slots = placed.slots?.map((slot) => {
    const [added, text] = [fresh.slots?.find(({ path }) => path === slot.path), readPath(placed, slot.path) ?? ''];
    const [own, more] = [slotsIn(placed, slot, examples), added && slotsIn(placed, added, examples)];
    return own && more?.length ? { ...slot, template: toTemplate(text, [...own, ...more]) } : slot;
  });
  return { ...step, ...placed, ...(slots && { slots }) };
}

function originsOf(step: Step, index: number, path: string, part: string, examples: Examples): Origin[] {
  const text = readPath(step, path) ?? '';
  const slot = step.slots?.find((each) => each.path === path);
  const taken = (slot && slotsIn(step, slot, examples)) ?? [];
  const isAddress = path === 'action.url';
  const start = text.indexOf(part);
  const spans: (Span & Pick<Origin, 'encoding'>)[] = [
    ...(isAddress ? findInUrl(text, part) : findPhrase(text, part)),
    ...(start < 0 ? [] : [{ start, end: start + part.length }]),
  ];
  if (spans.length === 0) throw refusal(`${quote(part)} is not part of ${quote(text)}.`);
  const free = spans.filter((span) => !taken.some((other) => overlaps(span, other)));
  if (!free[0]) throw refusal(`Some of ${quote(part)} is variable already. Choose a part that is fixed.`);

  const place = { step: index, path };
  if (path.endsWith('.date')) return [{ ...place, how: 'chosen' }];
  if (/^action\.(?:target|destination)\./.test(path)) return [{ ...place, how: 'picked' }];
  const { encoding, ...span } = free[0];
  const entered: Origin = { ...place, how: 'entered', span, encoding };
  return isAddress ? [entered, { ...place, how: 'picked' }] : [entered];
}

/** A date that reads only one way is kept as a day, so that runs may give it in any spelling. */
function valueFor(text: string, label: string, origins: Origin[]): NamedValue {
  const value = { name: pending, label, example: text, hints: [], origins, mentions: [] };
  const [reading, other] = wholeDate(text)?.readings ?? [];
  const day = reading?.year && !other ? dayOf(reading, reading.year) : undefined;
  if (!day || origins.some(({ how }) => how === 'picked')) return value;
  return {
    ...value,
    kind: 'date',
    example: day,
    origins: origins.map((each) => ({ ...each, format: reading?.format })),
  };
}

function describedWith(lesson: Lesson, value: NamedValue, name: string): Lesson['wordings'] | undefined {
  const [first = [], ...remembered] = lesson.wordings;
  const description = new Description(first);
  // The first word says what to do, even where a button has it too.
  const mentions = mentionsOf(value, description).filter(({ before }) => before.length > 0);
  if (mentions.length === 0) return undefined;
  for (const mention of bestMentions(value, mentions, [])) description.claim(mention, name);
  return [description.wording(), ...remembered];
}

function withFileVariable(
  lesson: Lesson,
  step: ShownStep,
  { name, label = name, required = false }: EditOf<'make_variable'>,
): Lesson {
  refuseTaken(name, lesson.parameters);
  const parameter = { name, label, secret: false, required, example: namesOf(fixedFilesOf(step)), ...fileKindOf(step) };
  const slots = [...(step.slots ?? []), { path: uploadPath, template: [{ parameter: name }] }];
  const steps = lesson.steps.map((each) => (each === step ? { ...step, slots } : each));
  return { ...lesson, parameters: [...lesson.parameters, parameter], steps };
}

export function makeVariable(lesson: Lesson, edit: EditOf<'make_variable'>): Lesson {
  const { path, name, required } = edit;
  const index = indexOfStep(lesson, edit.stepId);
  const step = lesson.steps[index] as ShownStep;
  const whole = fixedValuesOf(step).find((each) => each.path === path)?.text;
  if (whole === undefined) throw refusal(`The step [${step.summary}] has no fixed value at ${path}.`);
  if (path === uploadPath) return withFileVariable(lesson, step, edit);
  const text = (path.endsWith('.date') ? undefined : edit.text) ?? whole;
  if (!text.trim()) throw refusal('Choose a part that is more than white space.');

  const known = examplesOf(lesson);
  const value = valueFor(
    text,
    edit.label ?? labelFor(name, name.replaceAll('_', ' ')),
    originsOf(step, index, path, text, known),
  );
  const examples: Examples = (each) => (each === pending ? value.example : known(each));
  const slotted = lesson.steps.map((own, at) => (at < index ? own : withSlotsFor(lesson.steps, at, [value], examples)));
  if (!namesUsedBy(slotted[index] as ShownStep).includes(pending))
    throw refusal(`${quote(text)} cannot pick this step’s target. Choose whole words.`);

  const existing = lesson.parameters.find((each) => each.name === name);
  if (existing && (existing.secret || existing.kind !== value.kind))
    throw refusal(`${name} holds another kind of value. Choose another name.`);
  const held = existing && existing.example !== value.example ? existing.example : undefined;
  const steps = slotted.map((each) => stepHandedTo(each, pending, name, examples, held));
  if (existing) return { ...lesson, steps };

  refuseTaken(name, lesson.parameters);
  const wordings = required === false ? undefined : describedWith(lesson, value, name);
  const { label, example, kind } = value;
  const parameter: Parameter = { name, label, secret: false, required: Boolean(wordings ?? required), example, kind };
  return { ...lesson, wordings: wordings ?? lesson.wordings, parameters: [...lesson.parameters, parameter], steps };
}
