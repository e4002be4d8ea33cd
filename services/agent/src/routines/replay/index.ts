import type { RoutineTask, Step } from '@watch-and-learn/contracts';
import type { Progress, Resumption, RunContext } from '../../runs/context.ts';
import { withRepair } from '../repair/amendments.ts';
import { reviewHandWork } from '../repair/by-hand.ts';
import { consultModel, isRepairing, makeMove } from '../repair/by-model.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { isRefusal, saysDone, saysNeverMind, saysOnly, saysSkip, saysStop } from '../wording/english.ts';
import { withHandDownloads } from './downloads.ts';
import { lacksFiles, settleFiles } from './file-arguments.ts';
import { playedSteps } from './fill.ts';
import { finishRoutine, skipReason } from './finish.ts';
import { writesAt } from './going-back.ts';
import { interrupts, waitBecause } from './halts.ts';
import { afterSigningIn, creditHandSteps, skipHaltedStep } from './hand-steps.ts';
import { passOver } from './pass-over.ts';
import { lackingValues, questionAbout, withValue } from './plan.ts';
import { actionKey, movedOn, playStep, stepToPlay } from './play.ts';
import { unreadIn } from './reads.ts';
import { stretchAt } from './stretches.ts';

export { planRoutine } from './plan.ts';

type Advance = (context: RunContext) => Progress<RoutineTask> | Promise<Progress<RoutineTask>>;

const doubt =
  'It may have taken effect already, so I will not do it unasked. If it has not, do it in Control and press Resume, ' +
  'or answer “try again”. If it has, answer “skip”.';

async function leaveOut(
  task: RoutineTask,
  entry: RoutineTask['leftOut'][number],
  context: RunContext,
): Promise<Progress<RoutineTask>> {
  const steps = playedSteps(task);
  await context.skip(`${actionKey(task)}:left-out`, summarizeRoutineStep(steps[task.position] as Step), {
    skippedBecause: skipReason(steps, entry),
    repairedBy: entry.repaired ? 'person' : undefined,
  });
  // The page after an earlier write is no place to go on from after this one.
  const passed = writesAt(steps, task.position) ? { ...task, urlAfterWrite: undefined } : task;
  return movedOn(entry.repaired ? withRepair(passed, 'person', entry.amendment) : passed);
}

async function reopenPage(task: RoutineTask, url: string, context: RunContext): Promise<Progress<RoutineTask>> {
  const step: Step = { id: 'reopen', action: { type: 'navigate', url }, effects: [] };
  const { failure, page } = await context.act(`${actionKey(task)}:reopen`, summarizeRoutineStep(step), {
    kind: 'step',
    step,
  });
  const tried = { ...task, reopen: undefined, pageUrl: page.url };
  return failure
    ? waitBecause(tried, `${failure.message} Open that page in Control, then press Resume.`, context)
    : { status: 'continue', task: tried };
}

async function lookForStretch(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  const judged = await passOver(task, context);
  if (typeof judged !== 'string') return { status: 'continue', task: judged };
  return waitBecause(task, `${judged} Put that right in Control, then press Resume.`, context);
}

/** What has to come before the step at the task's position is played, or in its place. */
function detour(task: RoutineTask): Advance | undefined {
  const { position, reopen } = task;
  if (task.calledOff) {
    return () => ({
      status: 'failed',
      error: { code: 'cancelled', message: 'I left the routine unfinished, as you asked.' },
    });
  }
  if (lacksFiles(task)) return (context) => settleFiles(task, context.files);
  const [lacking] = lackingValues(task);
  if (lacking) {
    const message = questionAbout(lacking, task);
    return () => ({ status: 'waiting', task, waitingFor: { reason: 'value', message, parameter: lacking.name } });
  }
  const steps = playedSteps(task);
  const step = steps[position];
  if (!step) return async (context) => finishRoutine(await withHandDownloads(task, steps, context.files), context);
  if (task.resumed) return (context) => reviewHandWork(task, context);
  const entry = task.leftOut.find((each) => each.position === position);
  if (entry) return (context) => leaveOut(task, entry, context);
  if (reopen) return (context) => reopenPage(task, reopen, context);
  if (task.inDoubt === position) return (context) => waitBecause(task, doubt, context);
  if (unreadIn(step, task)) {
    return (context) =>
      waitBecause(task, 'It needs a value whose reading was left out. Do it in Control, then answer “skip”.', context);
  }
  if (isRepairing(task)) {
    const { next } = task.repair;
    if (!next) return (context) => consultModel(task, context);
    return next.kind === 'move'
      ? (context): ReturnType<Advance> => makeMove(task, next.step, actionKey(task), context)
      : undefined;
  }
  return !task.needed && stretchAt(steps, position)
    ? (context): ReturnType<Advance> => lookForStretch(task, context)
    : undefined;
}

/** Takes the routine's next step. */
export async function advanceRoutine(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  return detour(task)?.(context) ?? playStep(task, context);
}

/** The step that `advanceRoutine` would now perform. */
export function comingStep(task: RoutineTask): Step | undefined {
  return detour(task) ? undefined : stepToPlay(task);
}

function allowsAgain(task: RoutineTask, text: string): boolean {
  return task.inDoubt === task.position && saysOnly(/(?:try|do|send)(?: it)? again|retry/i, text);
}

/** Whether the text says how to deal with the halted step, and is no new request. */
export function answersHalt(task: RoutineTask, text: string): boolean {
  return task.attempt > 0 && (saysSkip(text) || saysDone(text) || allowsAgain(task, text));
}

function withHandSteps(task: RoutineTask, all: Step[]): RoutineTask {
  if (!task.halt && all.length === 0) return task;
  const handSteps = task.halt?.cause === 'sign-in' ? afterSigningIn(all) : all;
  const halt = task.halt && { ...task.halt, handSteps: [...task.halt.handSteps, ...handSteps] };
  // What the model chose stands only while the page is as it saw it.
  const repair = all.length === 0 ? task.repair : undefined;
  return { ...creditHandSteps(task, handSteps), halt, repair, resumed: !repair, needed: repair && task.needed };
}

function withAnswer(task: RoutineTask, text: string): RoutineTask {
  if (allowsAgain(task, text)) {
    // After a sign-in the way back has still to be found.
    const halt = task.halt?.acted ? task.halt : undefined;
    return { ...task, inDoubt: undefined, handSteps: [], halt };
  }
  if (saysSkip(text)) return skipHaltedStep(task);
  // “Done” is then said of the sign-in, and not of the step.
  if (interrupts(task.halt?.cause)) return task;
  return task.inDoubt === task.position ? skipHaltedStep(task) : { ...task, saidDone: true };
}

export function resumeRoutine(task: RoutineTask, { waitedFor, text, handSteps }: Resumption): RoutineTask {
  const resumed = withHandSteps(task, handSteps);
  if (!text) return resumed;
  const { parameter, secret } = waitedFor;
  if (parameter && secret) return { ...resumed, secretNames: { ...task.secretNames, [parameter]: text } };
  if (parameter && !saysNeverMind(text) && !saysStop(text)) return withValue(resumed, parameter, text);
  if (answersHalt(task, text)) return withAnswer(resumed, text);
  return parameter || isRefusal(text) ? { ...resumed, calledOff: true } : resumed;
}
