import type { Action, Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../../action-failure.ts';
import { within } from '../../../waiting.ts';
import { ofKind } from '../../effects/happenings.ts';
import { type Held, nameOfHeld } from '../../worlds/elements.ts';
import { placed } from '../../worlds/layout.ts';
import type { World } from '../../worlds/world.ts';
import type { Attempt } from '../attempt.ts';
import { select, type } from '../keyboard.ts';
import type { Located } from '../locate.ts';
import { click, hover } from '../pointer.ts';

/** All the seeking of one step ends by then, well inside the time that an action gets. */
export const longestSearch = 55_000;
const framePatience = 3000;

/** Not for a mere look at the page, and not in the middle of a drag. */
export function mayTurnPages({ turned, actedAt }: Attempt): boolean {
  return turned !== undefined && actedAt === undefined;
}

/** Each visible frame's answer. */
export async function askFrames<Answer>(
  attempt: Attempt,
  ask: (world: World) => Promise<Answer | undefined>,
): Promise<(Answer & { world: World })[]> {
  const { worlds, layout, page } = attempt;
  const answers = worlds.of(page).map(async (world) => {
    const asked = async (): Promise<Answer | undefined> =>
      (await layout.place(world)).visible ? ask(world) : undefined;
    const answer = await (worlds.isTop(world) ? ask(world) : within(framePatience, asked()));
    return answer ? [{ ...answer, world }] : [];
  });
  return (await Promise.all(answers)).flat();
}

export async function located(held: Held, { layout }: Attempt): Promise<Located | undefined> {
  const target = await held.world.call('describe', held.handle);
  return target && { ...held, target: placed(target, await layout.place(held.world)) };
}

/** Whether a request sent since then is unanswered. Those for a list's pages look like polls to the journal. */
export function isLoading({ journal }: Attempt, since: number): boolean {
  return ofKind(journal.since(since), 'request').some(({ endedAt }) => (endedAt ?? Infinity) > Date.now());
}

export type Errand = { point: true } | { choose?: string; type?: string };

function play(errand: Errand, target: Target, attempt: Attempt): Promise<void> {
  if ('point' in errand) return hover({ type: 'hover', target }, attempt);
  if (errand.choose !== undefined) return select({ type: 'select', target, values: [errand.choose] }, attempt);
  if (errand.type !== undefined) return type({ type: 'type', target, value: errand.type }, attempt);
  return click({ type: 'click', target }, attempt);
}

/**
 * Works a control on the way to the target, by default with a click. It is no part of the step: the step has
 * not acted afterwards. False if the page took the control away first.
 */
export async function runErrand(held: Held, errand: Errand, attempt: Attempt): Promise<boolean> {
  const target: Target = { tag: 'control that leads to the target', attributes: {} };
  const action: Action = 'type' in errand ? { type: 'type', target, value: '' } : { type: 'click', target };
  const aside: Attempt = {
    ...attempt,
    step: { id: attempt.step.id, action, effects: [] },
    handle: nameOfHeld(held),
    errand: true,
    done: { action },
    frame: Promise.resolve(undefined),
  };
  try {
    await play(errand, target, aside);
  } catch (error) {
    if (error instanceof ActionFailure && error.code === 'stale_reference') return aside.actedAt !== undefined;
    throw error;
  }
  return true;
}
