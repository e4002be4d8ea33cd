import {
  type Gate,
  type Step,
  type Survey,
  type SurveyRequest,
  type Target,
  targetOf,
} from '@watch-and-learn/contracts';
import { captionOf } from '../../page/matching/conditions.ts';
import { fold, wordsOf } from '../../page/matching/words.ts';
import { within } from '../../waiting.ts';
import { isWrite, ofKind } from '../effects/happenings.ts';
import { valuesOf } from '../effects/moments.ts';
import type { Entry } from '../recording/step-log.ts';
import type { Senses } from '../senses.ts';
import { type Attempt, longestPatience, pause, restClock } from './attempt.ts';
import type { Memory } from './await-effects.ts';
import { checkForComplaint } from './complaints.ts';
import { effectsCameSince } from './effects-since.ts';
import { lookOnce, soughtIn } from './locate.ts';
import { holdsValue } from './read-back.ts';

const framePatience = 3000;

/** What the player knows of the replay under way. */
export interface Replay {
  attemptAt(step: Step): Attempt;
  memory: Memory;
  /** When its last step began, and when it ended. */
  previousAt: number;
  idleSince: number;
}

function isAsTaught(taught: Target, found: Target): boolean {
  const form = ({ group }: Target): string => JSON.stringify([group?.action, group?.fields.toSorted()]);
  return fold(captionOf(taught)) === fold(captionOf(found)) && (!taught.group || form(taught) === form(found));
}

async function lookFor(attempt: Attempt): Promise<Survey['targets'][number]> {
  const { action } = attempt.step;
  const target = targetOf(action);
  if (!target) return 'absent';
  const sought = soughtIn(attempt, 'target', target);
  const choice = await lookOnce(sought, attempt);
  if (!('found' in choice)) return 'tied' in choice ? 'similar' : 'absent';
  const { value = '', checked, selected = [] } = (await choice.found.world.call('stateOf', choice.found.handle)) ?? {};
  const isFilled =
    (action.type === 'type' && (action.secret ? value !== '' : holdsValue(action.value, value))) ||
    (action.type === 'check' && checked === action.checked) ||
    (action.type === 'select' && action.values.every((label) => selected.map(fold).includes(fold(label))));
  if (isFilled) return 'filled';
  return isAsTaught(sought.target, choice.found.target) ? 'shown' : 'similar';
}

async function findTexts(texts: string[], { worlds, tabs }: Senses): Promise<Survey['texts']> {
  if (texts.length === 0) return [];
  const read = await Promise.all(worlds.of(tabs.current()).map((world) => within(1000, world.call('visibleTexts'))));
  const lines = read.flatMap((each) => each ?? []).map(({ text }) => fold(text));
  const spaced = (text: string): string => ` ${wordsOf(text).join(' ')} `;
  return texts.map((text) => {
    if (lines.includes(fold(text))) return 'whole';
    return lines.some((line) => spaced(line).includes(spaced(text))) ? 'part' : 'absent';
  });
}

async function findGate({ worlds, tabs, layout }: Senses): Promise<{ gate?: Gate; offersSignIn: boolean }> {
  const readings = await Promise.all(
    worlds.of(tabs.current()).map(async (world) => {
      const [placement, reading] =
        (await within(framePatience, Promise.all([layout.place(world), world.call('readGate')]))) ?? [];
      // A widget's own frame speaks of its CAPTCHA also when that is solved, or never shown.
      const counts = placement?.visible && (worlds.isTop(world) || reading?.gate !== 'captcha');
      return counts && reading ? [reading] : [];
    }),
  );
  const all = readings.flat();
  return { gate: all.find(({ gate }) => gate)?.gate, offersSignIn: all.some(({ offersSignIn }) => offersSignIn) };
}

async function findEffects(
  attempt: Attempt,
  memory: Memory,
  since: number,
  handSteps: Entry[],
): Promise<Survey['effects'][number]> {
  const came = await effectsCameSince(attempt, memory, since);
  if (!came) return { came };
  const complaint = await checkForComplaint({ ...attempt, actedAt: since }, memory).catch((error: unknown) => error);
  if (complaint) return { came: false };
  for (const { id, since: began } of handSteps.toReversed()) {
    if (await effectsCameSince(attempt, memory, began)) return { came, handStepId: id };
  }
  return { came };
}

function endOfSignIn({ journal, vault }: Senses, since: number): number {
  const redact = vault.redactor();
  const last = ofKind(journal.since(since), 'request').findLast(({ body }) => redact(body) !== body);
  return last ? last.time + 1 : since;
}

/** Answers what the agent service asks before it passes over a step, repairs one, or takes it as done by hand. */
export async function survey(request: SurveyRequest, senses: Senses, replay: Replay, log: Entry[]): Promise<Survey> {
  const { tabs, worlds, journal } = senses;
  const { rest = 0, targets = [], texts = [], effects = [], afterSignIn } = request;
  const rested = restClock(senses, replay.previousAt);
  const signal = AbortSignal.timeout(2 * longestPatience);
  while (!tabs.dialog() && rested() < rest) await pause(senses, signal);

  // Nothing in a page answers while its dialog is open.
  const readable = !tabs.dialog();
  if (readable) await worlds.ready(tabs.current());
  const asked = request.since ?? replay.idleSince;
  const since = afterSignIn ? endOfSignIn(senses, asked) : asked;
  const handSteps = log.filter(({ by, time }) => by === 'person' && time >= since);
  const entered = [...handSteps, ...effects].flatMap(({ action }) => valuesOf(action));
  const memory = { ...replay.memory, answered: [], values: [...replay.memory.values, ...entered] };
  const happenings = journal.since(since);
  return {
    now: Date.now(),
    url: tabs.current().url(),
    ...(readable ? await findGate(senses) : { offersSignIn: false }),
    targets: await Promise.all(targets.map(async (step) => (readable ? lookFor(replay.attemptAt(step)) : 'absent'))),
    texts: readable ? await findTexts(texts, senses) : texts.map(() => 'absent'),
    effects: await Promise.all(effects.map((step) => findEffects(replay.attemptAt(step), memory, since, handSteps))),
    wrote: ofKind(happenings, 'request').some((each) => isWrite(each) && each.sameSite && !each.unprompted),
    navigated: ofKind(journal.since(asked), 'navigation').length > 0,
  };
}
