/** A batch's run has nobody watching it, and many behind it. */
import type { Failure, Task } from '@watch-and-learn/contracts';
import { nameStep } from '../routines/replay/halts.ts';
import type { Progress } from './context.ts';

/** Sentences that tell a person what to press, which is of no use once the run has failed. */
const advice = /(?<=[.?!] )[^.?!]*(?: in Control, | in Control and |[Aa]nswer “skip”)[^.?!]*\.\s*/g;

/** Why it fails in place of waiting. Nothing for a sign-in, a CAPTCHA or a secret, which every row would meet. */
export function failureInPlaceOf({
  task,
  waitingFor,
}: Extract<Progress<Task>, { status: 'waiting' }>): Failure | undefined {
  if (waitingFor.secret || task.kind !== 'routine') return undefined;
  const { halt } = task;
  if (!halt) return { code: 'invalid_action', message: waitingFor.message };
  if (halt.cause === 'sign-in' || halt.cause === 'captcha') return undefined;
  const message = `${nameStep(task)} could not be done. ${halt.failure.message.replace(advice, '').trim()}`;
  return { code: halt.failure.code, message };
}
