import type { Routine } from '@watch-and-learn/contracts';

export function isShared({ visibility }: Routine): boolean {
  return visibility === 'team';
}

/** A picture shows the owner's whole screen, and a remembered wording is from their own chat, so neither is shared. */
export function asTeammateSees(routine: Routine, ownerEmail: string | undefined): Routine {
  const steps = routine.steps.map((step) => ({ ...step, frameId: undefined }));
  return { ...routine, ownerEmail, wordings: routine.wordings.slice(0, 1), steps };
}
