import { ActionFailure } from '../../action-failure.ts';
import { emptied } from '../../page/protocol.ts';
import { type Attempt, pause, restClock } from '../replay/attempt.ts';
import { copyRefusal } from '../secrets/copying.ts';
import type { TabOrder } from '../tab-order.ts';

/** The replays that have emptied the clipboard. No other may read it, since what it holds may be anyone's. */
const emptiedFor = new WeakSet<TabOrder>();

/** By keys, since a permission to use the clipboard would be the page's too. */
async function errand(type: 'copy' | 'paste', { worlds, page }: Attempt): Promise<string | undefined> {
  const documents = worlds.of(page);
  await Promise.all(documents.map((world) => world.call('beginErrand', type)));
  await page.keyboard.press(type === 'copy' ? 'Control+c' : 'Control+v').catch(() => undefined);
  const texts = await Promise.all(documents.map((world) => world.call('endErrand')));
  return texts.find((text) => text !== undefined);
}

/** Before a click that copies, so that what an earlier run left there cannot pass for its result. */
export async function emptyClipboard(attempt: Attempt): Promise<void> {
  const rested = restClock(attempt, attempt.previousAt);
  // The button would copy “Loading…”.
  while (rested() < 300) await pause(attempt, attempt.signal, 50);
  if ((await errand('copy', attempt)) === undefined) emptiedFor.delete(attempt.order);
  else emptiedFor.add(attempt.order);
}

/** What has been copied since it was emptied. */
export async function clipboardText(attempt: Attempt): Promise<string> {
  if (!emptiedFor.has(attempt.order)) {
    throw new ActionFailure('target_not_found', 'The step before has not copied anything.');
  }
  const refusal = attempt.vault.wasHandedAny() && (await copyRefusal([attempt.step.action], attempt));
  if (refusal) throw new ActionFailure(refusal.code, refusal.message);
  const text = (await errand('paste', attempt)) ?? '';
  return text === emptied ? '' : text.trim();
}
