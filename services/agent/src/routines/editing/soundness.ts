/** What every edit ends with: mending what has only one sensible mend, and refusing what would leave a routine broken. */
import { isDeepStrictEqual } from 'node:util';
import {
  type Action,
  type Lesson,
  limits,
  type Output,
  ProblemError,
  type ShownStep,
  type Step,
} from '@watch-and-learn/contracts';
import { keepEffects } from '../learning/rounds.ts';
import { isReadSlot, slotName } from '../replay/reads.ts';
import { quote } from '../step-summary.ts';
import { parametersIn } from '../wording/template.ts';
import { examplesOf, namesUsedBy, rewriteStep, rewriteWordings } from './pieces.ts';

export function refusal(reason: string): ProblemError {
  return new ProblemError('invalid_edit', reason);
}

export function outputsOfStep({ action, effects }: Step): Output[] {
  const files = effects.flatMap((effect): Output[] =>
    effect.type === 'download' && effect.output ? [{ name: effect.output, kind: 'file' }] : [],
  );
  if (action.type !== 'read' || !action.output) return files;
  return [{ name: action.name, kind: action.kind, ...(action.kind === 'table' && { columns: action.columns }) }];
}

/** As slots call them: what has been read or downloaded by then. */
function readBefore(steps: Step[], index: number): string[] {
  return steps
    .slice(0, index)
    .flatMap((step) => (step.action.type === 'read' ? [step.action] : outputsOfStep(step)))
    .map(({ name }) => slotName(name));
}

/** Besides the one that a run begins in. */
export function tabsOpenedBy(steps: Step[]): number {
  const opened = steps.flatMap(({ action, effects }) => [
    ...effects.filter(({ type }) => type === 'popup'),
    ...(action.type === 'tab' && action.operation === 'open' ? [action] : []),
  ]);
  return opened.length;
}

/** The page will not repeat a value that nothing enters or reads any more. */
function withoutEchoes(step: ShownStep, isKnown: (name: string) => boolean): ShownStep {
  const lost = (step.slots ?? []).filter(({ template }) => !parametersIn(template).every(isKnown));
  if (lost.length === 0) return step;
  return { ...step, ...keepEffects(step, (_, index) => !lost.some(({ path }) => path === `effects.${index}.text`)) };
}

/** A parameter that no step uses goes, or a message with another value would run as if it had the taught one. */
export function mended(lesson: Lesson): Lesson {
  const used = new Set(lesson.steps.flatMap(namesUsedBy));
  const parameters = lesson.parameters.filter(({ name }) => used.has(name));
  const isParameter = (name: string): boolean => parameters.some((parameter) => parameter.name === name);
  const examples = examplesOf(lesson);
  const inRounds = lesson.steps.flatMap(({ each, round, ...step }): ShownStep | [] => {
    if (each !== undefined && isParameter(each)) return { ...step, each, ...(round && { round }) };
    return round === 'later' ? [] : step;
  });
  const steps = inRounds.map((step, index) => {
    const available = [...namesUsedBy(step).filter(isReadSlot), ...readBefore(inRounds, index)];
    const isKnown = (name: string): boolean => isParameter(name) || available.includes(name);
    const kept = withoutEchoes(step, isKnown);
    return rewriteStep(kept, ({ text, slot }) => (isKnown(slot.parameter) ? { text, slot } : { text }), examples);
  });
  const { description, wordings } = rewriteWordings(lesson, ({ text, slot }) =>
    isParameter(slot.parameter) ? { text, slot } : { text },
  );
  const outputs = steps.flatMap(outputsOfStep);
  const result = { description, wordings, parameters, steps, outputs: outputs.length > 0 ? outputs : undefined };
  // A step between rounds that has gone may have been the last to use another parameter.
  return inRounds.length < lesson.steps.length ? mended(result) : result;
}

export function opensNoWebAddress(action: Action): boolean {
  return action.type === 'navigate' && !/^(?:https?:\/\/|about:blank$)/i.test(action.url);
}

function faultsOfStep(step: ShownStep, index: number, { steps }: Lesson): string[] {
  const { action, summary } = step;
  const before = steps[index - 1];
  const read = readBefore(steps, index);
  const unread = namesUsedBy(step).find((name) => isReadSlot(name) && !read.includes(name));
  const value = unread?.startsWith('@_') ? 'what was copied' : quote(unread?.slice(1) ?? '');
  const faults = [
    unread && `uses ${value}, which no step before it would fetch`,
    opensNoWebAddress(action) && 'would open an address that is not http or https',
    action.type === 'tab' &&
      action.operation !== 'open' &&
      (action.tab ?? 0) > tabsOpenedBy(steps.slice(0, index)) &&
      'needs a tab that no step before it would open',
    step.effects.some(({ type }) => type === 'dialog') &&
      steps[index + 1]?.action.type !== 'dialog' &&
      'opens a dialog that nothing would answer',
    action.type === 'read' &&
      !action.target &&
      !(before?.action.type === 'click' && before.action.copies) &&
      'needs the click that copies just before it',
  ];
  return faults.flatMap((fault) => (fault ? `The step [${summary}] ${fault}.` : []));
}

function faultsOf(lesson: Lesson): string[] {
  const { steps, outputs = [], description } = lesson;
  if (steps.length === 0) return ['A routine needs at least one step. Delete the routine itself instead.'];
  const repeated = outputs.find(({ name }, index) => outputs.findIndex((other) => other.name === name) < index);
  const faults = [
    steps[0]?.action.type !== 'navigate' &&
      'A routine begins by opening its page. To begin somewhere else, re-teach the first step.',
    steps.length > limits.recordedSteps && `A routine may have up to ${limits.recordedSteps} steps.`,
    outputs.length > limits.outputs && `A routine may have up to ${limits.outputs} outputs.`,
    repeated && `There is an output called ${quote(repeated.name)} already.`,
    description.length > limits.descriptionCharacters &&
      `The description would have over ${limits.descriptionCharacters} characters. Take that value out of it first.`,
  ];
  return [...faults.flatMap((fault) => fault || []), ...steps.flatMap((step, at) => faultsOfStep(step, at, lesson))];
}

/** Only for a fault that is new, so that a routine which was imported with one can still be put right. */
export function settled(before: Lesson, edited: Lesson): Lesson {
  const after = mended(edited);
  const known = faultsOf(before);
  const fault = faultsOf(after).find((each) => !known.includes(each));
  if (fault) throw refusal(fault);
  return after;
}

export function isSameLesson(one: Lesson, other: Lesson): boolean {
  const stored = ({ description, wordings, parameters, steps }: Lesson): unknown =>
    JSON.parse(JSON.stringify([description, wordings, parameters, steps]));
  return isDeepStrictEqual(stored(one), stored(other));
}
