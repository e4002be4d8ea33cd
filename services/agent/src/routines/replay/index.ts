import type { Failure, RoutineTask, Step } from '@watch-and-learn/contracts';
import type { Progress, Resumption, RunContext } from '../../runs/context.ts';
import { quote, summarizeStep } from '../step-summary.ts';
import { isRefusal, saysDone, saysNeverMind, saysSkip, saysStop } from '../wording/english.ts';
import { insideQuotes } from '../wording/tokens.ts';
import { playedSteps } from './fill.ts';
import { creditHandSteps, skipHaltedStep } from './hand-steps.ts';
import { lackingValues } from './plan.ts';
import { successReply } from './reply.ts';
import { supplySecret } from './secrets.ts';

export { planRoutine } from './plan.ts';

const notFound: Failure['code'][] = ['target_not_found', 'target_ambiguous', 'option_not_found'];

/** Takes the routine's next step. */
export async function advanceRoutine(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  if (task.calledOff)
    return { status: 'failed', error: { code: 'cancelled', message: 'I left the routine unfinished, as you asked.' } };
  const [lacking] = lackingValues(task);
  if (lacking) {
    const message = `This routine needs a value for ${quote(lacking.label)}. What should it be?`;
    return { status: 'waiting', task, waitingFor: { reason: 'value', message, parameter: lacking.name } };
  }
  const steps = playedSteps(task);
  const step = steps[task.position];
  if (!step) return { status: 'succeeded', message: successReply(task) };

  const summary = summarizeStep(step.action);
  const key = `${task.id}:${task.position}:${task.attempt}`;
  if (task.leftOut.some(({ position }) => position === task.position)) {
    await context.skip(`${key}:left-out`, summary);
    return next(task);
  }

  const supply = await supplySecret(step, task, context);
  if ('waitingFor' in supply) return { status: 'waiting', task, waitingFor: supply.waitingFor };

  const { failure, acted } = await context.act(key, summarizeStep(step.action, supply.saved?.name), {
    kind: 'step',
    step: supply.step,
    ...(!task.started && { first: true }),
  });
  if (!failure) return next({ ...task, started: true, handSteps: [] });

  const where = `Step ${task.position + 1} of ${steps.length} (${summary})`;
  if (acted) {
    const message = `${where} did not end as it was taught. ${failure.message} It may have taken effect, so I have not tried it again.`;
    return { status: 'failed', error: { code: failure.code, message } };
  }
  const again = { ...task, attempt: task.attempt + 1, saidDone: undefined };
  if (failure.code === 'cancelled') return { status: 'continue', task: again };

  if (task.saidDone && notFound.includes(failure.code)) return { status: 'continue', task: skipHaltedStep(again) };
  const message = `${where} could not be done. ${failure.message} Put the page right or do the step in Control, then press Resume. If you did it in another way, answer “skip”.`;
  return { status: 'waiting', task: again, waitingFor: { reason: 'help', message } };
}

/** The step that `advanceRoutine` would now perform. */
export function comingStep(task: RoutineTask): Step | undefined {
  const isLeftOut = task.leftOut.some(({ position }) => position === task.position);
  return !isLeftOut && !task.calledOff && lackingValues(task).length === 0 ? playedSteps(task)[task.position] : undefined;
}

/** Whether the text says that the halted step is dealt with, and is no new request. */
export function answersHalt(task: RoutineTask, text: string): boolean {
  return task.attempt > 0 && (saysSkip(text) || saysDone(text));
}

export function resumeRoutine(task: RoutineTask, { waitedFor, text, handSteps }: Resumption): RoutineTask {
  const resumed = creditHandSteps(task, handSteps);
  if (!text) return resumed;
  const { parameter, secret } = waitedFor;
  if (parameter && secret) return { ...resumed, secretNames: { ...task.secretNames, [parameter]: text } };
  if (parameter && !saysNeverMind(text) && !saysStop(text)) {
    const value = insideQuotes(text.trim()) ?? text.trim();
    return { ...resumed, use: { ...task.use, arguments: { ...task.use.arguments, [parameter]: value } } };
  }
  if (answersHalt(task, text)) return saysSkip(text) ? skipHaltedStep(resumed) : { ...resumed, saidDone: true };
  return parameter || isRefusal(text) ? { ...resumed, calledOff: true } : resumed;
}

function next(task: RoutineTask): Progress<RoutineTask> {
  const moved = { ...task, position: task.position + 1, attempt: 0, saidDone: undefined };
  if (moved.position < playedSteps(task).length) return { status: 'continue', task: moved };
  return { status: 'succeeded', message: successReply(moved) };
}
