import { EventEmitter, on } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { isRunOver, type Run, type SessionEvent } from '@watch-and-learn/contracts';
import type { Api } from '../api/api.ts';
import type { Screen } from '../terminal/screen.ts';
import { StepLog } from './step-log.ts';

const pollSeconds = 25;

/** Follows runs and shows their steps. Replies decide what happens next; events only show steps sooner and say when to look again. */
export class RunFollower {
  readonly #api: Api;
  readonly #steps: StepLog;
  readonly #runUpdates = new EventEmitter();

  constructor(api: Api, screen: Pick<Screen, 'print' | 'showProgress'>) {
    this.#api = api;
    this.#steps = new StepLog(screen);
  }

  notice(event: SessionEvent): void {
    if (event.type === 'run.step') this.#steps.add(event.runId, event.step);
    if (event.type === 'run.updated') this.#runUpdates.emit(`run ${event.run.id}`);
  }

  /** The run once it is over, or as it waits when `whenWaiting` gives nothing to go on with. */
  async follow(first: Run, signal: AbortSignal, whenWaiting: (run: Run) => Promise<Run | undefined>): Promise<Run> {
    for (let run = first; ;) {
      this.#steps.follow(run);
      if (isRunOver(run)) return run;
      const next = await (run.status === 'waiting' ? whenWaiting(run) : this.#api.run(run.id, pollSeconds, signal));
      if (!next) return run;
      run = next;
    }
  }

  /** The run once it no longer waits for the same thing. */
  async movedOn(waiting: Run, signal: AbortSignal): Promise<Run> {
    for (;;) {
      // A socket that has closed for good brings no event, so it also looks now and then.
      const looking = new AbortController();
      const timer = setTimeout(() => looking.abort(), pollSeconds * 1000);
      const updates = on(this.#runUpdates, `run ${waiting.id}`, { signal: AbortSignal.any([signal, looking.signal]) });
      try {
        const run = await this.#api.run(waiting.id, 0, signal);
        if (run.status !== 'waiting' || !isDeepStrictEqual(run.waitingFor, waiting.waitingFor)) return run;
        await updates.next().catch(() => signal.throwIfAborted());
      } finally {
        clearTimeout(timer);
        await updates.return?.();
      }
    }
  }
}
