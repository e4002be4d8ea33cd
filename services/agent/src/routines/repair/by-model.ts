/** The ladder's third rung: the model finds one step's target. Each function here is one saved step of the run. */
import { randomUUID } from 'node:crypto';
import type { Action, Halt, ModelRepair, RoutineTask, Step, ToolCall } from '@watch-and-learn/contracts';
import { clip } from '../../agent/clip.ts';
import { downsample, type FrameSource } from '../../agent/pictures.ts';
import { type Model, ModelError } from '../../model/index.ts';
import type { Progress, RunContext } from '../../runs/context.ts';
import type { ModelUsage } from '../../usage/usage.ts';
import type { Library } from '../library.ts';
import { waitAtHalt } from '../replay/halts.ts';
import { isThere } from '../replay/pass-over.ts';
import { nextWrite } from '../replay/going-back.ts';
import { controlOf } from '../replay/writes.ts';
import { summarizeStep } from '../step-summary.ts';
import { formsAt, playedInPlace } from './amendments.ts';
import { answers, briefFor, buildRepairRequest } from './request.ts';
import { asRoutineStep, retarget } from './retarget.ts';
import { dangerOfChoice, dangerOfMove, misfitOf } from './vetting.ts';

const most = { callsPerStep: 5, callsPerRun: 20, moves: 3 };
const pictureSide = 1024;
const longestReason = 300;
const restAfterMove = 300;

export interface RepairParts {
  model: Model | undefined;
  usage: Pick<ModelUsage, 'refusal'>;
  library: Pick<Library, 'get' | 'revise'>;
  frames: FrameSource;
}

/** A task whose halted step the model has. */
export type Repairing = RoutineTask & { halt: Halt; repair: ModelRepair };

export function isRepairing(task: RoutineTask): task is Repairing {
  return task.halt !== undefined && task.repair !== undefined;
}

/** The model gets a step once, and only if the page has changed and the person has not taken it on. */
export function isForModel(task: RoutineTask, halt: Halt): boolean {
  const { action } = formsAt(task).played;
  const isOpen = halt.cause === 'page' && !halt.acted && !halt.modelAsked && task.handSteps.length === 0;
  return isOpen && controlOf(action) !== undefined && action.type !== 'drag';
}

/** Tells the model, in its next request. */
export function withNote(task: Repairing, note: string): Progress<RoutineTask> {
  return {
    status: 'continue',
    task: { ...task, repair: { ...task.repair, next: undefined, notes: [...task.repair.notes, note] } },
  };
}

function withNext(task: Repairing, next: ModelRepair['next']): Progress<RoutineTask> {
  return { status: 'continue', task: { ...task, repair: { ...task.repair, next } } };
}

/** What it has opened stays open, so those moves belong to any repair that the person then makes. */
function giveUp(task: Repairing, why: string): Progress<RoutineTask> {
  const handSteps = task.repair.moves.map((move) => playedInPlace(task, move));
  return waitAtHalt({ ...task, handSteps }, { ...task.halt, handSteps }, `The model did not repair it: ${why}`);
}

/** Only its owner may see a routine's pictures. */
async function taughtPicture(task: RoutineTask, { ownerId, repairParts }: RunContext): Promise<string | undefined> {
  const routine = await repairParts.library.get(ownerId, task.use.id);
  const frameId = routine?.steps.find(({ id }) => id === formsAt(task).taught.id)?.frameId;
  const frame = frameId && (await repairParts.frames.read(ownerId, frameId));
  // A picture only illustrates a step: a damaged one must not end the repair.
  return frame ? downsample(frame, pictureSide).catch(() => undefined) : undefined;
}

