import { randomUUID } from 'node:crypto';
import type { OperatorSettings } from '@watch-and-learn/contracts';
import { writeGuarded } from '../cluster/guarded-writes.ts';
import type { ClusterView } from '../cluster/view.ts';
import { type Problem, problemOfFailedCreate } from '../pods/health.ts';
import { type Template, warmPod } from '../pods/template.ts';
import { nextSetback, planPool, type Setback } from './plan.ts';

/** Takes one step at a time, and each reply goes into the cache, so a create is counted before the watch shows it. */
export class PoolReconciler {
  readonly #view: ClusterView;
  readonly #settings: OperatorSettings;
  /** Changes only once a create is answered: one whose reply was lost is sent again under the same name. */
  #seed = randomUUID();
  #setback?: Setback & { templateHash: string };

  constructor(view: ClusterView, settings: OperatorSettings) {
    this.#view = view;
    this.#settings = settings;
  }

  /** Resolves to the time of the next step. */
  async reconcile(): Promise<number | undefined> {
    const view = this.#view;
    const { template } = view;
    if ('reason' in template) return undefined;
    if (this.#setback?.templateHash !== template.hash) this.#setback = undefined;

    const action = planPool({
      pods: view.warmPods(),
      templateHash: template.hash,
      wanted: this.#settings.WL_WARM_BROWSERS,
      sessionWaitsForRoom: view.sessionWaitsForRoom(template),
      setback: this.#setback,
      startSeconds: this.#settings.WL_START_SECONDS,
      now: Date.now(),
    });
    if (action.type === 'wait') return action.until;

    if (action.type === 'create') {
      const refusal = await view.createPod(warmPod(template, this.#seed));
      this.#seed = randomUUID();
      if (refusal) this.#setBack(template, problemOfFailedCreate(refusal));
    } else {
      const { name, uid, resourceVersion } = action.pod.metadata;
      // With the version as a precondition, a pod that has just been claimed is not deleted.
      const deleted = await writeGuarded(view.api.pods, view.pods, action.pod, () =>
        view.api.pods.delete(name, { uid, resourceVersion }),
      );
      if (deleted && action.problem) this.#setBack(template, action.problem);
    }
    return Date.now();
  }

  #setBack(template: Template, problem: Problem): void {
    const setback = nextSetback(this.#setback, problem, Date.now());
    if (setback === this.#setback) return;
    this.#setback = { ...setback, templateHash: template.hash };
    // A full quota can last for days.
    if (!Number.isInteger(Math.log2(setback.count))) return;
    const message = `The warm pool is short of a browser. ${problem.message}`;
    this.#view.announce(template.configMap, { type: 'Warning', reason: problem.reason, message });
  }
}
