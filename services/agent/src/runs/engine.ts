import {
  type AgentTask,
  ProblemError,
  type StoredRun,
  type StoredSession,
  type Task,
} from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import type { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import { topics } from '../bus/topics.ts';
import { advanceCommands } from '../commands/index.ts';
import type { RunFiles } from '../files/run-files.ts';
import type { RunTrails } from '../routines/from-run/run-trails.ts';
import type { RepairParts } from '../routines/repair/by-model.ts';
import { advanceRoutine } from '../routines/replay/index.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { handStepsAfter, historyEventTypes } from '../sessions/history.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import type { Frames } from '../store/store.ts';
import type { ModelUsage } from '../usage/usage.ts';
import type { Progress, RunContext } from './context.ts';
import { isRunActive, type RunChange, type RunRecords } from './run-records.ts';
import { steer } from './steering.ts';
import { eventsRemembered, type RunMemory, StepContext } from './step-context.ts';
import { afterProgress, failed, onHold, personHasControls, succeeded, waiting, withTasks } from './transitions.ts';

export interface EngineOptions {
  bus: Bus;
  records: RunRecords;
  sessionRecords: SessionRecords;
  events: EventLog;
  frames: Frames;
  usage: ModelUsage;
  secrets: SavedSecrets;
  trails: Pick<RunTrails, 'begin' | 'atSuccess'>;
  pod: (session: StoredSession) => Promise<PodClient>;
  filesOfRun: (run: StoredRun, pod: PodClient) => RunFiles;
  whenLossIsNoticed: (sessionKey: string) => Promise<StoredSession>;
  advanceAgent: (task: AgentTask, context: RunContext) => Promise<Progress<AgentTask>>;
  hasModel: boolean;
  repairParts: RepairParts;
  onFinished: (run: StoredRun) => Promise<void>;
  log: Logger;
}

/** Takes a run forward one saved step at a time, for as long as it holds the run's lease. */
export class Engine {
  readonly #options: EngineOptions;

  constructor(options: EngineOptions) {
    this.#options = options;
  }

  async execute(id: string, stopping: AbortSignal): Promise<void> {
    const { bus, records } = this.#options;
    const drive = (lost: AbortSignal): Promise<void> => this.#drive(id, AbortSignal.any([lost, stopping]));
    // A resume that came while the lease was still held found it taken, so look again after letting go.
    while ((await withLease(bus, `run:${id}`, drive)) && !stopping.aborted) {
      if ((await records.get(id))?.status !== 'queued') return;
    }
  }

  async #drive(id: string, leaving: AbortSignal): Promise<void> {
    const { records, sessionRecords, bus } = this.#options;
    const claimed = await records.update(id, (run) => (isRunActive(run) ? { epoch: run.epoch + 1 } : undefined));
    if (!claimed) return;

    let interruption = new AbortController();
    const unsubscribe = bus.subscribe(topics.interruption(claimed.sessionKey), () => interruption.abort());
    try {
      const session = await sessionRecords.whenStarted(claimed.sessionKey, leaving);
      if (leaving.aborted) return;
      const pod = await this.#options.pod(session);
      const memory: RunMemory = {};
      let run = await this.#save(claimed, () => ({ status: 'running' }));
      while (run?.status === 'running' && !leaving.aborted) {
        if (interruption.signal.aborted) {
          interruption = new AbortController();
          run = await this.#lookUp(run, pod);
          continue;
        }
        const signal = AbortSignal.any([leaving, interruption.signal]);
        try {
          run = await this.#step(run, pod, memory, signal);
        } catch (error) {
          if (error instanceof ProblemError && error.code === 'person_has_controls') interruption.abort();
          else if (!signal.aborted) throw error;
        }
      }
    } catch (error) {
      if (!leaving.aborted) await this.#fail(claimed, error);
    } finally {
      unsubscribe();
    }
  }

  async #step(run: StoredRun, pod: PodClient, memory: RunMemory, signal: AbortSignal): Promise<StoredRun | undefined> {
    const { records, events, frames, usage, secrets, hasModel, repairParts } = this.#options;
    const [task] = run.tasks;
    if (run.inbox.length > 0) return this.#readInbox(run);
    if (!task) {
      const kept = await this.#options.trails.atSuccess(run, pod);
      return this.#save(run, (current) => (current.inbox.length > 0 ? {} : { ...succeeded(current), ...kept }));
    }
    await this.#options.trails.begin(run, pod);

    const files = this.#options.filesOfRun(run, pod);
    const context = new StepContext({
      files,
      run,
      pod,
      signal,
      records,
      events,
      frames,
      usage,
      secrets,
      memory,
      repairParts,
    });
    const progress = await this.#advance(task, context);
    return this.#save(run, (current) => afterProgress(current, progress, hasModel));
  }

  async #advance(task: Task, context: RunContext): Promise<Progress<Task>> {
    switch (task.kind) {
      case 'routine':
        return advanceRoutine(task, context);
      case 'command':
        return advanceCommands(task, context);
      case 'agent':
        return this.#options.advanceAgent(task, context);
      case 'choice':
        return { status: 'waiting', task, waitingFor: { reason: 'help', message: task.question } };
      case 'hold':
        return { status: 'waiting', task, waitingFor: onHold };
    }
  }

  async #readInbox(run: StoredRun): Promise<StoredRun | undefined> {
    const { events, hasModel } = this.#options;
    const recent = await events.latest(run.sessionKey, historyEventTypes, eventsRemembered);
    return this.#save(run, (current) => {
      const [item = {}, ...inbox] = current.inbox;
      const handSteps = handStepsAfter(recent, current.handSeq);
      // A takeover that ended before the run had paused still changed the page under it.
      const waitedFor = item.waitedFor ?? (handSteps.length > 0 ? personHasControls : undefined);
      const { tasks, waitingFor } = steer(current, { ...item, waitedFor }, { handSteps, hasModel });
      const handSeq = recent.at(-1)?.seq ?? current.handSeq;
      return { ...withTasks(tasks), inbox, handSeq, ...(waitingFor && waiting(waitingFor)) };
    });
  }

  /** After an interruption: a run that was stopped is fenced, and one whose controls were taken pauses. */
  async #lookUp(run: StoredRun, pod: PodClient): Promise<StoredRun | undefined> {
    const current = await this.#save(run, () => ({}));
    if (!current || current.tasks.length === 0 || (await pod.state()).controller !== 'person') return current;
    // A longer inbox means that the controls have been taken back since.
    return this.#save(run, ({ inbox }) => (inbox.length > current.inbox.length ? {} : waiting(personHasControls)));
  }

  async #fail(run: StoredRun, error: unknown): Promise<void> {
    const { whenLossIsNoticed, log } = this.#options;
    const code = error instanceof ProblemError ? error.code : 'internal';
    if (code === 'stale_epoch') return;
    if (code === 'unavailable' || code === 'storage_full') {
      log.warn({ err: error, runId: run.id, sessionId: run.sessionId }, 'A run will go on from its last saved step.');
      return;
    }
    if (code === 'browser_unreachable' || code === 'session_over') {
      const session = await whenLossIsNoticed(run.sessionKey);
      const message = session.detail ?? "The session's browser stopped answering.";
      await this.#save(run, (current) => failed(current, { code: 'browser_lost', message }));
      return;
    }
    if (code === 'page_unresponsive' || code === 'page_crashed') {
      await this.#save(run, (current) => failed(current, { code, message: (error as Error).message }));
      return;
    }
    log.error({ err: error, runId: run.id, sessionId: run.sessionId }, 'A run failed unexpectedly.');
    const message = `Something went wrong inside Watch and Learn: ${error instanceof Error ? error.message : String(error)}`;
    await this.#save(run, (current) => failed(current, { code: 'internal', message }));
  }

  async #save(run: StoredRun, change: RunChange): Promise<StoredRun | undefined> {
    const saved = await this.#options.records.updateAtEpoch(run, change);
    if (saved?.finishedAt) await this.#options.onFinished(saved);
    return saved;
  }
}
