import type { EditOf, Lesson, Parameter, ShownStep } from '@watch-and-learn/contracts';
import { slotName } from '../replay/reads.ts';
import { quote } from '../step-summary.ts';
import { readArgument } from '../wording/arguments.ts';
import { readList, writeList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';
import { type Examples, examplesOf, fixedAs, handedTo, rewriteStep, rewriteWordings, summarized } from './pieces.ts';
import { outputsOfStep, refusal } from './soundness.ts';
import { type NamedFile, namesOf, withFixedFiles } from './uploads.ts';

/** The owner's files, by the id or name that an edit gives. */
export type Files = ReadonlyMap<string, NamedFile>;

function parameterNamed({ parameters }: Lesson, name: string): Parameter {
  const parameter = parameters.find((each) => each.name === name);
  if (parameter) return parameter;
  const known = parameters.map((each) => each.name).join(', ');
  throw refusal(`There is no parameter ${quote(name)}. ${known ? `There are ${known}.` : 'This routine has none.'}`);
}

export function isDescribed({ wordings }: Lesson, name: string): boolean {
  return parametersIn(wordings[0] ?? []).includes(name);
}

/** Programs may still pass a former name, and their value must not go somewhere else. */
export function refuseTaken(name: string, others: Parameter[]): void {
  const holder = others.find((each) => each.name === name || each.formerNames?.includes(name));
  if (holder?.name === name) throw refusal(`There is a parameter called ${name} already.`);
  if (holder)
    throw refusal(`Runs take ${name} to mean ${holder.name}, which was called so before. Choose another name.`);
}

/** The step with `to` in all the places of `from`. See `handedTo` for `example`. */
export function stepHandedTo(
  step: ShownStep,
  from: string,
  to: string,
  examples: Examples,
  example?: string,
): ShownStep {
  const changed = structuredClone(rewriteStep(step, handedTo(from, to, example), examples));
  const { action } = changed;
  if (changed.each === from) changed.each = to;
  if (action.type === 'type' && action.secret?.name === from) action.secret.name = to;
  return changed;
}

export function renameParameter(lesson: Lesson, { parameter: from, name, label }: EditOf<'rename_parameter'>): Lesson {
  const old = parameterNamed(lesson, from);
  refuseTaken(
    name,
    lesson.parameters.filter((each) => each !== old),
  );
  const formerNames = [...(old.formerNames ?? []), from].filter((each) => each !== name);
  const renamed = { ...old, name, label: label ?? old.label, formerNames: formerNames[0] ? formerNames : undefined };
  const examples = examplesOf(lesson);
  return {
    ...rewriteWordings(lesson, ({ text, slot }) =>
      handedTo(from, name)({ text: text === `{${from}}` ? `{${name}}` : text, slot }),
    ),
    parameters: lesson.parameters.map((each) => (each === old ? renamed : each)),
    steps: lesson.steps.map((step) => stepHandedTo(step, from, name, examples)),
  };
}

export function setRequired(lesson: Lesson, { parameter: name, required }: EditOf<'require'>): Lesson {
  const parameter = parameterNamed(lesson, name);
  if (!required && parameter.secret) throw refusal('A secret has no taught value to fall back on.');
  if (!required && isDescribed(lesson, name))
    throw refusal(`The description names ${name}, so every message gives it. Take it out of the description first.`);
  return {
    ...lesson,
    parameters: lesson.parameters.map((each) => (each === parameter ? { ...each, required } : each)),
  };
}

/** After the first turn, the step and any file that it downloads need names of their own. */
function inTurn(step: ShownStep, turn: number, examples: Examples): ShownStep {
  const plain = { ...step, each: undefined, round: undefined };
  if (turn === 0) return plain;
  const effects = step.effects.map((effect) =>
    effect.type === 'download' && effect.output ? { ...effect, output: `${effect.output}_${turn + 1}` } : effect,
  );
  return summarized({ ...plain, id: `${step.id}.${turn}`, effects }, examples);
}

/** A list's round becomes plain steps, one set for each item. */
function unrolled(steps: ShownStep[], list: string, items: string[], examples: Examples): ShownStep[] {
  return steps.flatMap((step, index) => {
    if (step.each !== list) return step;
    if (steps[index - 1]?.each === list) return [];
    const end = steps.findIndex((other, at) => at > index && other.each !== list);
    return items.flatMap((item, turn) =>
      steps
        .slice(index, end < 0 ? undefined : end)
        .filter(({ round }) => round !== (turn === 0 ? 'later' : 'first'))
        .map((own) => inTurn(rewriteStep(own, fixedAs(list, item), examples), turn, examples)),
    );
  });
}

/** A select that takes several options has one slot for the whole list. */
function withChoices(step: ShownStep, list: string, items: string[], examples: Examples): ShownStep {
  const slot = step.slots?.find(({ path }) => path === 'action.values.0');
  if (step.action.type !== 'select' || !slot || !parametersIn(slot.template).includes(list)) return step;
  const own = items.map((item, index) => ({ path: `action.values.${index}`, template: [item] }));
  const slots = [...(step.slots ?? []).filter((each) => each !== slot), ...own];
  return summarized({ ...step, action: { ...step.action, values: items }, slots }, examples);
}

function settledValue({ steps }: Lesson, parameter: Parameter, given: string | string[]): string {
  if (Array.isArray(given) && parameter.kind !== 'list')
    throw refusal(`${parameter.name} takes one value, not a list.`);
  const reading = readArgument(Array.isArray(given) ? writeList(given) : given, parameter);
  if ('fault' in reading) throw refusal(reading.fault);
  const mayBeEmpty = steps
    .flatMap(({ action, slots = [] }) => slots.map((slot) => ({ ...slot, action })))
    .filter(({ template }) => template.length === 1 && parametersIn(template).includes(parameter.name))
    .every(({ path, action }) => !path.startsWith('action.') || (path === 'action.value' && action.type !== 'expect'));
  if (!reading.value.trim() && !mayBeEmpty)
    throw refusal(`${parameter.name} is looked for on the page, so it cannot be empty.`);
  return reading.value;
}

function chosenFiles({ name, multiple }: Parameter, given: string | string[], files: Files): NamedFile[] {
  const chosen = [given].flat().flatMap((each) => files.get(each) ?? []);
  if (chosen.length === 0 || (chosen.length > 1 && !multiple))
    throw refusal(`Choose ${multiple ? 'files' : 'one file'} for ${name}.`);
  return chosen;
}

export function makeFixed(lesson: Lesson, edit: EditOf<'make_fixed'>, files: Files = new Map()): Lesson {
  const { parameter: name } = edit;
  const parameter = parameterNamed(lesson, name);
  if (parameter.secret) throw refusal('A secret is never kept as text in a routine. Save it under Settings instead.');
  const chosen =
    parameter.kind === 'file' && edit.value !== undefined ? chosenFiles(parameter, edit.value, files) : undefined;
  const given = chosen ? namesOf(chosen) : edit.value;
  const value = given === undefined ? (parameter.example ?? '') : settledValue(lesson, parameter, given);
  const rewrite = fixedAs(name, value === parameter.example ? undefined : value);
  const examples = examplesOf(lesson);
  const items = parameter.kind === 'list' ? (readList(value) ?? []) : undefined;
  const steps = items
    ? unrolled(lesson.steps, name, items, examples).map((step) => withChoices(step, name, items, examples))
    : lesson.steps.map((step) => withFixedFiles(step, name, chosen));
  return {
    ...rewriteWordings(lesson, rewrite),
    parameters: lesson.parameters.filter((each) => each !== parameter),
    steps: steps.map((step) => rewriteStep(step, rewrite, examples)),
  };
}

/** The steps with another name for what they read or download, and for its uses. */
export function withResultRenamed(steps: ShownStep[], from: string, to: string): ShownStep[] {
  const examples = examplesOf({ parameters: [], steps });
  return steps.map((step) => {
    const renamed = stepHandedTo(step, slotName(from), slotName(to), examples);
    const { action, effects } = renamed;
    const fetches =
      outputsOfStep(step).some(({ name }) => name === from) || (action.type === 'read' && action.name === from);
    for (const effect of effects) if (effect.type === 'download' && effect.output === from) effect.output = to;
    if (action.type === 'read' && action.name === from) action.name = to;
    return fetches ? summarized(renamed, examples) : renamed;
  });
}

export function renameOutput(lesson: Lesson, { output, name }: EditOf<'rename_output'>): Lesson {
  if (!lesson.outputs?.some((each) => each.name === output)) throw refusal(`There is no output ${quote(output)}.`);
  return { ...lesson, steps: withResultRenamed(lesson.steps, output, name) };
}
