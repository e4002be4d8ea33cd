/** Has the browser do one step, and decides what its result means for the run. */
import type { ActionResult, Failure, RoutineTask, Step } from '@watch-and-learn/contracts';
import type { Progress, RunContext } from '../../runs/context.ts';
import { playedInPlace, withRepair } from '../repair/amendments.ts';
import { isForModel, isRepairing, withNote } from '../repair/by-model.ts';
import { lessonOf } from '../repair/stand-ins.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { withDownloaded } from './downloads.ts';
import { playedSteps } from './fill.ts';
import { writesAt } from './going-back.ts';
import { diagnose, interrupts, nameStep, waitAtHalt } from './halts.ts';
import { skipHaltedStep } from './hand-steps.ts';
import { refusingSecrets, withRead } from './reads.ts';
import { supplySecret } from './secrets.ts';
import { withoutArrivalAtSignIn } from './stretches.ts';
import { sendsWrite } from './writes.ts';

const notFound: Failure['code'][] = ['target_not_found', 'target_ambiguous', 'option_not_found'];

/** The same for an action however often it is taken up, and for no other. */
export function actionKey({ id, position, attempt, laps }: RoutineTask): string {
  return `${id}:${position}:${attempt}${laps ? `:${laps}` : ''}`;
}

export function movedOn(task: RoutineTask): Progress<RoutineTask> {
  const cleared = { attempt: 0, saidDone: undefined, halt: undefined, repair: undefined, needed: undefined };
  return { status: 'continue', task: { ...task, ...cleared, position: task.position + 1 } };
}

/** The step at the task's position, or what the model has chosen in its place. */
export function stepToPlay(task: RoutineTask): Step {
  const choice = task.repair?.next?.step;
  return choice ? playedInPlace(task, choice) : (playedSteps(task)[task.position] as Step);
}

function afterSuccess(task: RoutineTask, step: Step, result: ActionResult): RoutineTask {
  const { url } = result.page;
  // Where a link did the writing, opening its address would do it again.
  const urlAfterWrite = sendsWrite(step) ? url : undefined;
  const wrote = writesAt(playedSteps(task), task.position);
  return {
    ...withDownloaded(withRead(task, step, result), step, result.downloads),
    started: true,
    handSteps: [],
    pageUrl: url,
    ...(wrote && { urlAfterWrite }),
  };
}

async function afterActing(
  task: RoutineTask,
  failure: Failure,
  refused: boolean,
  context: RunContext,
): Promise<Progress<RoutineTask>> {
  const wrote = writesAt(playedSteps(task), task.position);
  const halt = await diagnose(task, failure, true, context);
  const isGate = halt.cause === 'sign-in' || halt.cause === 'captcha';
  if (isGate || (!wrote && (interrupts(halt.cause) || failure.code === 'too_many_tabs'))) {
    return waitAtHalt({ ...task, ...(wrote && { inDoubt: task.position }) }, halt);
  }
  const outcome = refused ? 'The site refused it' : 'It may have taken effect';
  const message = `${nameStep(task)} did not end as it was taught. ${failure.message} ${outcome}, so I have not tried it again.`;
  return { status: 'failed', error: { code: failure.code, message } };
}

async function afterHalting(task: RoutineTask, failure: Failure, context: RunContext): Promise<Progress<RoutineTask>> {
  if (failure.code === 'cancelled') return { status: 'continue', task };
  const halt = await diagnose(task, failure, false, context);
  if (!context.repairParts.model || !isForModel(task, halt)) return waitAtHalt(task, halt);
  const repair = { calls: 0, moves: [], notes: [] };
  return { status: 'continue', task: { ...task, halt: { ...halt, modelAsked: true }, repair } };
}

export async function playStep(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  const steps = playedSteps(task);
  const step = stepToPlay(task);
  const supply = await supplySecret(step, task, context);
  if ('waitingFor' in supply) return { status: 'waiting', task, waitingFor: supply.waitingFor };

  const { repair, position } = task;
  const byModel = repair?.next && { step: repair.next.step, before: repair.moves };
  const amendment = byModel ?? lessonOf(task, position, task.handSteps);
  const repairedBy = amendment && (byModel ? 'model' : 'person');
  const summary = summarizeRoutineStep(step, supply.saved?.name);
  const action = {
    kind: 'step',
    step: withoutArrivalAtSignIn(steps, position, supply.step),
    ...(!task.started && { first: true }),
    ...(task.afresh && position === 0 && task.attempt === 0 && !task.laps && { afresh: true }),
    ...(steps.slice(position + 1).every(({ action }) => ['read', 'expect'].includes(action.type)) && { last: true }),
    ...(byModel && { insteadOf: steps[position] }),
  } as const;
  const result = refusingSecrets(await context.act(actionKey(task), summary, action, { repairedBy }));
  const { failure, acted, refused = false } = result;
  if (!failure) {
    const done = afterSuccess(task, step, result);
    return movedOn(repairedBy ? withRepair(done, repairedBy, amendment) : done);
  }

  if (failure.code === 'check_failed') {
    return { status: 'failed', error: { ...failure, message: `${nameStep(task)} failed. ${failure.message}` } };
  }
  const again = { ...task, attempt: task.attempt + 1, saidDone: undefined };
  if (acted) return afterActing(again, failure, refused, context);
  if (isRepairing(again)) return withNote(again, `${summary}. It could not be done. ${failure.message}`);
  if (task.saidDone && notFound.includes(failure.code)) return { status: 'continue', task: skipHaltedStep(again) };
  return afterHalting(again, failure, context);
}
