import type { Routine } from '@watch-and-learn/contracts';

export function isShared({ visibility }: Routine): boolean {
  return visibility === 'team';
}

/** A picture shows the owner's whole screen, with whatever else was on it, so none is shared. */
export function asTeammateSees(routine: Routine, ownerEmail: string | undefined): Routine {
  return { ...routine, ownerEmail, steps: routine.steps.map((step) => ({ ...step, frameId: undefined })) };
}
