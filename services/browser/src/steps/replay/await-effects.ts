import type { Effect } from '@watch-and-learn/contracts';
import { essence } from '../../page/matching/words.ts';
import type { RequestEffect } from '../effects/check-requests.ts';
import { type Choice, describeEffect, type Expectation, findEffect, type Finding, linkOf } from '../effects/check.ts';
import { promptly } from '../effects/choose-requests.ts';
import { type Evidence, isShown, sightOf, standIn } from '../effects/evidence.ts';
import { type Exchange, type Happening, isSentWrite, isWrite, ofKind } from '../effects/happenings.ts';
import { afterglow } from '../effects/moments.ts';
import { objectionsIn } from '../effects/objections.ts';
import { type Attempt, patience, pause, restClock } from './attempt.ts';
import { checkNotHeldBack, lookAt, missing, type Said } from './page-signs.ts';

/** What one replay knows beyond the step at hand. */
export interface Memory {
  values: string[];
  choice?: Choice;
  /** Each happening answers for one effect. */
  used: WeakSet<Happening>;
  /** What the page said before the step, or before the one that opened the dialog now in its way. */
  said: Said;
  /** The step's writes, whose answers may say more yet. */
  answered?: [Exchange, RequestEffect][];
}

/** How much longer than when it was taught a request gets that need not come, or that may have come already. */
const optionalGrace = 500;
const earlyGrace = 1000;
const patienceAfterRefusal = 2000;
const standInAfter = 400;
/** A page may renew its sign-in and send a refused request again. */
const retryGrace = 500;

function delayOf(effect: Effect): number {
  return (effect.type === 'request' && effect.delay) || 0;
}

/** A step taught quickly can be credited with what the step before it caused, which a replay then sees earlier. */
function look(expectation: Expectation, attempt: Attempt, { used }: Memory, rest: number): Finding {
  const unused = (since: number): Happening[] => attempt.journal.since(since).filter((each) => !used.has(each));
  const { effect } = expectation;
  const finding = findEffect(expectation, unused(attempt.actedAt ?? Date.now()));
  const mayBeEarly = effect.type !== 'request' || delayOf(effect) > promptly || attempt.step.action.type === 'type';
  if (finding || !mayBeEarly || rest < delayOf(effect) + earlyGrace) return finding;
  return findEffect(expectation, unused(attempt.previousAt));
}

export function expectationsOf({ step }: Attempt, { values, choice }: Memory): Expectation[] {
  const paths = (step.slots ?? []).map((slot) => slot.path);
  const typing = step.action.type === 'type';
  const picked = !typing && paths.some((path) => /^action\.(target|values)\./.test(path));
  return step.effects.map((effect, index) => {
    return {
      effect,
      values,
      choice,
      typing,
      picked,
      slotted: paths.some((path) => path.startsWith(`effects.${index}.`)),
    };
  });
}

/** An answer is awaited to its end: the next step needs what a read brings, and a write's may be a refusal. */
function isBeingRead(effect: Effect, finding: Finding): boolean {
  if (effect.type !== 'request' || !finding || 'refused' in finding) return false;
  if ('underWay' in finding) return !isWrite(effect);
  return finding.came.kind === 'request' && (finding.came.endedAt ?? 0) > Date.now();
}

/** How long the taught effect gets before another may stand in. A timer may put off a confirmation or a new page. */
function graceOf(effect: Effect, { happenings }: Evidence): number {
  if (effect.type === 'request') return delayOf(effect) + standInAfter;
  return effect.type === 'navigation' && ofKind(happenings, 'navigation').length > 0 ? earlyGrace : afterglow;
}

function followedLink({ step, done, tabs }: Attempt): string | undefined {
  if (step.action.type !== 'click' || done.action.type !== 'click') return undefined;
  const [taught, found] = [step.action.target, done.action.target];
  const isTheSame = taught.name && essence(taught.name) === essence(found.name ?? '');
  return isTheSame ? linkOf(found, tabs.current().url()) : undefined;
}

