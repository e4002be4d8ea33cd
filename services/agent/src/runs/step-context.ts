import { randomUUID } from 'node:crypto';
import {
  type ActionResult,
  type Intent,
  type Observation,
  type PageElement,
  type PodAction,
  type PodState,
  ProblemError,
  type Run,
  type RunStep,
  type SavedSecret,
  type StoredRun,
  type Survey,
  type SurveyRequest,
  type Tool,
  type Usage,
} from '@watch-and-learn/contracts';
import { latestWithin } from '../agent/clip.ts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { RunFiles } from '../files/run-files.ts';
import { waitsOf } from '../routines/editing/step-details.ts';
import type { RepairParts } from '../routines/repair/by-model.ts';
import { mayChangeSite } from '../routines/replay/changes.ts';
import type { KnownSecrets } from '../secrets/known-secrets.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { historyEventTypes, historyUpTo } from '../sessions/history.ts';
import type { Frames } from '../store/store.ts';
import type { ModelUsage } from '../usage/usage.ts';
import type { HistoryEntry, RunContext, StepMarks } from './context.ts';
import { type RunRecords, withStep } from './run-records.ts';
import { sendAction } from './send-action.ts';

export const eventsRemembered = 600;
const historyCharacters = 200_000;

/** What the steps of one run share, for as long as one replica drives it. */
export interface RunMemory {
  history?: HistoryEntry[];
  knownSecrets?: KnownSecrets;
}

export interface StepContextOptions {
  secrets: SavedSecrets;
  memory: RunMemory;
  run: StoredRun;
  pod: PodClient;
  signal: AbortSignal;
  records: RunRecords;
  events: EventLog;
  frames: Frames;
  files: RunFiles;
  usage: ModelUsage;
  repairParts: RepairParts;
}

function listed(ids: string[] | undefined, id: string, isIn: boolean): string[] | undefined {
  const others = ids?.filter((each) => each !== id);
  return isIn ? [...(others ?? []), id] : others;
}

export class StepContext implements RunContext {
  readonly ownerId: string;
  readonly signal: AbortSignal;
  readonly repairParts: RepairParts;
  readonly files: RunFiles;
  readonly #options: StepContextOptions;
  #knownSecrets: Promise<KnownSecrets> | undefined;

  constructor(options: StepContextOptions) {
    this.ownerId = options.run.ownerId;
    this.signal = options.signal;
    this.repairParts = options.repairParts;
    this.files = options.files;
    this.#options = options;
  }

  state(): Promise<PodState> {
    return this.#read((pod) => pod.state(this.signal));
  }

  observe(): Promise<Observation> {
    return this.#read((pod) => pod.observe(this.signal));
  }

  elements(): Promise<PageElement[]> {
    return this.#read((pod) => pod.elements(this.signal));
  }

  tools(): Promise<Tool[]> {
    return this.#options.pod.tools(this.signal);
  }

  intents(action: PodAction): Promise<Intent[]> {
    return this.#read((pod) => pod.intents(action, this.signal));
  }

  survey(request: SurveyRequest): Promise<Survey> {
    return this.#read((pod) => pod.survey(request, this.signal));
  }

  savedSecrets(): Promise<SavedSecret[]> {
    return this.#options.secrets.list(this.ownerId);
  }

  async handOver({ id }: SavedSecret, limits: { secretFieldsOnly: boolean }): Promise<string> {
    const name = randomUUID();
    const secret = await this.#options.secrets.forTyping(this.ownerId, id);
    if (secret) await this.#options.pod.keepSecrets([{ ...secret, ...limits, name }]);
    return name;
  }

