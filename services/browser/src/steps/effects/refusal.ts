import { isConfirmed, type Outcome } from './complaint.ts';
import { type Exchange, isSentWrite, ofKind } from './happenings.ts';
import { isAffirmed } from './moved.ts';
import { objectionsIn } from './objections.ts';
import { isTelemetry } from './requests.ts';

const requestTimeout = 408;

/** After a server's error or no answer, the write may have gone through. */
function isUnsettled({ status }: Exchange): boolean {
  return status === undefined || status >= 500 || status === requestTimeout;
}

function isRejected({ status = 0, verdict }: Exchange): boolean {
  return status >= 400 || (status < 300 && Boolean(verdict?.objections.length) && !verdict?.agrees);
}

/**
 * Whether the site plainly turned a failed step down, so that nothing was saved. In doubt, it did not.
 * `stopped`: the browser's own validation or an alert answered the step.
 */
export function isPlainRefusal(outcome: Outcome, stopped: boolean): boolean {
  const { happenings, sight, values, effects } = outcome;
  const writes = ofKind(happenings, 'request').filter((each) => isSentWrite(each) && !isTelemetry(each));
  if (writes.some((each) => isUnsettled(each) || isAffirmed(each))) return false;
  if (writes.length > 0 && writes.every(isRejected)) return true;
  const objects = !isConfirmed(outcome) && objectionsIn(sight.fresh, happenings, values).some(({ sure }) => sure);
  if (writes.length === 0) {
    const wasToSend = effects.some((effect) => effect.type === 'request' && isSentWrite(effect));
    return wasToSend && (stopped || objects);
  }
  // Of several, one may have been taken; and a page that fails after a redirect may be the saved record's.
  return writes.length === 1 && objects && !ofKind(happenings, 'request').some(({ status = 0 }) => status >= 500);
}
