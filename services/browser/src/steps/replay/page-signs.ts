import { ActionFailure } from '../../action-failure.ts';
import { within } from '../../waiting.ts';
import { keysOf, type Sight, sightOf } from '../effects/evidence.ts';
import { isMessage, refuses } from '../effects/messages.ts';
import type { Attempt } from './attempt.ts';

/** The keys of the signs that a page showed before a step. */
export type Said = Set<string>;

export async function lookAt({ worlds, page }: Attempt, said: Said): Promise<Sight> {
  const signs = await Promise.all(worlds.of(page).map((world) => within(1000, world.call('visibleSigns'))));
  return sightOf(
    signs.flatMap((each) => each ?? []),
    said,
  );
}

export async function whatIsSaid(attempt: Attempt): Promise<Said> {
  return new Set(keysOf((await lookAt(attempt, new Set())).fresh));
}

/** Throws if the browser's own validation has kept the step from sending its form. */
export async function checkNotHeldBack({ worlds, page, actedAt = Infinity }: Attempt): Promise<void> {
  const reasons = await Promise.all(worlds.of(page).map((world) => within(1000, world.call('heldBack', actedAt))));
  const reason = reasons.find(Boolean);
  if (reason) throw new ActionFailure('effect_missing', `The step was done, but the form was not sent. ${reason}`);
}

export async function missing(reason: string, attempt: Attempt, said: Said): Promise<ActionFailure> {
  // A refusal is known by its status before the page that explains it has come.
  await attempt.page.waitForLoadState('domcontentloaded', { timeout: 2000 }).catch(() => undefined);
  const { fresh } = await lookAt(attempt, said);
  const messages = fresh.filter((each) => each.place === 'notice' || (said.size > 0 && isMessage(each)));
  const shown =
    fresh.find(({ place, tone }) => place !== 'field' && tone === 'error') ??
    messages.find(({ text, tone }) => tone === 'red' || refuses(text)) ??
    messages.find(({ place }) => place === 'notice');
  const says = shown && !reason.includes(shown.text) ? `, which says "${shown.text}"` : '';
  const now = `The browser is at ${attempt.tabs.current().url()}${says}.`;
  return new ActionFailure('effect_missing', `The step was done, but ${reason}. ${now}`);
}