  async conceal<Value>(value: Value): Promise<Value> {
    return (await this.#known()).conceal(value);
  }

  async act(key: string, summary: string, action: PodAction, marks?: StepMarks): Promise<ActionResult> {
    this.signal.throwIfAborted();
    const { run } = this.#options;
    const known = await this.#known();
    await this.files.deliver(action);
    const [task] = run.tasks;
    const changesSite = task?.kind === 'routine' && mayChangeSite(task);
    const step = await this.#show(
      key,
      { summary: known.redact(summary), status: 'running', tool: action.kind === 'tool' ? action.name : undefined },
      changesSite,
    );

    let result: ActionResult;
    try {
      const request = { id: step.id, runId: run.id, epoch: run.epoch, action };
      result = known.conceal(await sendAction(this.#options.pod, request, this.signal));
      result = await this.files.collect(result);
    } catch (error) {
      const refused = error instanceof ProblemError && ['person_has_controls', 'stale_epoch'].includes(error.code);
      await this.#settle({ ...step, status: refused ? 'skipped' : 'unknown' }, changesSite && !refused);
      throw error;
    }

    const { failure, page } = result;
    const [frameId, afterId] = await Promise.all([
      this.#keepFrame(step.id, result.frame),
      this.#keepFrame(`${step.id}.after`, result.frameAfter),
    ]);
    const taught = failure && action.kind === 'step' ? action.step : undefined;
    const cancelled = result.acted ? 'unknown' : 'skipped';
    await this.#settle(
      {
        ...step,
        status: failure ? (failure.code === 'cancelled' ? cancelled : 'failed') : 'done',
        action: result.action,
        error: failure,
        ...(!failure && marks),
        frameId,
        expected: taught && { stepId: taught.id, waitsFor: waitsOf(taught).map(known.redact) },
        after: failure || afterId ? { ...page, frameId: afterId } : undefined,
      },
      changesSite && result.acted && !result.refused,
    );
    return result;
  }

  async skip(key: string, summary: string, marks?: StepMarks): Promise<void> {
    await this.#show(key, { ...marks, summary, status: 'skipped', finishedAt: new Date().toISOString() });
  }

  async history(): Promise<HistoryEntry[]> {
    const { run, events, pod, memory } = this.#options;
    memory.history ??= latestWithin(
      historyUpTo(await events.latest(run.sessionKey, historyEventTypes, eventsRemembered), run.startSeq),
      historyCharacters,
    );
    const entries = await this.conceal(memory.history);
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

  /** Not fenced either: the version has been made. */
  async noteNewVersion(newVersion: Run['newVersion']): Promise<void> {
    await this.#options.records.update(this.#options.run.id, () => ({ newVersion }));
  }

  #known(): Promise<KnownSecrets> {
    const { secrets, memory } = this.#options;
    this.#knownSecrets ??= secrets
      .known(this.ownerId, memory.knownSecrets)
      .then((known) => (memory.knownSecrets = known));
    return this.#knownSecrets;
  }

  async #read<Value>(read: (pod: PodClient) => Promise<Value>): Promise<Value> {
    const { pod } = this.#options;
    return (await this.#known()).readFrom(pod, () => read(pod));
  }

  async #keepFrame(id: string, frame: string | undefined): Promise<string | undefined> {
    if (!frame) return undefined;
    const { run, frames } = this.#options;
    await frames.put({ id, ownerId: run.ownerId, parentId: run.id, jpeg: Buffer.from(frame, 'base64') });
    return id;
  }

  async #show(key: string, fields: Omit<RunStep, 'id' | 'startedAt'>, changesSite = false): Promise<RunStep> {
    const { run, records } = this.#options;
    const step = { id: `${run.id}.${key}`, startedAt: new Date().toISOString(), ...fields };
    const saved = await records.updateAtEpoch(run, ({ steps, changingSteps }) => {
      // A step that is taken again after a crash was repaired once.
      const repairedBy = step.repairedBy ?? steps.find(({ id }) => id === step.id)?.repairedBy;
      return {
        steps: withStep(steps, { ...step, repairedBy }),
        changingSteps: listed(changingSteps, step.id, changesSite),
      };
    });
    if (!saved) throw new ProblemError('stale_epoch', 'The run is no longer held here.');
    return step;
  }

  /** Not fenced: what came of an action is a fact, and replaces the `unknown` that a stop leaves. */
  async #settle(step: RunStep, changesSite: boolean): Promise<void> {
    await this.#options.records.update(this.#options.run.id, ({ steps, changingSteps }) => {
      const status = steps.find(({ id }) => id === step.id)?.status;
      if (status === 'done' || status === 'failed') return undefined;
      return {
        steps: withStep(steps, { ...step, finishedAt: new Date().toISOString() }),
        changingSteps: listed(changingSteps, step.id, changesSite),
      };
    });
  }
}