async function follow(
  task: Repairing,
  call: ToolCall | undefined,
  context: RunContext,
): Promise<Progress<RoutineTask>> {
  if (call?.name === 'give_up') {
    return giveUp(task, clip(answers.give_up.safeParse(call.arguments).data?.reason ?? 'it gave up.', longestReason));
  }
  const given =
    call?.name === 'reveal' || call?.name === 'use_element' ? answers.reveal.safeParse(call.arguments).data : undefined;
  if (!given) return withNote(task, 'It was none of the calls, or its arguments were wrong.');

  const [intent] = await context.intents({ kind: 'tool', name: 'browser_click', arguments: { target: given.target } });
  const target = intent && controlOf(intent.action);
  if (!intent || !target) return withNote(task, `${given.target} is not on the page.`);
  const forms = formsAt(task);
  const refused = (action: Action, why: string): Progress<RoutineTask> =>
    withNote(task, `${summarizeStep(action)}. Refused, as ${why}.`);

  if (call?.name === 'reveal') {
    const move: Action = { type: given.by, target };
    const harm = given.by === 'click' ? dangerOfMove(intent) : undefined;
    const why = task.repair.moves.length >= most.moves ? 'no more moves are allowed' : harm;
    return why ? refused(move, why) : withNext(task, { kind: 'move', step: asRoutineStep(randomUUID(), move, forms) });
  }

  const chosen = { ...forms.played.action, target } as Action;
  const opener = task.repair.moves.at(-1);
  const misfit = misfitOf(task, task.position, chosen, opener && playedInPlace(task, opener).action);
  if (misfit) return refused(chosen, misfit);
  const step = retarget(forms, chosen);
  const [deed] = await context.intents({ kind: 'step', step: playedInPlace(task, step) });
  const danger = deed?.element ? dangerOfChoice(task, deed) : 'it cannot be told from others like it';
  return danger ? refused(chosen, danger) : withNext(task, { kind: 'choice', step });
}

export async function consultModel(task: Repairing, context: RunContext): Promise<Progress<RoutineTask>> {
  const { model, usage } = context.repairParts;
  const { repair, repairCalls = 0 } = task;
  if (!model) return waitAtHalt(task, task.halt);
  if (repair.calls >= most.callsPerStep || repairCalls >= most.callsPerRun)
    return giveUp(task, 'it has had all its tries.');
  const refusal = await usage.refusal(context.ownerId);
  if (refusal) return waitAtHalt(task, task.halt, refusal.message);

  const [brief, picture, observation] = await Promise.all([
    context.conceal(briefFor(task)),
    taughtPicture(task, context),
    context.observe(),
  ]);
  if (observation.failure || observation.dialog) return waitAtHalt(task, task.halt);
  const request = buildRepairRequest(task.id.slice(-12), brief, picture, observation);
  const counted = { ...task, repair: { ...repair, calls: repair.calls + 1 }, repairCalls: repairCalls + 1 };
  try {
    const { calls } = await model.reply(request, {
      signal: context.signal,
      onUsage: (spent) => context.addUsage(spent),
    });
    return await follow(counted, calls[0], context);
  } catch (error) {
    if (error instanceof ModelError) return giveUp(counted, error.message);
    throw error;
  }
}

export async function makeMove(
  task: Repairing,
  move: Step,
  key: string,
  context: RunContext,
): Promise<Progress<RoutineTask>> {
  const step = playedInPlace(task, move);
  const summary = summarizeStep(step.action);
  const { failure, acted } = await context.act(key, summary, { kind: 'step', step });
  const tried = { ...task, attempt: task.attempt + 1 };
  if (failure && !acted) return withNote(tried, `${summary}. It could not be done. ${failure.message}`);

  const { played, taught } = formsAt(task);
  const { wrote, targets } = await context.survey({ rest: restAfterMove, since: task.halt.since, targets: [played] });
  if (failure || wrote) {
    return giveUp({ ...tried, inDoubt: nextWrite(task) }, `${summary} did more than open something, so I stopped it.`);
  }
  const { moves, notes } = task.repair;
  const moved = {
    ...tried,
    repair: { ...task.repair, moves: [...moves, move], notes: [...notes, `${summary}. Done.`] },
  };
  const isRevealed = task.halt.failure.code === 'target_not_found' && isThere(targets[0]);
  return withNext(moved, isRevealed ? { kind: 'choice', step: taught } : undefined);
}
