import { isRunOver, isSessionOver, type Run, type SessionEvent } from '@watch-and-learn/contracts';
import type { Api } from '../api/api.ts';
import { Refusal } from '../api/client.ts';
import { CommandError } from '../command.ts';
import { plainText } from '../plain-text.ts';
import { askForAnswer, isFarewell } from '../runs/answer.ts';
import { RunFollower } from '../runs/run-follower.ts';
import { describeCost, describeReply } from '../runs/wording.ts';
import { describeEnd } from '../sessions/usable-session.ts';
import { output } from '../terminal/output.ts';
import type { Terminal } from '../terminal/terminal.ts';

/** Takes one message after another and follows each run to its end. */
export class Conversation {
  /** False once a message has been refused, or its run has done anything but succeed. */
  allSucceeded = true;
  /** The run being followed. */
  activeRunId: string | undefined;

  readonly #api: Api;
  readonly #sessionId: string;
  readonly #terminal: Terminal;
  readonly #leaving: AbortController;
  readonly #follower: RunFollower;

  /** Aborting `leaving` ends the conversation; its reason is then thrown from `hold`. */
  constructor(api: Api, sessionId: string, terminal: Terminal, leaving: AbortController) {
    this.#api = api;
    this.#sessionId = sessionId;
    this.#terminal = terminal;
    this.#leaving = leaving;
    this.#follower = new RunFollower(api, terminal);
  }

  notice(event: SessionEvent): void {
    this.#follower.notice(event);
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
      output.result({ error: { code: error.code, message: error.message } }, '');
      this.#terminal.print(`Refused: ${plainText(error.message)}`);
      return undefined;
    }
  }

  /** False if the person left while the run was waiting for them. */
  async #follow(first: Run): Promise<boolean> {
    this.activeRunId = first.id;
    const run = await this.#follower.follow(first, this.#leaving.signal, (waiting) => this.#answer(waiting));
    this.activeRunId = undefined;
    this.allSucceeded &&= run.status === 'succeeded';
    output.result(run, '');
    if (!isRunOver(run)) return false;
    this.#terminal.print(`${describeReply(run)}\n${describeCost(run)}`.trimStart());
    return true;
  }

  async #answer(run: Run): Promise<Run | undefined> {
    const answer = await askForAnswer(run, this.#terminal, this.#follower, this.#leaving.signal);
    if (typeof answer !== 'string') return answer;
    const resumed = await this.#unlessRefused(this.#api.resumeRun(run.id, answer || undefined));
    return resumed ?? this.#api.run(run.id, 0, this.#leaving.signal);
  }
}
