import type { StoredBatch, StoredRun, StoredSession } from '@watch-and-learn/contracts';
import Fastify, { type FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Each change is counted by the one replica that stored it, so sums across replicas are right. */
export class Metrics {
  readonly registry = new Registry();
  readonly #sessionStarts = new Histogram({
    name: 'wl_session_start_seconds',
    help: 'From asking for a session until its browser is usable.',
    buckets: [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300],
    registers: [this.registry],
  });
  readonly #sessionsOver = this.#counter('wl_sessions_ended_total', 'Sessions that are over.', ['status', 'reason']);
  readonly #runsOver = this.#counter('wl_runs_ended_total', 'Runs that are over.', ['status', 'via']);
  readonly #batchesAtRest = this.#counter('wl_batches_rested_total', 'Batches that finished, paused or stopped.', [
    'status',
  ]);
  readonly #rowsOver = this.#counter('wl_batch_rows_ended_total', "Batches' rows that have a result.", ['status']);
  readonly #repairs = this.#counter('wl_repairs_total', "Routines' steps that halted and were repaired.", ['by']);
  readonly #modelCalls = this.#counter('wl_model_calls_total', 'Requests that the model answered.', []);
  readonly #tokens = this.#counter('wl_model_tokens_total', "The model's tokens.", ['direction']);

  sessionChanged(before: StoredSession, after: StoredSession): void {
    if (after.status === before.status) return;
    if (after.status === 'ready') this.#sessionStarts.observe((Date.now() - Date.parse(after.createdAt)) / 1000);
    if (after.endedAt) this.#sessionsOver.inc({ status: after.status, reason: after.reason });
  }

  runChanged(before: StoredRun, after: StoredRun): void {
    if (after.finishedAt && !before.finishedAt) this.#runsOver.inc({ status: after.status, via: after.via });
    for (const [index, { repairedBy }] of after.steps.entries()) {
      if (repairedBy && !before.steps[index]?.repairedBy) this.#repairs.inc({ by: repairedBy });
    }
    this.#modelCalls.inc(after.usage.modelCalls - before.usage.modelCalls);
    this.#tokens.inc({ direction: 'input' }, after.usage.inputTokens - before.usage.inputTokens);
    this.#tokens.inc({ direction: 'output' }, after.usage.outputTokens - before.usage.outputTokens);
  }

  batchChanged(before: StoredBatch, after: StoredBatch): void {
    if (after.restedAt && !before.restedAt) this.#batchesAtRest.inc({ status: after.status });
    for (const status of ['succeeded', 'failed', 'unknown'] as const) {
      const more = after.counts[status] - before.counts[status];
      if (more > 0) this.#rowsOver.inc({ status }, more);
    }
  }

  /** Read at each scrape. */
  gauge(name: string, help: string, read: () => number | Promise<number>): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: [this.registry],
      collect: async (): Promise<void> => gauge.set(await Promise.resolve(read()).catch(() => NaN)),
    });
  }

  /** For a port of its own, so that no ingress can expose it by mistake. */
  createServer(): FastifyInstance {
    const { registry } = this;
    collectDefaultMetrics({ register: registry });
    return Fastify({ forceCloseConnections: true }).get('/metrics', async (_request, reply) =>
      reply.type(registry.contentType).send(await registry.metrics()),
    );
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }
}
