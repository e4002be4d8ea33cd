/** Deleting and moving steps, and adding checks. */
import type { EditOf, Lesson, ShownStep, Step, Template } from '@watch-and-learn/contracts';
import { slotName } from '../replay/reads.ts';
import { quote } from '../step-summary.ts';
import { readList } from '../wording/lists.ts';
import { fillTemplate, parametersIn, type TemplateSlot } from '../wording/template.ts';
import { examplesOf, summarized } from './pieces.ts';
import { refusal } from './soundness.ts';

/** From `start` up to `end`. */
export interface Range {
  start: number;
  end: number;
}

export function indexOfStep({ steps }: Lesson, stepId: string): number {
  const index = steps.findIndex(({ id }) => id === stepId);
  if (index < 0) throw refusal(`This routine has no step ${stepId}. It may have been deleted or taught again.`);
  return index;
}

/** A dialog's answer, or the taking of what a click has copied. */
function finishesStepBefore(steps: Step[], index: number): boolean {
  const action = steps[index]?.action;
  return action?.type === 'dialog' || (action?.type === 'read' && !action.target);
}

function continuesRound(steps: Step[], index: number): boolean {
  return steps[index]?.each !== undefined && steps[index].each === steps[index - 1]?.each;
}

function rangeAround(index: number, isJoined: (index: number) => boolean): Range {
  let [start, end] = [index, index + 1];
  while (start > 0 && isJoined(start)) start--;
  while (isJoined(end)) end++;
  return { start, end };
}

/** The step with those that nothing may come between. */
export function unitAround(steps: Step[], index: number): Range {
  return rangeAround(index, (at) => finishesStepBefore(steps, at));
}

function blockAround(steps: Step[], index: number): Range {
  return rangeAround(index, (at) => finishesStepBefore(steps, at) || continuesRound(steps, at));
}

/** A step takes along what only finishes it. */
export function deleteStep(lesson: Lesson, { stepId }: EditOf<'delete_step'>): Lesson {
  const index = indexOfStep(lesson, stepId);
  const { start, end } = unitAround(lesson.steps, index);
  return { ...lesson, steps: lesson.steps.toSpliced(index, index === start ? end - start : 1) };
}

/** Within its round a step moves alone. Otherwise a round moves, and is passed, as a whole. */
export function moveStep(lesson: Lesson, { stepId, to }: EditOf<'move_step'>): Lesson {
  const { steps } = lesson;
  const index = indexOfStep(lesson, stepId);
  if (to >= steps.length) throw refusal(`There are only ${steps.length} steps.`);
  if (to === index) return lesson;
  const unit = unitAround(steps, index);
  const isInUnit = to >= unit.start && to < unit.end;
  const goal = !isInUnit ? to : to < index ? unit.start - 1 : unit.end;
  if (!steps[goal]) throw refusal('That step belongs with its neighbour, and the two can go no further.');

  const block = blockAround(steps, index);
  const around = goal >= block.start && goal < block.end ? unitAround : blockAround;
  const [moved, passed] = [around(steps, index), around(steps, goal)];
  const moving = steps.slice(moved.start, moved.end);
  const place = goal < index ? passed.start : passed.end - moving.length;
  return { ...lesson, steps: steps.toSpliced(moved.start, moving.length).toSpliced(place, 0, ...moving) };
}

/** A date is looked for as the page was seen to write it, or else as it is entered. */
function dateFormat({ steps }: Lesson, name: string): string | undefined {
  const slots = steps.flatMap(({ slots = [] }) => slots);
  return [...slots.filter(({ path }) => path.endsWith('.text')), ...slots]
    .flatMap(({ template }) => template)
    .find((part): part is TemplateSlot => typeof part !== 'string' && part.parameter === name && Boolean(part.format))
    ?.format;
}

function checkedSlot(lesson: Lesson, name: string, after: Step): TemplateSlot {
  const parameter = lesson.parameters.find((each) => each.name === name);
  if (!parameter) {
    const outputs = (lesson.outputs ?? []).filter(({ kind }) => kind === 'value');
    if (outputs.some((output) => output.name === name)) return { parameter: slotName(name) };
    const known = [...lesson.parameters.filter(({ secret }) => !secret), ...outputs].map((each) => `{${each.name}}`);
    throw refusal(`Nothing is called ${quote(name)}. ${known[0] ? `A check can use ${known.join(', ')}.` : ''}`.trim());
  }
  if (parameter.secret) throw refusal('A check cannot look for a secret.');
  if (parameter.kind === 'file') throw refusal('A check cannot look for a file.');
  if (parameter.kind === 'list' && after.each !== name)
    throw refusal(`${name} is a list. To check each item, add the check after a step that is repeated for it.`);
  const format = dateFormat(lesson, name);
  return { parameter: name, ...(format && { format }) };
}

/** After the last step of a round it is made once, unless it looks for the round's item. */
export function addCheck(lesson: Lesson, { afterStepId, condition, value }: EditOf<'add_check'>, id: string): Lesson {
  const { steps } = lesson;
  const { end } = unitAround(steps, afterStepId === undefined ? steps.length - 1 : indexOfStep(lesson, afterStepId));
  const after = steps[end - 1] as ShownStep;
  const template: Template = value
    .split(/\{([\p{L}_][\p{L}\p{M}\p{N}_ -]*)\}/u)
    .map((part, index) => (index % 2 === 0 ? part : checkedSlot(lesson, part, after)))
    .filter((part) => part !== '');
  const isInRound = continuesRound(steps, end) || parametersIn(template).includes(after.each ?? '');
  const examples = examplesOf(lesson);
  const taught = (name: string): string => (name === after.each && readList(examples(name))?.[0]) || examples(name);
  const check: Step = {
    id,
    action: { type: 'expect', condition, value: fillTemplate(template, taught) },
    effects: [],
    slots: [{ path: 'action.value', template }],
    ...(isInRound && { each: after.each, round: after.round }),
  };
  return { ...lesson, steps: steps.toSpliced(end, 0, summarized(check, examples)) };
}