/** One step's wait for its effects. */
class Wait {
  readonly came: Happening[] = [];
  readonly waiting: Set<Expectation>;
  readonly #attempt: Attempt;
  readonly #memory: Memory;
  #confirmed = false;

  constructor(attempt: Attempt, memory: Memory) {
    this.#attempt = attempt;
    this.#memory = memory;
    this.waiting = new Set(expectationsOf(attempt, memory).filter(({ effect }) => effect.type !== 'download'));
    memory.answered = [];
  }

  async look(rest: number): Promise<void> {
    const [attempt, { said, values }] = [this.#attempt, this.#memory];
    const due = [...this.waiting].filter(({ effect }) => effect.type !== 'request' || !effect.optional);
    const isLate = due.length > 0 && rest > standInAfter;
    if (isLate) await checkNotHeldBack(attempt);
    const needsSight = isLate || due.some(({ effect }) => effect.type === 'text');
    const sight = needsSight ? await lookAt(attempt, said) : sightOf([], new Set());
    const happenings = attempt.journal.since(attempt.actedAt ?? Date.now());
    const refused = said.size > 0 && objectionsIn(sight.fresh, happenings, values).some(({ sure }) => sure);
    const evidence = { happenings, sight, came: this.came, confirmed: this.#confirmed, link: followedLink(attempt) };
    for (const expectation of this.waiting) {
      const reason = this.#judge(expectation, evidence, rest, refused ? patienceAfterRefusal : patience);
      if (reason) throw await missing(reason, attempt, said);
    }
  }

  /** Gives the reason if the step has failed. */
  #judge(expectation: Expectation, evidence: Evidence, rest: number, allowed: number): string | undefined {
    const { effect, values } = expectation;
    const finding = look(expectation, this.#attempt, this.#memory, rest);
    if (finding && 'refused' in finding) {
      if (finding.unlessConfirmed && this.#confirmed) {
        this.came.push(finding.unlessConfirmed);
        return this.#accept(expectation, true);
      }
      const mayBeRetried = effect.type === 'request' && rest < retryGrace && !this.#attempt.tabs.dialog();
      return mayBeRetried ? undefined : finding.refused;
    }
    if (isBeingRead(effect, finding)) return rest === Infinity ? 'the site did not answer' : undefined;
    if (finding && 'came' in finding) return this.#accept(expectation, finding.came);
    if (effect.type === 'text') {
      const wrote = ofKind(this.came, 'request').some(isSentWrite);
      if (isShown(effect, evidence.sight, values, wrote)) {
        this.#confirmed = true;
        return this.#accept(expectation, true);
      }
    }
    if (effect.type === 'request' && effect.optional && (!finding || rest > patience)) {
      return rest > delayOf(effect) + optionalGrace ? this.#accept(expectation, true) : undefined;
    }
    const other = !finding && rest > graceOf(effect, evidence) && standIn(expectation, evidence);
    if (other) return this.#accept(expectation, other);
    if (rest <= allowed + delayOf(effect) || (finding && rest !== Infinity)) return undefined;
    return finding ? 'the site did not answer' : describeEffect(effect);
  }

  #accept(expectation: Expectation, by: Happening | true): undefined {
    const { effect } = expectation;
    this.waiting.delete(expectation);
    if (by === true) return;
    this.#memory.used.add(by);
    this.came.push(by);
    if (by.kind === 'request' && effect.type === 'request') this.#memory.answered?.push([by, effect]);
  }
}

/** Waits until all that the step caused when it was taught has come again, but for its downloads. Returns what came. */
export async function awaitEffects(attempt: Attempt, memory: Memory, signal: AbortSignal): Promise<Happening[]> {
  const wait = new Wait(attempt, memory);
  const rested = restClock(attempt, attempt.actedAt ?? Date.now());
  while (wait.waiting.size > 0) {
    const rest = rested();
    await wait.look(rest);
    const dialog = attempt.tabs.dialog();
    if (dialog && dialog.type !== 'beforeunload' && !attempt.step.effects.some(({ type }) => type === 'dialog')) break;
    if (wait.waiting.size > 0) await pause(attempt, signal, rest > standInAfter ? 100 : 25);
  }
  return wait.came;
}
