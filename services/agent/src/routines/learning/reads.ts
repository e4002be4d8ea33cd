import {
  type ActionOf,
  type Lesson,
  type Output,
  type ShownStep,
  type Step,
  targetOf,
  type Template,
} from '@watch-and-learn/contracts';
import { isReadSlot, slotName } from '../replay/reads.ts';
import { readInWords, summarizeStep } from '../step-summary.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';
import { fold, wordsOf } from '../wording/tokens.ts';
import { readPath, writePath } from './paths.ts';
import { findPhrase, type PlacedSlot, toTemplate } from './phrases.ts';
import { withPhrase, withSlot } from './slots.ts';
import { isCommonplace } from './values.ts';

type Read = ActionOf<'read'>;

interface Source {
  index: number;
  read: Read;
  example: string;
}

/** A step that enters what was read. `own` is the part of the rest that the description names. */
interface Flow {
  text: string;
  template: Template;
  own: string;
}

const valuePath = 'action.value';
const newest = /\b(?:latest|newest|most recent)\b/i;

function enteredBy({ action }: Step): string {
  return (action.type === 'type' && !action.secret) || action.type === 'dialog' ? (action.value ?? '') : '';
}

function essence(text: string): string {
  return wordsOf(text).join('');
}

function sourcesIn(steps: Step[]): Source[] {
  return steps.flatMap(({ action }, index) =>
    action.type === 'read' && action.example ? [{ index, read: action, example: action.example }] : [],
  );
}

/** A field may drop a pasted value's line breaks, or put its own marks between the digits. */
function isWhole(text: string, { example, read }: Source): boolean {
  return text.trim() === example || (!read.output && essence(text) !== '' && essence(text) === essence(example));
}

function placesOf(source: Source, index: number, steps: Step[], description: string): PlacedSlot[] {
  const { read, example } = source;
  const step = steps[index] as Step;
  const text = enteredBy(step);
  const slot = { parameter: slotName(read.name) };
  // Once learned, what was a parameter stays one. Typed by hand and named in the description, it is one.
  const learned = step.slots?.find(({ path }) => path === valuePath);
  if (
    learned
      ? !parametersIn(learned.template).includes(slot.parameter)
      : read.output && findPhrase(description, example).length > 0
  )
    return [];
  if (isWhole(text, source)) return [{ start: 0, end: text.length, slot }];
  const spans = findPhrase(text, example).filter(
    ({ start, end }) => text.slice(start, end).replace(/\s+/g, ' ') === example.replace(/\s+/g, ' '),
  );
  if (!isCommonplace(example)) {
    const start = read.output || spans.length > 0 ? -1 : text.indexOf(example);
    return (start < 0 ? spans : [{ start, end: start + example.length }]).map((span) => ({ ...span, slot }));
  }
  // A small number is in many texts by chance: a copy went to one place, and into a sentence only if into nothing else.
  const later = steps.slice(source.index + 1).map(enteredBy);
  const isFirst = later.findIndex((each) => findPhrase(each, example).length > 0) === index - source.index - 1;
  return !read.output && isFirst && !later.some((each) => isWhole(each, source))
    ? spans.slice(-1).map((span) => ({ ...span, slot }))
    : [];
}

