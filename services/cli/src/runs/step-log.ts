import type { RunStep } from '@watch-and-learn/contracts';
import type { Screen } from '../terminal/screen.ts';
import { describeStep } from './wording.ts';

/** Shows each step of one run once, whether the events socket or a reply brings it first. */
export class StepLog {
  readonly #screen: Pick<Screen, 'print' | 'showProgress'>;
  readonly #printed = new Set<string>();
  #runId: string | undefined;
  /** Steps of the newest other run: they can arrive before the reply that says the run is ours. */
  #early = { runId: '', steps: new Array<RunStep>() };

  constructor(screen: Pick<Screen, 'print' | 'showProgress'>) {
    this.#screen = screen;
  }

  follow(run: { id: string; steps: RunStep[] }): void {
    this.#runId = run.id;
    const early = this.#early.runId === run.id ? this.#early.steps.splice(0) : [];
    for (const step of [...run.steps, ...early]) this.add(run.id, step);
  }

  add(runId: string, step: RunStep): void {
    const key = `${runId} ${step.id}`;
    if (this.#printed.has(key)) return;
    if (runId !== this.#runId) {
      if (runId !== this.#early.runId) this.#early = { runId, steps: [] };
      this.#early.steps.push(step);
    } else if (step.status === 'running') {
      this.#screen.showProgress(describeStep(step));
    } else {
      this.#printed.add(key);
      this.#screen.print(describeStep(step));
    }
  }
}
