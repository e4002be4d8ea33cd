/** A step or a description holds its taught text, and a template says which parts of it vary. Edits change both. */
import { isDeepStrictEqual } from 'node:util';
import type { Lesson, ShownStep, Step, Template } from '@watch-and-learn/contracts';
import { readPath, writePath } from '../learning/paths.ts';
import { isReadSlot, slotName } from '../replay/reads.ts';
import { readInWords, summarizeRoutineStep } from '../step-summary.ts';
import { fillTemplate, parametersIn, type TemplateSlot } from '../wording/template.ts';

/** Fixed text, or a slot with the text that stands in it. */
export interface Piece {
  text: string;
  slot?: TemplateSlot;
}

export type Examples = (name: string) => string;
export type Rewrite = (piece: Required<Piece>) => Piece;

/** Of parameters, and of what steps read. A secret, which has none, reads as in a description. */
export function examplesOf({ parameters, steps }: Pick<Lesson, 'parameters' | 'steps'>): Examples {
  const read = steps.flatMap(({ action }) =>
    action.type === 'read' ? [{ ...action, name: slotName(action.name) }] : [],
  );
  const examples = new Map([...read, ...parameters].map(({ name, example }) => [name, example]));
  return (name) => examples.get(name) ?? `{${name}}`;
}

/** The page or the person may have spelled a value in their own way, so it is found by the fixed text around it. */
export function piecesOf(text: string, template: Template, examples: Examples): Piece[] {
  let offset = 0;
  return template.map((part, index) => {
    const start = offset;
    if (typeof part === 'string') {
      offset += part.length;
      return { text: part };
    }
    const [taught, next] = [fillTemplate([part], examples), template[index + 1]];
    offset = start + taught.length;
    if (next === undefined) offset = text.length;
    else if (typeof next === 'string' && index + 2 === template.length) offset = text.length - next.length;
    else if (typeof next === 'string' && !text.startsWith(taught + next, start)) offset = text.indexOf(next, start + 1);
    return { text: offset >= start ? text.slice(start, offset) : taught, slot: part };
  });
}

export function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join('');
}

function templateOf(pieces: Piece[]): Template {
  const template: Template = [];
  for (const { text, slot } of pieces) {
    const last = template.at(-1);
    if (!slot && typeof last === 'string') template[template.length - 1] = last + text;
    else if (slot || text) template.push(slot ?? text);
  }
  return template;
}

function rewritten(pieces: Piece[], rewrite: Rewrite): Piece[] {
  return pieces.map(({ text, slot }) => (slot ? rewrite({ text, slot }) : { text }));
}

/** What a step reads anew in each run is named, and not quoted as it was taught. */
export function summarized(step: Step & Partial<ShownStep>, examples: Examples): ShownStep {
  const template = step.slots?.find(({ path }) => path === 'action.value')?.template ?? [];
  const shown = structuredClone(step);
  if (parametersIn(template).some(isReadSlot)) {
    const pieces = piecesOf(readPath(step, 'action.value') ?? '', template, examples);
    const value = rewritten(pieces, ({ text, slot }) => ({
      text: isReadSlot(slot.parameter) ? readInWords(slot.parameter) : text,
    }));
    writePath(shown, 'action.value', textOf(value));
  }
  return { ...step, summary: summarizeRoutineStep(shown) };
}

/** A slot that is left with only text stays: replay insists on it as before, and relearning leaves it alone. */
export function rewriteStep(step: ShownStep, rewrite: Rewrite, examples: Examples): ShownStep {
  if (!step.slots) return step;
  const changed = structuredClone(step);
  changed.slots = step.slots.map(({ path, template }) => {
    const before = piecesOf(readPath(step, path) ?? '', template, examples);
    const after = rewritten(before, rewrite);
    if (textOf(after) !== textOf(before)) writePath(changed, path, textOf(after));
    return { path, template: templateOf(after) };
  });
  return isDeepStrictEqual(changed, step) ? step : summarized(changed, examples);
}

export function rewriteWordings(lesson: Lesson, rewrite: Rewrite): Lesson {
  const examples = examplesOf(lesson);
  const [first = [], ...remembered] = lesson.wordings;
  const described = rewritten(piecesOf(lesson.description, first, examples), rewrite);
  const others = remembered.map((wording) =>
    templateOf(rewritten(piecesOf(fillTemplate(wording, examples), wording, examples), rewrite)),
  );
  const wordings = [templateOf(described), ...others];
  return {
    ...lesson,
    description: textOf(described) || lesson.description,
    wordings: [...new Map(wordings.map((wording) => [JSON.stringify(wording), wording])).values()],
  };
}

/** Gives the places of one value to another. Where `example` is given, they come to hold it. */
export function handedTo(from: string, to: string, example?: string): Rewrite {
  return ({ text, slot }) => {
    if (slot.parameter !== from) return { text, slot };
    const held = example === undefined ? text : fillTemplate([slot], () => example);
    return { text: held, slot: { ...slot, parameter: to } };
  };
}

/** Puts fixed text in the places of a value: `value`, or without one what they hold. */
export function fixedAs(name: string, value?: string): Rewrite {
  return ({ text, slot }) => {
    if (slot.parameter !== name) return { text, slot };
    return { text: value === undefined ? text : fillTemplate([slot], () => value) };
  };
}

/** The parameters and read values that decide what the step does, as against what it waits for. */
export function namesUsedBy({ slots = [] }: Step): string[] {
  return [
    ...new Set(slots.flatMap(({ path, template }) => (path.startsWith('action.') ? parametersIn(template) : []))),
  ];
}
