/** Why a step is held up, and what the person is told. */
import type { Failure, Halt, RoutineTask, Step, Survey } from '@watch-and-learn/contracts';
import type { Progress, RunContext } from '../../runs/context.ts';
import { pickedTexts } from '../repair/retarget.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { playedSteps } from './fill.ts';
import { isThere, likenessesOf } from './pass-over.ts';
import { stretchAt } from './stretches.ts';
import { controlOf } from './writes.ts';

const faults: Failure['code'][] = ['page_unresponsive', 'page_crashed'];
const changes: Failure['code'][] = ['target_not_found', 'target_ambiguous', 'target_blocked'];

const advice: Record<Halt['cause'], string> = {
  page: 'Put the page right or do the step in Control, then press Resume. To leave it out, answer “skip”.',
  data: 'Put the page right or do the step in Control, then press Resume. To leave it out, answer “skip”.',
  other: 'Put that right or do the step in Control, then press Resume.',
  fault: 'Press Resume to have me open the page again.',
  'sign-in': 'Sign in in Control, then press Resume.',
  captcha: 'Solve it in Control, then press Resume.',
};

const gates: Partial<Record<Halt['cause'], string>> = {
  'sign-in': 'The site asks you to sign in.',
  captcha: 'The site shows a CAPTCHA.',
};

/** After these the page may be another one, or have lost what was entered. */
export function interrupts(cause: Halt['cause'] | undefined): boolean {
  return cause === 'sign-in' || cause === 'captcha' || cause === 'fault';
}

/** `texts` say whether the page has what picks the step's target. `signsIn`: the step is part of a taught sign-in. */
export function causeOf(
  step: Step,
  { code }: Failure,
  { gate, texts }: Pick<Survey, 'gate' | 'texts'>,
  signsIn: boolean,
): Halt['cause'] {
  if (faults.includes(code)) return 'fault';
  if (code === 'option_not_found') return 'data';
  if (code === 'secret_unavailable' || code === 'too_many_tabs') return 'other';
  if (gate && !(signsIn && gate === 'sign-in')) return gate;
  if (!changes.includes(code)) return 'other';
  const target = controlOf(step.action);
  const isOffered = target?.suggestion === true || target?.date !== undefined;
  const isTwin = code === 'target_ambiguous' && texts.length > 0;
  return isOffered || isTwin || texts.some((seen) => seen !== 'whole') ? 'data' : 'page';
}

export async function diagnose(
  task: RoutineTask,
  failure: Failure,
  acted: boolean,
  context: RunContext,
): Promise<Halt> {
  const steps = playedSteps(task);
  const step = steps[task.position] as Step;
  const survey = await context.survey({
    targets: likenessesOf(task, steps[task.position + 1]),
    texts: pickedTexts(step),
  });
  return {
    cause: causeOf(step, failure, survey, stretchAt(steps, task.position)?.kind === 'sign-in'),
    failure,
    since: survey.now,
    acted,
    nextWasThere: task.halt?.nextWasThere ?? survey.targets.some(isThere),
    modelAsked: task.halt?.modelAsked,
    handSteps: [],
  };
}

/** Such as `Step 2 of 5 (Click “New”)`. */
export function nameStep(task: RoutineTask): string {
  const steps = playedSteps(task);
  return `Step ${task.position + 1} of ${steps.length} (${summarizeRoutineStep(steps[task.position] as Step)})`;
}

function waitForHelp(task: RoutineTask, message: string): Progress<RoutineTask> {
  return { status: 'waiting', task: { ...task, repair: undefined }, waitingFor: { reason: 'help', message } };
}

/** `remark` says what came of the model's try. */
export function waitAtHalt(task: RoutineTask, halt: Halt, remark?: string): Progress<RoutineTask> {
  const gate = gates[halt.cause];
  const state = gate || halt.acted ? 'is held up' : 'could not be done';
  const sentences = [`${nameStep(task)} ${state}.`, gate, halt.failure.message, remark, advice[halt.cause]];
  return waitForHelp({ ...task, halt }, sentences.filter(Boolean).join(' '));
}

/** For a halt that no step's failure brought about. */
export async function waitBecause(
  task: RoutineTask,
  message: string,
  context: RunContext,
): Promise<Progress<RoutineTask>> {
  const { now } = await context.survey({});
  const halt: Halt = { cause: 'other', failure: { code: 'action_failed', message }, since: now, handSteps: [] };
  return waitForHelp({ ...task, attempt: task.attempt + 1, halt }, `${nameStep(task)} is held up. ${message}`);
}
