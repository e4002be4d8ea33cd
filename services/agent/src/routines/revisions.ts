import { ProblemError, type Routine, routineTag } from '@watch-and-learn/contracts';

/** Later than the last edit, even within one millisecond or on a replica whose clock is behind. */
export function nextUpdatedAt({ updatedAt }: Routine): string {
  return new Date(Math.max(Date.now(), Date.parse(updatedAt) + 1)).toISOString();
}

/** A proxy that compresses the reply marks its ETag weak, so that mark is overlooked. */
export function requireUnchanged(routine: Routine, ifMatch = '*'): void {
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (tags.includes('*') || tags.includes(routineTag(routine))) return;
  throw new ProblemError('changed_meanwhile', 'The routine has changed since you read it. Read it again first.');
}
