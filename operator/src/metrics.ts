import { BrowserSessionPhase } from '@watch-and-learn/contracts';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { ClusterView } from './cluster/view.ts';
import type { Measurements } from './controller.ts';
import { endpointOf } from './pods/health.ts';

export class Metrics implements Measurements {
  readonly #registry = new Registry();
  readonly contentType = this.#registry.contentType;
  readonly #leader = this.#gauge('leader', 'Whether this replica leads.', []);
  readonly #pool = this.#gauge('warm_pods', 'Pods in the warm pool.', ['state']);
  readonly #sessions = this.#gauge('sessions', 'BrowserSessions.', ['phase']);
  readonly #starts = new Histogram({
    name: 'wl_operator_session_start_seconds',
    help: 'From the creation of a BrowserSession until it is ready.',
    labelNames: ['start'],
    buckets: [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300],
    registers: [this.#registry],
  });
  readonly #errors = new Counter({
    name: 'wl_operator_reconcile_errors_total',
    help: 'Steps that failed and are tried again.',
    labelNames: ['reconciler'],
    registers: [this.#registry],
  });

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
    for (const start of ['warm', 'cold']) this.#starts.zero({ start });
    for (const reconciler of ['session', 'pool']) this.#errors.inc({ reconciler }, 0);
  }

  sessionStarted(seconds: number, start: string): void {
    this.#starts.observe({ start }, seconds);
  }

  reconcileFailed(reconciler: string): void {
    this.#errors.inc({ reconciler });
  }

  /** Only the leader has a view and reports sizes, so sums across replicas are right. */
  text(view: ClusterView | undefined, wantedWarm: number): Promise<string> {
    this.#leader.set(view ? 1 : 0);
    this.#pool.reset();
    this.#sessions.reset();
    if (view) {
      this.#pool.set({ state: 'wanted' }, wantedWarm);
      this.#pool.set({ state: 'ready' }, view.warmPods().filter(endpointOf).length);
      for (const phase of BrowserSessionPhase.options) this.#sessions.set({ phase }, view.sessions.count(phase));
    }
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string, labelNames: string[]): Gauge {
    return new Gauge({ name: `wl_operator_${name}`, help, labelNames, registers: [this.#registry] });
  }
}
