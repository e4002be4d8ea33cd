/** Whether a taught banner or sign-in is there this time. */
import type { RoutineTask, Step, Survey } from '@watch-and-learn/contracts';
import type { RunContext } from '../../runs/context.ts';
import { quote } from '../step-summary.ts';
import { playedSteps } from './fill.ts';
import { type Stretch, stretchesOf } from './stretches.ts';
import { controlOf } from './writes.ts';

/** The page gets about as long as it would to show any other target. */
const restPerLook = 300;
const mostLooks = 16;
/** With no target to wait for, only time tells that nothing more is coming. */
const blindLooks = 3;

/** What one look at the page showed. */
export interface Sight {
  /** Each target that is left of the stretch. */
  own: Survey['targets'];
  /** Whether the first target is there of each stretch that follows directly. */
  later: boolean[];
  /** The same for the first step after them all. Absent if that has no target. */
  ready?: boolean;
  /** A sign-in form or link, or a CAPTCHA. */
  isClosed: boolean;
  /** Those before this one, each of which waited for the page to rest. */
  looks: number;
}

/** `until`: pass over all that comes before that step. */
export type Verdict = 'play' | 'look again' | 'lost' | { until: number };

export function judgeStretch([stretch, ...following]: [Stretch, ...Stretch[]], sight: Sight): Verdict {
  const { own, later, isClosed, looks } = sight;
  const isLast = looks >= mostLooks;
  const ready = sight.ready ?? looks >= blindLooks;
  if (stretch.kind === 'banner') {
    if (isThere(own[0])) return 'play';
    // A next target that has changed is the next step's matter.
    return looks > 0 && (ready || isLast || later.includes(true)) ? { until: stretch.end } : 'look again';
  }
  // A page past the sign-in may have an Email field and a button too, but not the very same form.
  const isSameForm = own.includes('shown') && own.every((seen) => seen === 'shown' || seen === 'filled');
  if (isSameForm || (isThere(own[0]) && isClosed)) return 'play';
  if (looks === 0) return 'look again';
  const page = following.find(({ kind }, index) => kind === 'sign-in' && later[index]);
  if (isClosed) return page ? { until: page.start } : 'play';
  if (ready)
    return { until: following.find(({ kind }) => kind === 'banner')?.start ?? following.at(-1)?.end ?? stretch.end };
  return isLast ? 'lost' : 'look again';
}

/** The step as this run would play it, and as taught but for any row: a page is ready if it has either. */
export function likenessesOf(task: RoutineTask, step: Step | undefined): Step[] {
  const taught = task.steps.find(({ id }) => id === step?.id);
  const target = taught && controlOf(taught.action);
  if (!step || !taught || !target) return [];
  const anyRow = { ...target, row: undefined, item: undefined };
  return [step, { id: step.id, effects: [], action: { ...taught.action, target: anyRow } as Step['action'] }];
}

export function isThere(seen: Survey['targets'][number] | undefined): boolean {
  return seen !== undefined && seen !== 'absent';
}

/** Whom this run was told to sign in as, in place of the taught user. */
function otherUsers(task: RoutineTask, passed: Step[]): string[] {
  return passed.flatMap(({ id, action }) => {
    const taught = task.steps.find((step) => step.id === id)?.action;
    return action.type === 'type' && taught?.type === 'type' && action.value !== taught.value ? action.value : [];
  });
}

async function doubtAboutUser(users: string[], context: RunContext): Promise<string | undefined> {
  for (const user of users) {
    const { texts } = await context.survey({ texts: [user, user.split('@')[0] ?? user] });
    if (texts.every((seen) => seen === 'absent')) {
      return `The site asks for no sign-in, and does not show that ${quote(user)} is the one who is signed in.`;
    }
  }
  return undefined;
}

/** The task with the stretch at its position left out or marked as needed; or why neither can be done. */
export async function passOver(task: RoutineTask, context: RunContext): Promise<RoutineTask | string> {
  const steps = playedSteps(task);
  const [stretch, ...rest] = stretchesOf(steps).filter(({ end }) => end > task.position);
  if (!stretch) return task;
  const following: Stretch[] = [];
  for (const other of rest) if (other.start === (following.at(-1) ?? stretch).end) following.push(other);
  const { end } = following.at(-1) ?? stretch;

  const hasTarget = ({ action }: Step): boolean => controlOf(action) !== undefined;
  const own = steps.slice(task.position, stretch.end).filter(hasTarget);
  const later = following.map(({ start }) => steps[start] as Step);
  const after = likenessesOf(task, steps[end]);
  // A routine that only signs in has nothing to show that it need not.
  const neverReady = stretch.kind === 'sign-in' && !steps.slice(end).some(({ action }) => 'target' in action);

  for (let looks = 0; ; looks++) {
    const survey = await context.survey({ rest: looks && restPerLook, targets: [...own, ...later, ...after] });
    const seen = survey.targets.map(isThere);
    const verdict = judgeStretch([stretch, ...following], {
      own: survey.targets.slice(0, own.length),
      later: seen.slice(own.length, own.length + later.length),
      ready: after.length > 0 || neverReady ? seen.slice(own.length + later.length).includes(true) : undefined,
      isClosed: survey.offersSignIn || survey.gate !== undefined,
      looks,
    });
    if (verdict === 'look again') continue;
    if (verdict === 'play') return { ...task, needed: true };
    if (verdict === 'lost') return `${survey.url} shows neither the sign-in that was taught nor what came after it.`;

    const passed = steps.slice(task.position, verdict.until);
    const absent = passed
      .map((_, offset) => ({ position: task.position + offset, why: 'absent' as const }))
      .filter(({ position }) => !task.leftOut.some((each) => each.position === position));
    const doubt = await doubtAboutUser(otherUsers(task, passed), context);
    return doubt ?? { ...task, leftOut: [...task.leftOut, ...absent] };
  }
}
