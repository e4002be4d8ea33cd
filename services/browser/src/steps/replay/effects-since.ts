import { findEffect } from '../effects/check.ts';
import { isShown } from '../effects/evidence.ts';
import { isWrite } from '../effects/happenings.ts';
import type { Attempt } from './attempt.ts';
import { expectationsOf, type Memory } from './await-effects.ts';
import { lookAt } from './page-signs.ts';

/**
 * Whether what the step caused when it was taught has happened since that time, by whoever's hand, and was accepted.
 * Nothing if the step has no effect that would tell. It does not wait.
 */
export async function effectsCameSince(attempt: Attempt, memory: Memory, since: number): Promise<boolean | undefined> {
  const due = expectationsOf(attempt, memory).filter(({ effect }) => effect.type !== 'request' || !effect.optional);
  // A confirmation fades, so it counts only where there is nothing else to go by.
  const writes = due.filter(({ effect }) => effect.type === 'request' && isWrite(effect));
  const lasting = writes.length > 0 ? writes : due.filter(({ effect }) => effect.type !== 'text');
  const happenings = attempt.journal.since(since).filter((each) => !memory.used.has(each));
  if (lasting.length > 0) return lasting.every((each) => 'came' in (findEffect(each, happenings) ?? {}));
  if (due.length === 0) return undefined;
  const sight = await lookAt(attempt, memory.said);
  return due.every(({ effect }) => effect.type === 'text' && isShown(effect, sight, memory.values, false));
}
