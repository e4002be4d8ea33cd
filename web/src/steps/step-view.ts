import type { Bounds, RunStep, Step } from '@watch-and-learn/contracts';

/** A run's step, or a recorded one, which has no status or times. */
export type StepView = Pick<RunStep, 'id' | 'summary'> & Partial<RunStep> & Pick<Step, 'each'>;

export function boundsOf({ action }: StepView): Bounds | undefined {
  return action && 'target' in action ? action.target?.bounds : undefined;
}
