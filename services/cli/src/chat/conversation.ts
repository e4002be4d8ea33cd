import { EventEmitter, on } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { isRunOver, isSessionOver, type Run, type SessionEvent } from '@watch-and-learn/contracts';
import type { Api } from '../api/api.ts';
import { Refusal } from '../api/client.ts';
import { CommandError } from '../command.ts';
import { plainText } from '../plain-text.ts';
import { StepLog } from './step-log.ts';
import type { Terminal } from './terminal.ts';
import { describeEnd, describeOutcome, describeWait } from './wording.ts';

const pollSeconds = 25;

function isFarewell(line: string): boolean {
  return /^(exit|quit)$/i.test(line.trim());
}

/**
 * Takes one message after another and follows each run to its end.
 * Replies decide what happens next; events only show steps sooner and say when to look again.
 */
export class Conversation {
  /** False once a message has been refused, or its run has done anything but succeed. */
  allSucceeded = true;
  /** The run being followed. */
  activeRunId: string | undefined;

  readonly #api: Api;
  readonly #sessionId: string;
  readonly #terminal: Terminal;
  readonly #leaving: AbortController;
  readonly #steps: StepLog;
  readonly #runUpdates = new EventEmitter();

  /** Aborting `leaving` ends the conversation; its reason is then thrown from `hold`. */
  constructor(api: Api, sessionId: string, terminal: Terminal, leaving: AbortController) {
    this.#api = api;
    this.#sessionId = sessionId;
    this.#terminal = terminal;
    this.#leaving = leaving;
    this.#steps = new StepLog(terminal);
  }

  notice(event: SessionEvent): void {
    if (event.type === 'run.step') this.#steps.add(event.runId, event.step);
    if (event.type === 'run.updated') this.#runUpdates.emit(`run ${event.run.id}`);
    if (event.type === 'session.updated' && isSessionOver(event.session)) {
      this.#leaving.abort(new CommandError(describeEnd(event.session)));
    }
  }

  /** Returns on `exit` or at the end of input. */
  async hold(runInProgress: string | undefined): Promise<void> {
    const { signal } = this.#leaving;
    if (runInProgress && !(await this.#follow(await this.#api.run(runInProgress, 0, signal)))) return;
    for (;;) {
      const line = await this.#terminal.ask('> ', { signal });
      signal.throwIfAborted();
      if (line === undefined || isFarewell(line)) return;
      if (line.trim() === '') continue;
      const run = await this.#unlessRefused(this.#api.sendMessage(this.#sessionId, line));
      if (run && !(await this.#follow(run))) return;
    }
  }

  async #unlessRefused(sending: Promise<Run>): Promise<Run | undefined> {
    try {
      return await sending;
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'session_over') throw error;
      this.allSucceeded = false;
      this.#terminal.print(`Refused: ${plainText(error.message)}`);
      return undefined;
    }
  }

  /** False if the person left while the run was waiting for them. */
  async #follow(first: Run): Promise<boolean> {
    this.activeRunId = first.id;
    let run: Run | undefined = first;
    while (run && !isRunOver(run)) {
      this.#steps.follow(run);
      run =
        run.status === 'waiting'
          ? await this.#answer(run)
          : await this.#api.run(run.id, pollSeconds, this.#leaving.signal);
    }
    this.activeRunId = undefined;
    this.allSucceeded &&= run?.status === 'succeeded';
    if (!run) return false;
    this.#steps.follow(run);
    this.#terminal.print(describeOutcome(run));
    return true;
  }

  /** The run once it has its answer, from here or from the UI; nothing if the person leaves instead. */
  async #answer(run: Run): Promise<Run | undefined> {
    if (run.waitingFor) this.#terminal.print(describeWait(run.waitingFor));
    const secret = run.waitingFor?.secret;
    const settled = new AbortController();
    const signal = AbortSignal.any([settled.signal, this.#leaving.signal]);

    const typed = this.#terminal.ask('? ', { secret, signal });
    const answer = await Promise.race([typed, this.#movedOn(run, signal)]).finally(() => settled.abort());
    await typed;
    this.#leaving.signal.throwIfAborted();
    if (typeof answer === 'object') return answer;
    if (answer === undefined || (!secret && isFarewell(answer))) return undefined;

    const resumed = await this.#unlessRefused(this.#api.resumeRun(run.id, answer || undefined));
    return resumed ?? this.#api.run(run.id, 0, this.#leaving.signal);
  }

  async #movedOn(waiting: Run, signal: AbortSignal): Promise<Run> {
    const updates = on(this.#runUpdates, `run ${waiting.id}`, { signal });
    for (;;) {
      const run = await this.#api.run(waiting.id, 0, signal);
      if (run.status !== 'waiting' || !isDeepStrictEqual(run.waitingFor, waiting.waitingFor)) return run;
      await updates.next();
    }
  }
}
