import {
  type Demonstration,
  type Lesson,
  type MarkedOutput,
  type MarkOutputRequest,
  type OutputPreview,
  type PreviewOutputRequest,
  type PreviewRecordingRequest,
  ProblemError,
  type ReadRecordingRequest,
  type Recording,
  type Routine,
  type SaveRecordingRequest,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import type { Concealer } from '../secrets/concealer.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { logAddress, recordedFrameId } from '../sessions/session-records.ts';
import { learnRoutine } from './learning/index.ts';
import type { Library } from './library.ts';
import { showStep } from './step-summary.ts';
import { secretsToSave, withSavedNames } from './taught-secrets.ts';

export interface TeachingOptions {
  pod: (session: StoredSession) => Promise<PodClient>;
  events: EventLog;
  library: Library;
  bus: Bus;
  secrets: SavedSecrets;
  concealer: Concealer;
  maxSteps: number;
}

/** Turns a session's recording into a routine. The recording itself lives in the browser process. */
export class Teaching {
  readonly #options: TeachingOptions;

  constructor(options: TeachingOptions) {
    this.#options = options;
  }

  async start(session: StoredSession): Promise<Recording> {
    const { pod, events } = this.#options;
    const recording = await (await pod(session)).startRecording({ maxSteps: this.#options.maxSteps });
    await events.append(logAddress(session), {
      type: 'recording.started',
      recordingId: recording.id,
      startUrl: recording.startUrl,
    });
    return { ...recording, steps: [] };
  }

  async read(session: StoredSession): Promise<Recording> {
    const { id, startUrl, startedAt, steps } = await this.#demonstration(session, { description: '', final: false });
    return {
      id,
      startUrl,
      startedAt,
      steps: steps.map(({ step }) => showStep(step, recordedFrameId(session, step.id))),
    };
  }

  async preview(session: StoredSession, { description, required }: PreviewRecordingRequest): Promise<Lesson> {
    return learnRoutine(await this.#demonstration(session, { description, final: false }), required);
  }

  async previewOutput(session: StoredSession, request: PreviewOutputRequest): Promise<OutputPreview> {
    const [pod, known] = await Promise.all([this.#options.pod(session), this.#options.secrets.known(session.ownerId)]);
    return known.readFrom(pod, () => pod.previewOutput(request));
  }

  async markOutput(session: StoredSession, request: MarkOutputRequest): Promise<MarkedOutput> {
    // This has the browser process learn of any saved secret there, which it then leaves unread.
    await this.previewOutput(session, { point: request.point });
    return (await this.#options.pod(session)).markOutput(request);
  }

  async unmarkOutput(session: StoredSession, name: string): Promise<void> {
    await (await this.#options.pod(session)).unmarkOutput(name);
  }

  save(session: StoredSession, request: SaveRecordingRequest): Promise<Routine> {
    const { description, required, saveSecrets = [] } = request;
    const { library, secrets, pod, concealer } = this.#options;
    return this.keep(session, description, async (demonstration, frames) => {
      if (demonstration.steps.length === 0) {
        throw new ProblemError(
          'empty_recording',
          'Nothing has been recorded yet. Do the task in the browser, then save.',
        );
      }
      const lesson = withSavedNames(learnRoutine(demonstration, required), saveSecrets);
      for (const secret of await secretsToSave(await pod(session), demonstration, lesson, saveSecrets)) {
        await secrets.createOrReplace(session.ownerId, secret);
      }
      return library.add(
        session.ownerId,
        lesson,
        await concealer.concealed(session.ownerId, request.tags ?? []),
        frames,
      );
    });
  }

  /** The recording lasts until `store` has put it into a routine, so a refusal loses nothing. */
  async keep(
    session: StoredSession,
    description: string,
    store: (demonstration: Demonstration, frames: Map<string, string | undefined>) => Promise<Routine>,
  ): Promise<Routine> {
    const { events, bus } = this.#options;
    const pod = await this.#options.pod(session);
    let routine: Routine | undefined;
    await withLease(bus, `save:${session.id}`, async () => {
      const demonstration = await this.#demonstration(session, { description, final: true });
      const frames = new Map(demonstration.steps.map(({ step, frame }) => [step.id, frame]));
      routine = await store(demonstration, frames.set(demonstration.id, demonstration.startFrame));
      await pod.endRecording();
      await events.append(logAddress(session), {
        type: 'recording.ended',
        recordingId: demonstration.id,
        routine: { id: routine.id, description: routine.description },
      });
    });
    if (!routine) throw new ProblemError('request_in_progress', 'This recording is being saved already.');
    return routine;
  }

  /** A recording lives in its browser, and ends with it. Its steps stay in the session's history. */
  async endWithSession(session: StoredSession): Promise<void> {
    const { events } = this.#options;
    const [last] = await events.latest(session.id, ['recording.started', 'recording.ended'], 1);
    if (last?.type !== 'recording.started') return;
    const { recordingId } = last;
    await events.append(logAddress(session), { type: 'recording.ended', recordingId, interrupted: true });
  }

  async discard(session: StoredSession): Promise<void> {
    const pod = await this.#options.pod(session);
    const { recording } = await pod.state();
    if (!recording) throw new ProblemError('not_recording', 'This session is not recording.');
    await pod.endRecording();
    await this.#options.events.append(logAddress(session), { type: 'recording.ended', recordingId: recording.id });
  }

  async #demonstration(session: StoredSession, request: ReadRecordingRequest): Promise<Demonstration> {
    const [pod, known] = await Promise.all([this.#options.pod(session), this.#options.secrets.known(session.ownerId)]);
    return known.readFrom(pod, () => pod.readRecording(request));
  }
}
