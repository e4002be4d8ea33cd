import type { Effect } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import type { PageText } from '../../page/protocol.ts';
import { type Choice, describeEffect, type Expectation, findEffect, type Finding } from '../effects/check.ts';
import { promptly } from '../effects/choose-requests.ts';
import { type Happening, isWrite } from '../effects/happenings.ts';
import { complains, refuses, saysTheSame, spellsOut } from '../effects/messages.ts';
import { within } from '../../waiting.ts';
import { type Attempt, patience, pause, restClock } from './attempt.ts';

/** What one replay knows beyond the step at hand. */
export interface Memory {
  values: string[];
  choice?: Choice;
  /** Each happening answers for one effect. */
  used: WeakSet<Happening>;
  /** What the page said before the step, or before the one that opened the dialog now in its way. */
  said: Set<string>;
}

/** How much longer than when it was taught a request gets that need not come, or that may have come already. */
const optionalGrace = 500;
const earlyGrace = 1000;
const patienceAfterRefusal = 2000;
/** A page may renew its sign-in and send a refused request again. */
const retryGrace = 500;

export async function readTexts({ worlds, page }: Attempt): Promise<PageText[]> {
  const texts = await Promise.all(worlds.of(page).map((world) => within(1000, world.call('visibleTexts'))));
  return texts.flatMap((each) => each ?? []);
}

/** Reading a whole page takes time, so it is done only before a step that is judged by what the page says. */
export async function noteWhatIsSaid(attempt: Attempt, memory: Memory): Promise<void> {
  if (attempt.tabs.dialog()) return;
  const needed = attempt.step.effects.some((effect) => ['text', 'dialog'].includes(effect.type) || isUnopposed(effect));
  memory.said = new Set(needed ? (await readTexts(attempt)).map(({ text }) => text) : []);
}

function isUnopposed(effect: Effect): boolean {
  return effect.type === 'request' && effect.unopposed === true;
}

/** Many sites answer a write with 200, and then say that they did not accept it. */
export async function checkForComplaint(attempt: Attempt, { said, values }: Memory): Promise<void> {
  if (!attempt.step.effects.some(isUnopposed)) return;
  const texts = await readTexts(attempt);
  if (texts.some((each) => !said.has(each.text) && complains(each, values))) {
    throw await missing('the site showed an error', attempt, said);
  }
}

export function isShown(expected: string, texts: PageText[], before: Set<string>): boolean {
  const lines = texts.map(({ text }) => text);
  const isFreshMessage = ({ text, place }: PageText): boolean => place !== 'item' && !before.has(text);
  return (
    texts.some((each) => isFreshMessage(each) && saysTheSame(expected, each.text)) ||
    spellsOut(
      expected,
      lines.filter((line) => !before.has(line) || line === expected),
    )
  );
}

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

async function missing(reason: string, attempt: Attempt, before: Set<string>): Promise<ActionFailure> {
  const texts = (await readTexts(attempt)).filter(({ text }) => !before.has(text));
  const notices = texts.filter(({ place }) => place === 'notice');
  const prose = before.size > 0 ? texts.filter(({ place }) => place === 'prose') : [];
  const said = [...notices, ...prose].find(({ text }) => refuses(text)) ?? notices[0];
  const now = `The browser is at ${attempt.tabs.current().url()}${said ? `, which says "${said.text}"` : ''}.`;
  return new ActionFailure('effect_missing', `The step was done, but ${reason}. ${now}`);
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

/** A read that the page has sent is awaited to its end, since the next step needs what it brings. */
function isBeingRead(effect: Effect, finding: Finding): boolean {
  if (effect.type !== 'request' || isWrite(effect) || !finding || 'refused' in finding) return false;
  return 'underWay' in finding || (finding.came.kind === 'request' && (finding.came.endedAt ?? 0) > Date.now());
}

/** Waits until all that the step caused when it was taught has come again. Returns what came. */
export async function awaitEffects(attempt: Attempt, memory: Memory, signal: AbortSignal): Promise<Happening[]> {
  const before = memory.said;
  const waiting = new Set(expectationsOf(attempt, memory));
  const rested = restClock(attempt, attempt.actedAt ?? Date.now());
  const came: Happening[] = [];
  while (waiting.size > 0) {
    const rest = rested();
    const texts = [...waiting].some(({ effect }) => effect.type === 'text') ? await readTexts(attempt) : [];
    const refused = texts.some(({ text, place }) => place !== 'item' && !before.has(text) && refuses(text));
    const allowed = refused ? patienceAfterRefusal : patience;
    for (const expectation of waiting) {
      const { effect } = expectation;
      const finding = look(expectation, attempt, memory, rest);
      if (finding && 'refused' in finding) {
        const mayBeRetried = effect.type === 'request' && rest < retryGrace && !attempt.tabs.dialog();
        if (!mayBeRetried) throw await missing(finding.refused, attempt, before);
      } else if (isBeingRead(effect, finding)) {
        if (rest === Infinity) throw await missing('the site did not answer', attempt, before);
      } else if (finding && 'came' in finding) {
        memory.used.add(finding.came);
        came.push(finding.came);
        waiting.delete(expectation);
      } else if (effect.type === 'text' && isShown(effect.text, texts, before)) {
        waiting.delete(expectation);
      } else if (effect.type === 'request' && effect.optional && (!finding || rest > patience)) {
        if (rest > delayOf(effect) + optionalGrace) waiting.delete(expectation);
      } else if (rest > allowed + delayOf(effect) && (!finding || rest === Infinity)) {
        throw await missing(finding ? 'the site did not answer' : describeEffect(effect), attempt, before);
      }
    }
    const dialog = attempt.tabs.dialog();
    if (dialog && dialog.type !== 'beforeunload' && !attempt.step.effects.some(({ type }) => type === 'dialog')) break;
    if (waiting.size > 0) await pause(attempt, signal);
  }
  return came;
}
