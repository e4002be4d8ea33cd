import { targetOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { dialogInTheWay } from '../../tabs/dialogs.ts';
import { addressOf } from '../effects/addresses.ts';
import { ofKind } from '../effects/happenings.ts';
import type { Attempt } from './attempt.ts';

/** A dialog that was not there when a step was taught is the site objecting. A command was never taught. */
function checkDialog(attempt: Attempt): void {
  const { action, effects } = attempt.step;
  const open = attempt.tabs.dialog();
  if (!open || effects.some((effect) => effect.type === 'dialog')) return;
  const hasTaughtTarget = targetOf(action) !== undefined && attempt.handle === undefined;
  if (hasTaughtTarget || effects.length > 0) throw dialogInTheWay(open);
  attempt.remark = `The page opened a dialog: "${open.message}".`;
}

/** A page that comes with 401 or 404 can be the way on, to sign in or to create it. */
function checkPage(attempt: Attempt): void {
  const { journal, tabs, actedAt = 0 } = attempt;
  const address = addressOf(tabs.current().url());
  const loads = ofKind(journal.since(actedAt), 'request').filter((each) => each.document);
  const failed = address.startsWith('chrome-error:') ? loads.findLast((each) => each.error) : undefined;
  if (failed)
    throw new ActionFailure('navigation_failed', `Could not open ${addressOf(failed.url)} (${failed.error}).`);
  const status = loads.findLast((each) => addressOf(each.url) === address)?.status ?? 0;
  const message = `The site answered ${address} with the error ${status}.`;
  if (status >= 500) throw new ActionFailure('navigation_failed', message);
  if (status >= 400) attempt.remark = message;
}

/** Looks for trouble that no taught effect would show. */
export function checkAftermath(attempt: Attempt): void {
  checkDialog(attempt);
  checkPage(attempt);
}
