import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Demonstration,
  limits,
  type PodRecording,
  type PodSecret,
  ProblemError,
  type ReadRecordingRequest,
} from '@watch-and-learn/contracts';
import { pollUntil, within } from '../../waiting.ts';
import { afterglow } from '../effects/moments.ts';
import type { Senses } from '../senses.ts';
import { demonstrate } from './demonstrate.ts';
import type { Recorder } from './recorder.ts';
import type { StepLog } from './step-log.ts';

const longestWait = 15_000;

/** Starts, reads and ends the one recording that a browser can have. */
export class Recordings {
  readonly #senses: Senses;
  readonly #recorder: Recorder;
  readonly #log: StepLog;
  #current: { recording: PodRecording; frame: Promise<string | undefined> } | undefined;

  constructor(senses: Senses, recorder: Recorder, log: StepLog) {
    this.#senses = senses;
    this.#recorder = recorder;
    this.#log = log;
  }

  current(): PodRecording | undefined {
    const recording = this.#current?.recording;
    return recording && { ...recording, startUrl: this.#senses.vault.redactor()(recording.startUrl) };
  }

  async start(maxSteps: number = limits.recordedSteps): Promise<PodRecording> {
    await this.#recorder.flush();
    if (this.#current) throw new ProblemError('already_recording', 'This browser is already recording.');
    const { tabs, journal, pictures } = this.#senses;
    const recording = { id: randomUUID(), startUrl: tabs.current().url(), startedAt: new Date().toISOString() };
    this.#current = { recording, frame: pictures.at(Date.now()).catch(() => undefined) };
    journal.keepFrom(Date.now());
    this.#log.maxSteps = maxSteps;
    this.#recorder.restart(recording.id);
    await this.#current.frame;
    return this.current() ?? recording;
  }

  end(): void {
    this.#current = undefined;
    this.#senses.journal.keepFrom(Infinity);
    this.#recorder.restart(undefined);
  }

  async read({ description, final }: ReadRecordingRequest): Promise<Demonstration> {
    await this.#recorder.flush();
    if (final) await this.#awaitLastEffects();
    const [recording, startFrame] = [this.current(), this.#current?.frame];
    if (!recording) throw new ProblemError('not_recording', 'This browser is not recording.');
    if (this.#log.overflowed()) {
      const detail = `A recording holds at most ${this.#log.maxSteps} steps (WL_MAX_RECORDED_STEPS). Discard this one and teach the task in parts.`;
      throw new ProblemError('too_large', detail);
    }
    const { journal, vault } = this.#senses;
    const entries = [...this.#log.entries()];
    const shown = await demonstrate(entries, journal.since(0), { description, frames: final }, this.#log, vault);
    return { ...recording, ...shown, startFrame: final ? await startFrame : undefined };
  }

  /** One for each step that typed one of them, in order. */
  secrets(names: string[]): PodSecret[] {
    if (!this.#current) throw new ProblemError('not_recording', 'This browser is not recording.');
    return this.#log.entries().flatMap(({ id, origin }) => {
      const secret = this.#senses.vault.typed(id);
      return secret && names.includes(secret.name) ? [{ name: secret.name, value: secret.value, origin }] : [];
    });
  }

  /** A page may put off its write until a second or two after the last step. */
  async #awaitLastEffects(): Promise<void> {
    const entries = this.#log.entries();
    if (entries.length === 0) return;
    const last = Math.max(...entries.map((entry) => entry.time));
    const deadline = Date.now() + longestWait;
    await sleep(Math.max(0, last + afterglow - Date.now()));
    while (this.#senses.journal.isBusy(last) && Date.now() < deadline) await sleep(100);
    // A page that is held up by its scripts has yet to say how the step went.
    const { tabs, worlds } = this.#senses;
    const isParsed = async (): Promise<boolean> => (await worlds.top(tabs.current())?.call('readyState')) !== 'loading';
    await within(deadline - Date.now(), pollUntil(isParsed, deadline - Date.now(), 100));
    await this.#recorder.flush();
  }
}