/** The longest run of its words that the description has too, if it is a whole part or looks like a value. */
function describedPart(template: Template, description: string): string {
  const parts = template.flatMap((part) =>
    typeof part === 'string' ? part.replace(/^[\s\p{P}]+|[\s\p{P}]+$/gu, '') : [],
  );
  const quoted = Array.from(description.matchAll(/["“]([^"”]+)["”]/g), ([, text = '']) => text);
  const names = description.match(/(?<=\s)[\p{Lu}\p{N}][\p{L}\p{N}@._-]*[\p{L}\p{N}](?: \p{Lu}\p{L}+)*/gu) ?? [];
  const isWorded = (part: string): boolean =>
    !isCommonplace(part) &&
    wordsOf(part).length > 0 &&
    description.includes(part) &&
    findPhrase(description, part).length > 0;
  const candidates = [...quoted, ...parts.filter((part) => /^\P{Ll}|\s/u.test(part)), ...names].filter(isWorded);
  return (
    candidates.find((each) => parts.some((part) => part.includes(each) && findPhrase(part, each).length > 0)) ?? ''
  );
}

function flowInto(index: number, steps: Step[], sources: Source[], description: string): Flow | undefined {
  const text = enteredBy(steps[index] as Step);
  // The latest copy is the one that was pasted.
  const earlier = sources.filter((source) => source.index < index).reverse();
  const places = earlier
    .sort((a, b) => b.example.length - a.example.length)
    .flatMap((source) => placesOf(source, index, steps, description));
  if (places.length === 0) return undefined;
  const template = toTemplate(text, places);
  return { text, template, own: describedPart(template, description) };
}

/** “Total” in “Total 42” is a label, not a row that the description picks, if the output is named after it. */
function withoutLabelRow(action: Read, description: string): Read {
  const { target, clues, name } = action;
  const label = clues?.label;
  if (!target?.row || label === undefined || clues?.card || clues?.column !== undefined) return action;
  const isLabel =
    findPhrase(name.replaceAll('_', ' '), label).length > 0 || description.includes(`the ${label.toLowerCase()}`);
  return isLabel ? { ...action, target: { ...target, row: undefined, item: undefined, position: undefined } } : action;
}

/** The step as the search for parameters is to see it: without what was read. */
function hidden(step: Step, flow: Flow | undefined, description: string): Step {
  const slots = step.slots?.filter(
    ({ path, template }) => !path.startsWith('action.clues.') && !parametersIn(template).some(isReadSlot),
  );
  const copy = { ...structuredClone(step), slots };
  if (flow) {
    writePath(copy, valuePath, flow.own);
    const kept = step.slots?.find(({ path }) => path === valuePath)?.template;
    const [parameter] = parametersIn(kept ?? []).filter((name) => !isReadSlot(name));
    if (parameter && flow.own) slots?.push({ path: valuePath, template: [{ parameter }] });
  }
  if (!slots?.length) delete copy.slots;
  return copy.action.type === 'read' ? { ...copy, action: withoutLabelRow(copy.action, description) } : copy;
}

const cluePaths = ['label', 'section', 'cut.before', 'cut.after'].map((field) => `action.clues.${field}`);

/** Where a value that was read may come back. One that was never entered picks a target only if it is a code. */
function echoPaths({ action, effects }: Step, example: string, wasEntered: boolean): string[] {
  const inEffects = effects.flatMap((_, index) =>
    ['url', 'text', 'message'].map((field) => `effects.${index}.${field}`),
  );
  const isCode = /\d/.test(example) && !/^\D{0,3}\d+[.,]\d\d\D{0,4}$/.test(example);
  if (!wasEntered && !isCode) return inEffects.filter((path) => !path.endsWith('.url'));
  const target = targetOf(action);
  const isChoice = action.type === 'click' || action.type === 'check' || action.type === 'hover';
  const captions =
    isChoice && target?.role !== 'textbox' && (isCode || target?.role !== 'button') ? ['name', 'label', 'text'] : [];
  const cells = (target?.row?.texts ?? []).flatMap((text, index) =>
    fold(text) === fold(example) || text === target?.row?.identity ? `row.texts.${index}` : [],
  );
  const inTarget = [...captions, ...cells, 'row.identity'].map((field) => `action.target.${field}`);
  return [...inEffects, ...inTarget, ...cluePaths, 'action.url', 'action.message', 'action.title'];
}

function withFlow(step: ShownStep, { text, template, own }: Flow, lesson: Lesson): ShownStep {
  const learned = step.slots?.find(({ path }) => path === valuePath)?.template;
  const whole = structuredClone(step);
  writePath(whole, valuePath, text);
  const [slot] = (learned ?? []).filter((part) => typeof part !== 'string');
  let filled = withSlot(whole, valuePath, template);
  if (slot && own) filled = withPhrase(filled, valuePath, own, slot);
  for (const { name, example } of lesson.parameters) {
    if (example && !isCommonplace(example) && text.includes(example))
      filled = withPhrase(filled, valuePath, example, { parameter: name });
  }
  const taught = new Map(lesson.parameters.map(({ name, example }) => [name, example]));
  const final = filled.slots?.find(({ path }) => path === valuePath)?.template ?? template;
  const value = fillTemplate(final, (name) => taught.get(name) ?? readInWords(name));
  return { ...filled, summary: summarizeStep({ ...filled.action, value } as Step['action']) };
}

/** “The latest order” is whichever stands at that end of its list. */
function withPlace(step: ShownStep, description: string): ShownStep {
  const item = step.action.type === 'read' ? step.action.target?.item : undefined;
  const isPicked = step.slots?.some(({ path }) => path.startsWith('action.target.'));
  if (!item || isPicked || !newest.test(description) || !['1', String(item.count)].includes(item.position)) return step;
  const position = item.position === '1' ? '1' : 'last';
  const placed = structuredClone(step);
  writePath(placed, 'action.target.item.position', position);
  return withSlot(placed, 'action.target.item.position', [position]);
}

/** A copy that was never pasted is no step. */
function withoutIdleCopies(steps: ShownStep[]): ShownStep[] {
  const used = new Set(
    steps.flatMap(({ slots = [] }) =>
      slots.flatMap(({ path, template }) => (path.startsWith('action.') ? parametersIn(template) : [])),
    ),
  );
  const idle = steps.flatMap(({ action }) =>
    action.type === 'read' && !action.output && !used.has(slotName(action.name)) ? slotName(action.name) : [],
  );
  return steps
    .filter(({ action }) => action.type !== 'read' || !idle.includes(slotName(action.name)))
    .map((step) =>
      step.slots
        ? {
            ...step,
            slots: step.slots.filter(({ template }) => !parametersIn(template).some((name) => idle.includes(name))),
          }
        : step,
    );
}

/** Has `learn` find the parameters among what was not read off a page, and then lets what was read flow through slots. */
export function learnWithReads(taught: Step[], template: Template, learn: (steps: Step[]) => Lesson): Lesson {
  if (!taught.some(({ action }) => action.type === 'read')) return learn(taught);
  const description = fillTemplate(template, (name) => `{${name}}`);
  const sources = sourcesIn(taught);
  const flows = new Map(taught.map(({ id }, index) => [id, flowInto(index, taught, sources, description)]));
  const lesson = learn(taught.map((step) => hidden(step, flows.get(step.id), description)));
  const given = lesson.parameters.flatMap(({ name, example }) =>
    example && !isCommonplace(example) ? [{ name, example }] : [],
  );

  const steps = lesson.steps.map((learned) => {
    const index = taught.findIndex(({ id }) => id === learned.id);
    const flow = flows.get(learned.id);
    let step = flow ? withFlow(learned, flow, lesson) : learned;
    for (const { name, example } of given)
      for (const path of cluePaths) step = withPhrase(step, path, example, { parameter: name });
    for (const { read, example } of sources.filter((source) => source.index < index).reverse()) {
      const parameter = slotName(read.name);
      const wasEntered = taught
        .slice(0, index + 1)
        .some(({ id }) => parametersIn(flows.get(id)?.template ?? []).includes(parameter));
      const paths = isCommonplace(example) ? [] : echoPaths(step, example, wasEntered);
      const opened = read.output ? undefined : readPath(step, 'action.url');
      if (opened && !isCommonplace(example)) paths.push('action.url');
      if (opened === example) step = withSlot(step, 'action.url', [{ parameter }]);
      for (const path of paths) step = withPhrase(step, path, example, { parameter });
    }
    return withPlace(step, description);
  });
  const outputs = steps.flatMap(({ action }): Output[] =>
    action.type === 'read' && action.output
      ? [{ name: action.name, kind: action.kind, ...(action.kind === 'table' && { columns: action.columns }) }]
      : [],
  );
  return { ...lesson, steps: withoutIdleCopies(steps), ...(outputs.length > 0 && { outputs }) };
}
