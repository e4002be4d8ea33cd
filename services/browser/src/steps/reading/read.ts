import { ActionFailure } from '../../action-failure.ts';
import { rowConditions } from '../../page/matching/conditions.ts';
import type { Read, Reading } from '../../page/reading/finding.ts';
import { isPlaceholder } from '../../page/reading/phrases.ts';
import { within } from '../../waiting.ts';
import { slowReadPatience } from '../effects/journal.ts';
import { type Attempt, patience, pause, restClock, takePicture } from '../replay/attempt.ts';
import { Pages } from '../replay/seek/pages.ts';
import type { TabOrder } from '../tab-order.ts';
import { onScreen } from '../worlds/layout.ts';
import { excessOf, holdsSecret, secretHider, withoutSecrets } from './checks.ts';
import { clipboardText } from './clipboard.ts';
import { ripeness } from './freshness.ts';

interface Cause {
  actedAt: number;
  doneAt: number;
}

const framePatience = 3000;
/** For each replay, its latest read and the step that this looked back on. */
const latest = new WeakMap<TabOrder, Cause & { readAt: number }>();

/** Reads that follow one another all show what the one step before them caused. */
function causeOf({ order, previousAt }: Attempt): Cause {
  const last = latest.get(order);
  const cause = last && previousAt <= last.readAt ? last : { actedAt: previousAt, doneAt: Date.now() };
  latest.set(order, { ...cause, readAt: Date.now() });
  return cause;
}

function slottedIn({ step }: Attempt): string[] {
  return (step.slots ?? []).flatMap(
    ({ path }) => /^action\.(?:target\.(.+)|(clues\..+))$/.exec(path)?.slice(1).find(Boolean) ?? [],
  );
}

function nameOf({ kind, name, target, clues }: Read, slotted: string[]): string {
  const label = clues?.column ?? clues?.label ?? name;
  const rows = target && !slotted.includes('item.position') ? rowConditions({ target, slotted }) : [];
  return `the ${kind} "${label}"${rows.map(({ text }) => (text === label ? '' : ` in the row of "${text}"`)).join('')}`;
}

async function look(action: Read, attempt: Attempt): Promise<{ readings: Reading[]; lacking?: string }> {
  const { worlds, layout, page } = attempt;
  const findings = await Promise.all(
    worlds.of(page).map(async (world) => {
      // An advertisement's frame cannot supply what was in the page itself, nor the page what was in a frame.
      if (worlds.isTop(world) !== (action.target?.frames === undefined)) return { readings: [] };
      const search = Promise.all([layout.place(world), world.call('findReading', action, slottedIn(attempt))]);
      const [placement, finding] = (await (worlds.isTop(world) ? search : within(framePatience, search))) ?? [];
      if (!placement?.visible || !finding) return { readings: [] };
      if ('lacking' in finding) return { readings: [], lacking: finding.lacking };
      return { readings: finding.readings.map((each) => ({ ...each, bounds: onScreen(each.bounds, placement) })) };
    }),
  );
  return {
    readings: findings.flatMap(({ readings }) => readings),
    lacking: findings.find((each) => each.lacking)?.lacking,
  };
}

function shown({ value }: Reading): string {
  return `"${(typeof value === 'string' ? value : (value[0]?.join(' ') ?? '')).slice(0, 80)}"`;
}

async function awaitReading(action: Read, attempt: Attempt): Promise<Reading> {
  const { target, clues = {}, example } = action;
  const slotted = slottedIn(attempt);
  const name = nameOf(action, slotted);
  const cause = causeOf(attempt);
  const pages = target?.item && !slotted.includes('item.position') ? new Pages(target, attempt) : undefined;
  let rested = restClock(attempt, cause.actedAt);
  let seen = { text: '', at: 0 };
  let turning = false;
  for (;;) {
    const { readings, lacking } = await look(action, attempt);
    const [reading, another] = readings;
    const [now, rest, text] = [Date.now(), rested(), JSON.stringify(readings.map(({ value }) => value))];
    if (text !== seen.text) seen = { text, at: now };
    const isOver = rest > patience || attempt.page.isClosed();
    if (reading && !another) {
      const slowRequest = attempt.journal.isBusy(cause.actedAt, slowReadPatience);
      const isBlank = typeof reading.value === 'string' && isPlaceholder(reading.value, example);
      // An empty list is also how many look before their entries come.
      const timing = reading.value.length === 0 ? { delay: Math.max(800, action.clues?.delay ?? 0) } : clues;
      const age = reading.value.length === 0 ? { changedAt: 0, ...reading.age } : reading.age;
      const state = isBlank ? 'loading' : ripeness(age, timing, { ...cause, now, rest, slowRequest, seenAt: seen.at });
      if (state === 'ripe' || (state === 'early' && isOver && !slowRequest)) return reading;
      const why = state === 'stale' ? 'has not changed since the step before, as it did when taught' : 'has not loaded';
      if (isOver) throw new ActionFailure('effect_missing', `Found ${name}, but it ${why}. It says ${shown(reading)}.`);
    } else if (another) {
      if (isOver)
        throw new ActionFailure(
          'target_ambiguous',
          `More than one thing fits ${name}: ${readings.slice(0, 3).map(shown).join(' and ')}.`,
        );
    } else {
      turning = (turning || rest > 400) && (await pages?.turn()) === true;
      if (turning) rested = restClock(attempt, cause.actedAt);
      else if (isOver) {
        throw new ActionFailure(
          'target_not_found',
          `Could not find ${name} on ${attempt.page.url()}. ${lacking ?? 'Nothing there is like it.'}${pages?.extent() ?? ''}`,
        );
      }
    }
    await pause(attempt, attempt.signal, Math.min(60 + rest / 10, 300));
  }
}

async function awaitCopy({ example }: Read, attempt: Attempt): Promise<Pick<Reading, 'value'>> {
  const rested = restClock(attempt, attempt.previousAt);
  for (;;) {
    const value = await clipboardText(attempt);
    if (!isPlaceholder(value, example)) return { value };
    if (rested() > patience) {
      throw new ActionFailure(
        'effect_missing',
        `The step before copied ${value ? `only "${value.slice(0, 80)}"` : 'nothing'}.`,
      );
    }
    await pause(attempt, attempt.signal, 200);
  }
}

/** Waits for the value, list or table, and leaves the page alone. */
export async function read(action: Read, attempt: Attempt): Promise<void> {
  const { target } = action;
  const reading: Pick<Reading, 'value'> & Partial<Reading> = await (target ? awaitReading : awaitCopy)(action, attempt);
  const redact = await secretHider(attempt);
  if (holdsSecret(reading, redact)) throw new ActionFailure('invalid_action', 'What was to be read is a secret.');
  const excess = excessOf(reading.value);
  if (excess) throw new ActionFailure('invalid_action', `There is too much to read. ${excess}`);
  await takePicture(attempt);
  const value = withoutSecrets(reading.value, redact);
  attempt.read = { value, valueIn: reading.valueIn && redact(reading.valueIn) };
  const example = typeof value === 'string' ? value.slice(0, 200) : undefined;
  attempt.done = { action: { ...action, example, target: target && { ...target, bounds: reading.bounds } } };
}
