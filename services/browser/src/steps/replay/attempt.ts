import { once } from 'node:events';
import type { ActionResult, FileRef, Step } from '@watch-and-learn/contracts';
import type { Page } from 'playwright-core';
import { ActionFailure } from '../../action-failure.ts';
import { slowReadPatience } from '../effects/journal.ts';
import type { Draft } from '../recording/step-log.ts';
import { copyRefusal } from '../secrets/copying.ts';
import type { Senses } from '../senses.ts';
import type { TabOrder } from '../tab-order.ts';
import { within } from '../../waiting.ts';

/** How long a page at rest gets to show a target or an effect. One that is still loading gets the longer time. */
export const patience = 5000;
export const longestPatience = 30_000;
/** How often a page that keeps a step waiting is searched for a spinner. */
const glanceEvery = 1000;

/** One step being played. */
export interface Attempt extends Senses {
  step: Step;
  handle: string | undefined;
  page: Page;
  order: TabOrder;
  /** Aborted by a stop, and by a dialog, behind which nothing more may be done. */
  signal: AbortSignal;
  /** When the step before began. What it set going may still be under way. */
  previousAt: number;
  /** No step follows that would notice a late error. */
  last?: boolean;
  /** Called once the target has been found, while the page is still untouched. */
  beforeActing?: () => Promise<void>;
  /** It works a pager or the like for a taught step, by its handle. */
  errand?: boolean;
  /** Called after pages were turned on the way to the target. Without it, none may be. */
  turned?: (since: number) => void;
  /** Set just before each input that can change the page. */
  actedAt?: number;
  /** What is being done, with the target as it was found. */
  done: Pick<Draft, 'action' | 'origin' | 'secret'>;
  frame?: Promise<string | undefined>;
  remark?: string;
  downloads?: FileRef[];
  read?: Pick<ActionResult, 'value' | 'valueIn'>;
}

/** To be called just before any input: the last chance to stop with the page untouched. */
export function commit(attempt: Attempt): void {
  attempt.signal.throwIfAborted();
  attempt.journal.prompt();
  attempt.actedAt = Date.now();
}

/** Someone else may have taught the routine, to carry its runner's secret to another site. */
export async function refuseCopying(attempt: Attempt): Promise<void> {
  const refusal = attempt.vault.wasHandedAny() && (await copyRefusal([attempt.step.action], attempt));
  if (refusal) throw new ActionFailure(refusal.code, refusal.message);
}

export async function takePicture(attempt: Attempt): Promise<void> {
  if (attempt.frame) return;
  if (attempt.actedAt === undefined) await attempt.beforeActing?.();
  const taken = attempt.pictures.now().catch(() => undefined);
  attempt.frame = taken.then((picture) => picture?.frame);
  await taken;
}

/** Until something happens in the browser, or it is time to look at the page again. */
export async function pause({ journal }: Senses, signal: AbortSignal, milliseconds = 25): Promise<void> {
  signal.throwIfAborted();
  const over = new AbortController();
  await within(
    milliseconds,
    once(journal.events, 'changed', { signal: over.signal }).catch(() => undefined),
  );
  over.abort();
  signal.throwIfAborted();
}

/** Gives the time for which the page has been at rest; infinite once it has had all the time it gets. */
export function restClock({ journal, tabs, worlds }: Senses, since: number): () => number {
  const began = Date.now();
  let [restingSince, glancedAt] = [began, began + glanceEvery];
  // A spinner may never go, and a slow read may be a channel held open: they put off only the giving up.
  const hold = (): void => void (restingSince = Math.max(restingSince, Date.now() - patience + 2 * glanceEvery));
  const glance = async (): Promise<void> => {
    const working = await Promise.all(worlds.of(tabs.current()).map((world) => world.call('isWorking')));
    if (working.includes(true)) hold();
  };
  return () => {
    const now = Date.now();
    if (now - began > longestPatience) return Infinity;
    if (journal.isBusy(since)) restingSince = now;
    else if (journal.isBusy(since, slowReadPatience)) hold();
    if (now - glancedAt > glanceEvery) {
      glancedAt = now;
      glance().catch(() => undefined);
    }
    return now - restingSince;
  };
}
