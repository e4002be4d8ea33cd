import type { Failure, Parameter, RoutineTask, Step } from '@watch-and-learn/contracts';
import type { Progress, Resumption, RunContext } from '../../runs/context.ts';
import { quote, summarizeStep } from '../step-summary.ts';
import { isRefusal, saysOnly } from '../wording/english.ts';
import { parametersIn } from '../wording/template.ts';
import { insideQuotes } from '../wording/tokens.ts';
import { fillStep } from './fill.ts';
import { creditHandSteps, skipHaltedStep } from './hand-steps.ts';
import { lackingValues } from './plan.ts';
import { successReply } from './reply.ts';

export { planRoutine } from './plan.ts';

const notFound: Failure['code'][] = ['target_not_found', 'target_ambiguous', 'option_not_found'];
const skip =
  /skip(?: (?:it|this|that|the)(?: step| one)?)?|(?:done,? )?i(?:['’]ve| have)?(?: already)? (?:did|done) (?:it|that|this)(?: step)?(?: myself| by hand| already)?/i;
/** May also mean that the page has been put right, so the step is tried first. */
const done = /(?:it['’]s |it is |all )?done/i;
/** Narrower than a refusal, since “No” and “None” are values. */
const giveUp = /never ?mind|forget it|cancel|stop/i;

/** Takes the routine's next step. */
export async function advanceRoutine(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  if (task.calledOff)
    return { status: 'failed', error: { code: 'cancelled', message: 'I left the routine unfinished, as you asked.' } };
  const [lacking] = lackingValues(task);
  if (lacking) {
    const message = `This routine needs a value for ${quote(lacking.label)}. What should it be?`;
    return { status: 'waiting', task, waitingFor: { reason: 'value', message, parameter: lacking.name } };
  }
  const taught = task.steps[task.position];
  if (!taught) return { status: 'succeeded', message: successReply(task) };

  const step = fillStep(taught, task);
  const summary = summarizeStep(step.action);
  const key = `${task.id}:${task.position}:${task.attempt}`;
  if (task.leftOut.some(({ position }) => position === task.position)) {
    await context.skip(`${key}:left-out`, summary);
    return next(task);
  }

  const secret = missingSecret(taught, task);
  if (secret) {
    const message = `What should I type into ${quote(secret.label)}? Your answer is not stored or shown. You can also type it in Control and press Resume.`;
    return { status: 'waiting', task, waitingFor: { reason: 'value', message, parameter: secret.name, secret: true } };
  }

  const { failure, acted } = await context.act(key, summary, {
    kind: 'step',
    step,
    ...(!task.started && { first: true }),
  });
  if (!failure) return next({ ...task, started: true, handSteps: [] });

  const where = `Step ${task.position + 1} of ${task.steps.length} (${summary})`;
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

/** Whether the text says that the halted step is dealt with, and is no new request. */
export function answersHalt(task: RoutineTask, text: string): boolean {
  return task.attempt > 0 && (saysOnly(skip, text) || saysOnly(done, text));
}

export function resumeRoutine(task: RoutineTask, { waitedFor, text, handSteps }: Resumption): RoutineTask {
  const resumed = creditHandSteps(task, handSteps);
  if (!text) return resumed;
  const { parameter, secret } = waitedFor;
  if (parameter && secret) return { ...resumed, secretNames: { ...task.secretNames, [parameter]: text } };
  if (parameter && !saysOnly(giveUp, text)) {
    const value = insideQuotes(text.trim()) ?? text.trim();
    return { ...resumed, use: { ...task.use, arguments: { ...task.use.arguments, [parameter]: value } } };
  }
  if (answersHalt(task, text)) return saysOnly(skip, text) ? skipHaltedStep(resumed) : { ...resumed, saidDone: true };
  return parameter || isRefusal(text) ? { ...resumed, calledOff: true } : resumed;
}

function next(task: RoutineTask): Progress<RoutineTask> {
  const moved = { ...task, position: task.position + 1, attempt: 0, saidDone: undefined };
  if (moved.position < task.steps.length) return { status: 'continue', task: moved };
  return { status: 'succeeded', message: successReply(moved) };
}

function missingSecret(step: Step, task: RoutineTask): Parameter | undefined {
  const needed = (step.slots ?? []).flatMap(({ template }) => parametersIn(template));
  return task.parameters.find(
    ({ name, secret }) => secret && needed.includes(name) && !Object.hasOwn(task.secretNames, name),
  );
}
