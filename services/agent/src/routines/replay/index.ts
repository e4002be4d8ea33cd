import type { Failure, Parameter, RoutineTask, Step } from '@watch-and-learn/contracts';
import type { Progress, Resumption, RunContext } from '../../runs/context.ts';
import { quote, summarizeStep } from '../step-summary.ts';
import { isRefusal } from '../wording/english.ts';
import { parametersIn } from '../wording/template.ts';
import { fillStep } from './fill.ts';
import { creditHandSteps } from './hand-steps.ts';
import { successReply } from './reply.ts';

export { planRoutine } from './plan.ts';

const notFound: Failure['code'][] = ['target_not_found', 'target_ambiguous', 'option_not_found'];

/** Takes the routine's next step. */
export async function advanceRoutine(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  if (task.calledOff)
    return { status: 'failed', error: { code: 'cancelled', message: 'I left the routine unfinished, as you asked.' } };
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
  if (!failure) return next({ ...task, started: true });

  const where = `Step ${task.position + 1} of ${task.steps.length} (${summary})`;
  if (acted) {
    const message = `${where} did not end as it was taught. ${failure.message} It may have taken effect, so I have not tried it again.`;
    return { status: 'failed', error: { code: failure.code, message } };
  }
  const again = { ...task, attempt: task.attempt + 1, handSteps: [] };
  if (failure.code === 'cancelled') return { status: 'continue', task: again };

  const standIn = task.handSteps.findIndex((hand) => hand.action.type === step.action.type);
  if (standIn >= 0 && notFound.includes(failure.code)) {
    const leftOut = [...task.leftOut, { position: task.position, why: 'replaced' as const }];
    return { status: 'continue', task: creditHandSteps({ ...again, leftOut }, task.handSteps.slice(standIn + 1)) };
  }
  const message = `${where} could not be done. ${failure.message} Do it in Control, or put the page right, then press Resume.`;
  return { status: 'waiting', task: again, waitingFor: { reason: 'help', message } };
}

export function resumeRoutine(task: RoutineTask, { waitedFor, text, handSteps }: Resumption): RoutineTask {
  const credited = creditHandSteps(task, handSteps);
  // Only a step that halted can have been done in some other way.
  const resumed = task.attempt > 0 ? credited : { ...credited, handSteps: [] };
  if (!text) return resumed;
  if (waitedFor.secret && waitedFor.parameter) {
    return { ...resumed, secretNames: { ...task.secretNames, [waitedFor.parameter]: text } };
  }
  return isRefusal(text) ? { ...resumed, calledOff: true } : resumed;
}

function next(task: RoutineTask): Progress<RoutineTask> {
  const moved = { ...task, position: task.position + 1, attempt: 0, handSteps: [] };
  if (moved.position < task.steps.length) return { status: 'continue', task: moved };
  return { status: 'succeeded', message: successReply(moved) };
}

function missingSecret(step: Step, task: RoutineTask): Parameter | undefined {
  const needed = (step.slots ?? []).flatMap(({ template }) => parametersIn(template));
  return task.parameters.find(
    ({ name, secret }) => secret && needed.includes(name) && !Object.hasOwn(task.secretNames, name),
  );
}
