import {
  type Lesson,
  type PreviewRecordingRequest,
  ProblemError,
  type Recording,
  type Routine,
  type SaveRecordingRequest,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { recordedFrameId, showStep } from '../sessions/pod-follower.ts';
import { logAddress } from '../sessions/session-records.ts';
import { learnRoutine } from './learning/index.ts';
import type { Library } from './library.ts';

export interface TeachingOptions {
  pod: (session: StoredSession) => Promise<PodClient>;
  events: EventLog;
  library: Library;
  bus: Bus;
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
    const pod = await this.#options.pod(session);
    const { id, startUrl, startedAt, steps } = await pod.readRecording({ description: '', final: false });
    return {
      id,
      startUrl,
      startedAt,
      steps: steps.map(({ step }) => showStep(step, recordedFrameId(session, step.id))),
    };
  }

  async preview(session: StoredSession, { description, required }: PreviewRecordingRequest): Promise<Lesson> {
    const pod = await this.#options.pod(session);
    return learnRoutine(await pod.readRecording({ description, final: false }), required);
  }

  /** The recording is kept until the routine is stored, so a refused save loses nothing. */
  async save(session: StoredSession, { description, tags = [], required }: SaveRecordingRequest): Promise<Routine> {
    const { library, events, bus } = this.#options;
    const pod = await this.#options.pod(session);
    let routine: Routine | undefined;
    await withLease(bus, `save:${session.id}`, async () => {
      const demonstration = await pod.readRecording({ description, final: true });
      if (demonstration.steps.length === 0) {
        throw new ProblemError(
          'empty_recording',
          'Nothing has been recorded yet. Do the task in the browser, then save.',
        );
      }
      const frames = new Map(demonstration.steps.map(({ step, frame }) => [step.id, frame]));
      frames.set(demonstration.id, demonstration.startFrame);
      routine = await library.add(session.ownerId, learnRoutine(demonstration, required), tags, frames);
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
}
