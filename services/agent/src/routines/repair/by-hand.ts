/** The ladder's last rung: once a run is resumed, what has the person done, and where does that leave it? */
import type { Amendment, RoutineTask, Step, Survey } from '@watch-and-learn/contracts';
import type { Progress, RunContext } from '../../runs/context.ts';
import { playedSteps } from '../replay/fill.ts';
import { fillsForm, findWayBack, nextWrite, writesAt } from '../replay/going-back.ts';
import { interrupts, waitAtHalt, waitBecause } from '../replay/halts.ts';
import { creditHandSteps, isSameAction } from '../replay/hand-steps.ts';
import { isThere, likenessesOf } from '../replay/pass-over.ts';
import { riskOf, setsOff, soundsLikeOpening } from '../replay/writes.ts';
import { pickedTexts } from './retarget.ts';
import { findStandIn, lessonOf } from './stand-ins.ts';

const restAfterResume = 300;

function leftOutAt(task: RoutineTask, at: number): RoutineTask['leftOut'][number] | undefined {
  return task.leftOut.find(({ position }) => position === at);
}

function without(task: RoutineTask, at: number): RoutineTask {
  return { ...task, leftOut: task.leftOut.filter(({ position }) => position !== at) };
}

function doneAt(task: RoutineTask, position: number, repaired = false, amendment?: Amendment): RoutineTask {
  return { ...task, leftOut: [...without(task, position).leftOut, { position, why: 'done', repaired, amendment }] };
}

/** Asks for the step's effects, and then for its confirmation alone. */
function surveyStep(task: RoutineTask, position: number, context: RunContext): Promise<Survey> {
  const [step, next] = playedSteps(task).slice(position) as [Step, Step?];
  const delays = step.effects.map((effect) => (effect.type === 'request' && effect.delay) || 0);
  return context.survey({
    rest: restAfterResume + Math.max(0, ...delays),
    since: task.halt?.since,
    afterSignIn: task.halt?.cause === 'sign-in',
    effects: [step, { ...step, slots: [], effects: step.effects.filter(({ type }) => type === 'text') }],
    targets: [step, ...likenessesOf(task, next)],
  });
}

/** The person's steps since the halt that came before `hand` and matched nothing. */
function leadUpTo({ halt, handSteps }: RoutineTask, hand: Step): Step[] {
  const all = halt?.handSteps ?? [];
  const earlier = all.slice(
    0,
    Math.max(
      0,
      all.findIndex(({ id }) => id === hand.id),
    ),
  );
  return handSteps.filter(({ id }) => earlier.some((other) => other.id === id));
}

/** They did the very step. One that writes must also have worked. */
async function confirmSameStep(task: RoutineTask, position: number, context: RunContext): Promise<RoutineTask> {
  const steps = playedSteps(task);
  const step = steps[position] as Step;
  if (writesAt(steps, position) && step.effects.length > 0 && !fillsForm(step)) {
    const { effects } = await surveyStep(task, position, context);
    if (effects[0]?.came === false) return { ...without(task, position), inDoubt: position };
  }
  const same =
    position === task.position && task.halt?.handSteps.find(({ action }) => isSameAction(step.action, action));
  const amendment = same ? lessonOf(task, position, leadUpTo(task, same)) : undefined;
  return amendment ? doneAt(task, position, true, amendment) : task;
}

/** The step acted and met a sign-in or CAPTCHA, past which the site may have finished it by itself. */
function wasFinishedBySite(task: RoutineTask, { effects: [all, confirmation], targets, gate }: Survey): boolean {
  const steps = playedSteps(task);
  if (gate) return false;
  if (writesAt(steps, task.position)) return all?.came === true || confirmation?.came === true;
  // A sign-in may end anywhere, and such a step can be done again.
  return task.halt?.cause === 'captcha' && all?.came === true && (targets.length < 2 || targets.slice(1).some(isThere));
}

