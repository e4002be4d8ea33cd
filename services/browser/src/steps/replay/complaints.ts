import { setTimeout as sleep } from 'node:timers/promises';
import { refusalOf } from '../effects/check-requests.ts';
import { commits, complaintAbout, isConfirmed, type Outcome } from '../effects/complaint.ts';
import { isSentWrite, ofKind } from '../effects/happenings.ts';
import { isAffirmed } from '../effects/moved.ts';
import { isTelemetry } from '../effects/requests.ts';
import { checkAftermath } from './aftermath.ts';
import { type Attempt, patience } from './attempt.ts';
import type { Memory } from './await-effects.ts';
import { checkNotHeldBack, lookAt, missing, whatIsSaid } from './page-signs.ts';

/** How long a page is watched after the answer to a write, for an error that comes late. */
export const lateErrorWatch = { confirmed: { last: 700, earlier: 0 }, unconfirmed: { last: 1500, earlier: 400 } };
/** A target that took longer than this to turn up came with more of the page. */
const staleAfter = 400;

/** A last step is judged even if it was taught with no effect, since nothing after it would find the page wrong. */
function isJudged({ step: { action, effects }, last }: Attempt, { values }: Memory): boolean {
  if (action.type === 'type') return last === true && commits(effects);
  const mayFinish = ['click', 'press', 'dialog'].includes(action.type) && (values.length > 0 || effects.length > 0);
  return commits(effects) || (last === true && mayFinish);
}

/** Reading a whole page takes time, so it is done only before a step that is judged by what the page says. */
export async function noteWhatIsSaid(attempt: Attempt, memory: Memory): Promise<void> {
  if (attempt.tabs.dialog()) return;
  const needed = isJudged(attempt, memory) || attempt.step.effects.some(({ type }) => type === 'dialog');
  memory.said = needed ? await whatIsSaid(attempt) : new Set();
  const notedAt = Date.now();
  attempt.beforeActing = async (): Promise<void> => {
    if (needed && Date.now() - notedAt > staleAfter) memory.said = await whatIsSaid(attempt);
  };
}

/** A page may send its writes one after another. One that it repeats is a poll. */
function watchedUntil({ last }: Attempt, outcome: Outcome): number {
  const { effects, happenings } = outcome;
  const isTaught = effects.some((effect) => effect.type === 'request' && isSentWrite(effect));
  // A new page has said all that it has to say.
  if (!isTaught || ofKind(happenings, 'navigation').some(({ newDocument }) => newDocument)) return 0;
  const writes = ofKind(happenings, 'request').filter(
    (each) => isSentWrite(each) && each.sameSite && !isTelemetry(each),
  );
  const own = writes.filter((each) => writes.find(({ signature }) => signature === each.signature) === each);
  const answeredAt = Math.max(0, ...own.map(({ endedAt = Infinity }) => Math.min(endedAt, Date.now())));
  return (
    answeredAt +
    lateErrorWatch[isConfirmed(outcome) || own.some(isAffirmed) ? 'confirmed' : 'unconfirmed'][
      last ? 'last' : 'earlier'
    ]
  );
}

/** Many sites answer a write with 200, and then say that they did not accept it. */
export async function checkForComplaint(attempt: Attempt, memory: Memory): Promise<void> {
  if (!isJudged(attempt, memory) || attempt.tabs.dialog()) return;
  const { said, values, answered = [] } = memory;
  const { journal, step, actedAt = 0 } = attempt;
  if (step.effects.length === 0) await checkNotHeldBack(attempt);
  const deadline = Date.now() + patience;
  while (!attempt.tabs.dialog()) {
    const sight = await lookAt(attempt, said);
    const outcome = { effects: step.effects, values, sight, happenings: journal.since(actedAt), last: attempt.last };
    const refusal = answered.map(([exchange, effect]) => refusalOf(exchange, effect)).find(Boolean);
    const reason = refusal ?? complaintAbout(outcome);
    if (reason) throw await missing(reason, attempt, said);
    const until = Math.min(deadline, watchedUntil(attempt, outcome));
    if (Date.now() >= until) return;
    await sleep(Math.min(150, until - Date.now()));
  }
  checkAftermath(attempt);
}
