import type { Bounds, RunStep, Step } from '@watch-and-learn/contracts';

/** A run's step, or a recorded one, which has no status or times. */
export type StepView = Pick<RunStep, 'id' | 'summary'> & Partial<RunStep> & Pick<Step, 'each'>;

/** Where its target is in its own picture. One that was not found still has the bounds of when it was taught. */
export function boundsOf({ action, error }: StepView): Bounds | undefined {
  if (error?.code === 'target_not_found' || error?.code === 'target_ambiguous') return undefined;
  return action && 'target' in action ? action.target?.bounds : undefined;
}
