import { ProblemError, type RoutineTask, type StoredSession } from '@watch-and-learn/contracts';
import type { Planned } from './planned.ts';

export function batchHasSession(): ProblemError {
  const detail =
    'This browser is running a batch, so it takes only “stop” and answers to what a row asks. Start another session for other work.';
  return new ProblemError('session_busy', detail);
}

/** In a batch's session, a run begins from a blank tab and with the secrets that earlier rows were given. */
export function asRow(planned: Planned<RoutineTask>, session: StoredSession): Planned<RoutineTask> {
  if (!session.batchId) return planned;
  const secretNames = { ...session.answeredSecrets, ...planned.task.secretNames };
  return { ...planned, task: { ...planned.task, afresh: true, secretNames } };
}
