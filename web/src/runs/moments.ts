import type { Run, RunStep } from '@watch-and-learn/contracts';
import type { StepView } from '../steps/step-view.ts';

/** Its steps, each with the screen before it, and then the screen that the last one left. */
export function momentsOf({ steps }: Pick<Run, 'steps'>): StepView[] {
  const frameId = steps.at(-1)?.after?.frameId;
  return frameId ? [...steps, { id: frameId, frameId, summary: 'How it left the page' }] : steps;
}

/** The step at which it ended or halted. One that it got past is no longer the trouble. */
export function troubleOf({ status, steps }: Pick<Run, 'status' | 'steps'>): RunStep | undefined {
  const lastTried = steps.findLast((step) => step.status !== 'skipped');
  return status !== 'succeeded' && lastTried?.error ? lastTried : undefined;
}