async function reviewStep(task: RoutineTask, position: number, context: RunContext): Promise<RoutineTask> {
  const why = leftOutAt(task, position)?.why;
  if (why === 'done') return confirmSameStep(task, position, context);
  const halt = position === task.position ? task.halt : undefined;
  const step = playedSteps(task)[position] as Step;
  if (why === 'absent' || step.action.type === 'read' || (!halt && task.handSteps.length === 0)) return task;

  const survey = await surveyStep(task, position, context);
  if (halt?.acted && wasFinishedBySite(task, survey)) return doneAt(task, position);
  if (task.halt?.cause === 'captcha') return task;

  const [own, ...next] = survey.targets.map(isThere);
  const evidence = { ...survey.effects[0], ledOn: !own && next.includes(true) && !halt?.nextWasThere };
  const standIn = findStandIn(task, position, evidence);
  if (!standIn) {
    // It may have been done by a command in the chat, which is no step by hand.
    const isDone = evidence.came && !evidence.handStepId && halt?.cause === 'page' && pickedTexts(step).length === 0;
    return isDone ? doneAt(task, position, true) : task;
  }
  const place = task.handSteps.indexOf(standIn);
  const before = task.handSteps.slice(0, place);
  const isAlone = fillsForm(step) || evidence.came === undefined || standIn.id === evidence.handStepId;
  const amendment = isAlone
    ? lessonOf(
        task,
        position,
        before.filter((hand) => !fillsForm(hand) || !fillsForm(step)),
        standIn,
      )
    : undefined;
  const unused = fillsForm(step) ? before.filter(fillsForm) : [];
  const done = doneAt({ ...task, handSteps: unused }, position, task.halt !== undefined, amendment);
  return creditHandSteps(done, task.handSteps.slice(place + 1));
}

/** Whether the person may have done the coming write at `position` in a way that cannot be matched to it. */
async function mayHaveWritten(task: RoutineTask, position: number, context: RunContext): Promise<boolean> {
  const steps = playedSteps(task);
  const cause = task.halt?.cause;
  const pressed = task.handSteps.filter((hand) => setsOff(hand) && !soundsLikeOpening(hand.action));
  if (!task.halt && pressed.length === 0) return false;
  const { effects, wrote } = await surveyStep(task, position, context);
  // An earlier step by hand may have gone to the same address.
  const isExplained = task.leftOut.some((each) => each.position >= task.position && writesAt(steps, each.position));
  if (effects[0]?.came && (!isExplained || pressed.length > 0)) return true;
  // Adding a missing row, or solving a CAPTCHA, is a write too.
  if (cause === 'data' || cause === 'captcha' || pressed.length === 0) return false;
  const risk = riskOf((steps[position] as Step).action);
  const leavesNoTrace = effects[0]?.came === undefined && position === task.position;
  return wrote || leavesNoTrace || pressed.some(({ action }) => risk !== undefined && riskOf(action) === risk);
}

async function afterInterruption(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  const { halt } = task;
  const { gate, targets } = await context.survey({
    targets: playedSteps(task).slice(task.position, task.position + 1),
  });
  if (halt && gate === halt.cause && !isThere(targets[0])) return waitAtHalt(task, halt);
  const back = await findWayBack(task, context);
  if (back) return { status: 'continue', task: { ...back, halt: undefined, handSteps: [] } };
  const message =
    'The page is not as I left it, and going back would repeat a step that changed something. ' +
    'Bring it back to where it was in Control, then press Resume.';
  return waitBecause(task, message, context);
}

export async function reviewHandWork(resumed: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  const steps = playedSteps(resumed);
  let task: RoutineTask = { ...resumed, resumed: undefined };
  let position = task.position;
  for (; position < steps.length; position++) {
    task = await reviewStep(task, position, context);
    if (!leftOutAt(task, position)) break;
  }
  const write = nextWrite(task);
  if (write !== undefined && write !== task.inDoubt && (await mayHaveWritten(task, write, context))) {
    task = { ...task, inDoubt: write };
  }
  const wentOn = steps.slice(task.position, position).some((step) => !fillsForm(step));
  return interrupts(task.halt?.cause) && !wentOn ? afterInterruption(task, context) : { status: 'continue', task };
}
