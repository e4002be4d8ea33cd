import { ProblemError, type ActionRequest, type ActionResult, type Fence } from '@watch-and-learn/contracts';
import { ActionFailure } from '../action-failure.ts';

/** Older results lose their picture and long text. A repeat comes within moments, or after a restart. */
const resultsKeptWhole = 50;
const oldTextCharacters = 500;

export interface ActionQueueOptions {
  /** Never rejects, and resolves promptly once `signal` aborts with an `ActionFailure`. */
  perform: (request: ActionRequest, signal: AbortSignal) => Promise<ActionResult>;
  personHasControls: () => boolean;
  deadlineMilliseconds: number;
  /** An action that began then waits for something with limits of its own, and so gets further time. */
  isExcused?: (since: number) => boolean;
}

/** Runs actions one at a time, each at most once, and only for a run's newest epoch. */
export class ActionQueue {
  readonly #options: ActionQueueOptions;
  readonly #ledger = new Map<string, Promise<ActionResult>>();
  readonly #recentIds: string[] = [];
  readonly #epochs = new Map<string, number>();
  #inFlight: (Fence & { controller: AbortController }) | undefined;
  #tail: Promise<unknown> = Promise.resolve();
  /** The last action to begin. */
  latest: { at: number; runId?: string } = { at: 0 };

  constructor(options: ActionQueueOptions) {
    this.#options = options;
  }

  async submit(request: ActionRequest): Promise<ActionResult> {
    const known = this.#ledger.get(request.id);
    if (known) return known;
    this.fence(request);
    this.#admit(request);

    const result = this.#tail.then(() => this.#run(request));
    this.#ledger.set(request.id, result);
    // A refusal is no result: the same id may come again.
    this.#tail = result.catch(() => this.#ledger.delete(request.id));
    return result;
  }

  fence({ runId, epoch }: Fence): void {
    this.#epochs.set(runId, Math.max(epoch, this.#epochs.get(runId) ?? epoch));
    if (this.#inFlight?.runId === runId && this.#inFlight.epoch < epoch) {
      this.#inFlight.controller.abort(new ActionFailure('cancelled', 'The action was stopped.'));
    }
  }

  async idle(): Promise<void> {
    await this.#tail;
  }

  #admit({ runId, epoch }: Fence): void {
    const newest = this.#epochs.get(runId) ?? epoch;
    if (epoch < newest) throw new ProblemError('stale_epoch', `This run has gone on from epoch ${epoch} to ${newest}.`);
    if (this.#options.personHasControls()) {
      throw new ProblemError('person_has_controls', 'A person has the controls of this browser.');
    }
  }

  async #run(request: ActionRequest): Promise<ActionResult> {
    this.#admit(request);
    const { perform, deadlineMilliseconds, isExcused } = this.#options;
    const { at } = (this.latest = { at: Date.now(), runId: request.runId });
    const controller = new AbortController();
    const deadline = setTimeout(() => {
      if (isExcused?.(at)) return void deadline.refresh();
      const message = `The action did not finish within ${deadlineMilliseconds / 1000} seconds.`;
      controller.abort(new ActionFailure('action_failed', message));
    }, deadlineMilliseconds);
    this.#inFlight = { runId: request.runId, epoch: request.epoch, controller };
    try {
      return await perform(request, controller.signal);
    } finally {
      clearTimeout(deadline);
      this.#inFlight = undefined;
      this.#remember(request.id);
    }
  }

  #remember(id: string): void {
    if (this.#recentIds.push(id) <= resultsKeptWhole) return;
    const oldId = this.#recentIds.shift()!;
    const lighter = this.#ledger.get(oldId)?.then((result) => ({
      ...result,
      frame: undefined,
      frameAfter: undefined,
      text: result.text?.slice(0, oldTextCharacters),
    }));
    if (lighter) this.#ledger.set(oldId, lighter);
  }
}
