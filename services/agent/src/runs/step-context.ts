import { setTimeout as delay } from 'node:timers/promises';
import {
  type ActionRequest,
  type ActionResult,
  type Observation,
  type PageElement,
  type PodAction,
  type PodState,
  ProblemError,
  type RunStep,
  type StoredRun,
  type Tool,
  type Usage,
} from '@watch-and-learn/contracts';
import { latestWithin } from '../agent/clip.ts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { historyEventTypes, historyUpTo } from '../sessions/history.ts';
import type { Frames } from '../store/store.ts';
import type { ModelUsage } from '../usage/usage.ts';
import type { HistoryEntry, RunContext } from './context.ts';
import { type RunRecords, withStep } from './run-records.ts';

export const eventsRemembered = 600;
const historyCharacters = 200_000;
const sendAttempts = 5;
const resendMilliseconds = 400;

export interface StepContextOptions {
  run: StoredRun;
  pod: PodClient;
  signal: AbortSignal;
  records: RunRecords;
  events: EventLog;
  frames: Frames;
  usage: ModelUsage;
}

function isUnreachable(error: unknown): boolean {
  return error instanceof ProblemError && error.code === 'browser_unreachable';
}

export class StepContext implements RunContext {
  readonly ownerId: string;
  readonly signal: AbortSignal;
  readonly #options: StepContextOptions;

  constructor(options: StepContextOptions) {
    this.ownerId = options.run.ownerId;
    this.signal = options.signal;
    this.#options = options;
  }

  state(): Promise<PodState> {
    return this.#options.pod.state(this.signal);
  }

  observe(): Promise<Observation> {
    return this.#options.pod.observe(this.signal);
  }

  elements(): Promise<PageElement[]> {
    return this.#options.pod.elements(this.signal);
  }

  tools(): Promise<Tool[]> {
    return this.#options.pod.tools(this.signal);
  }

  async act(key: string, summary: string, action: PodAction): Promise<ActionResult> {
    this.signal.throwIfAborted();
    const { run, frames } = this.#options;
    const step = await this.#show(key, {
      summary,
      status: 'running',
      tool: action.kind === 'tool' ? action.name : undefined,
    });

    let result: ActionResult;
    try {
      result = await this.#send({ id: step.id, runId: run.id, epoch: run.epoch, action });
    } catch (error) {
      const refused = error instanceof ProblemError && ['person_has_controls', 'stale_epoch'].includes(error.code);
      await this.#settle({ ...step, status: refused ? 'skipped' : 'unknown' });
      throw error;
    }

    const { frame, failure } = result;
    if (frame)
      await frames.put({ id: step.id, ownerId: run.ownerId, parentId: run.id, jpeg: Buffer.from(frame, 'base64') });
    const cancelled = result.acted ? 'unknown' : 'skipped';
    await this.#settle({
      ...step,
      status: failure ? (failure.code === 'cancelled' ? cancelled : 'failed') : 'done',
      action: result.action,
      error: failure,
      frameId: frame ? step.id : undefined,
    });
    return result;
  }

  async skip(key: string, summary: string): Promise<void> {
    await this.#show(key, { summary, status: 'skipped', finishedAt: new Date().toISOString() });
  }

  async history(): Promise<HistoryEntry[]> {
    const { run, events, pod } = this.#options;
    const recent = await events.latest(run.sessionKey, historyEventTypes, eventsRemembered);
    const entries = latestWithin(historyUpTo(recent, run.startSeq), historyCharacters);
    // A password in a message is known to be one only once it has gone into a password field.
    const texts = (await pod.redact(entries.map(({ text }) => text.replaceAll('\0', '')).join('\0'))).split('\0');
    return entries.map(({ role }, index) => ({ role, text: texts[index] ?? '' }));
  }

  /** Not fenced: tokens that were spent count, also after a stop. */
  async addUsage(more: Usage): Promise<void> {
    await this.#options.usage.add(this.ownerId, more);
    await this.#options.records.update(this.#options.run.id, ({ usage }) => ({
      usage: {
        modelCalls: usage.modelCalls + more.modelCalls,
        inputTokens: usage.inputTokens + more.inputTokens,
        outputTokens: usage.outputTokens + more.outputTokens,
        model: more.model ?? usage.model,
      },
    }));
  }

  async #show(key: string, fields: Omit<RunStep, 'id' | 'startedAt'>): Promise<RunStep> {
    const { run, records } = this.#options;
    const step = { id: `${run.id}.${key}`, startedAt: new Date().toISOString(), ...fields };
    const saved = await records.updateAtEpoch(run, ({ steps }) => ({ steps: withStep(steps, step) }));
    if (!saved) throw new ProblemError('stale_epoch', 'The run is no longer held here.');
    return step;
  }

  /** Not fenced: what came of an action is a fact, and replaces the `unknown` that a stop leaves. */
  async #settle(step: RunStep): Promise<void> {
    await this.#options.records.update(this.#options.run.id, ({ steps }) => {
      const status = steps.find(({ id }) => id === step.id)?.status;
      if (status === 'done' || status === 'failed') return undefined;
      return { steps: withStep(steps, { ...step, finishedAt: new Date().toISOString() }) };
    });
  }

  /** Sending again is safe, since the browser process answers a repeated id with the first result. */
  async #send(request: ActionRequest): Promise<ActionResult> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#options.pod.act(request);
      } catch (error) {
        if (!isUnreachable(error) || attempt === sendAttempts || this.signal.aborted) throw error;
        await delay(resendMilliseconds);
      }
    }
  }
}
