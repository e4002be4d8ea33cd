import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSessionOver, PodEvent, type StoredSession } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import type { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import { topics } from '../bus/topics.ts';
import type { SessionFiles } from '../files/session-files.ts';
import { showStep } from '../routines/step-summary.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { Store } from '../store/store.ts';
import type { EventLog } from './event-log.ts';
import { logAddress, recordedFrameId, type SessionRecords } from './session-records.ts';

const reconnectMilliseconds = 500;

export interface PodFollowerOptions {
  store: Store;
  bus: Bus;
  events: EventLog;
  records: SessionRecords;
  pod: (session: StoredSession) => Promise<PodClient>;
  secrets: SavedSecrets;
  sessionFiles: Pick<SessionFiles, 'copy'>;
  log: Logger;
}

/** Copies what a browser process reports into its session's record and event log. One replica at a time does. */
export class PodFollower {
  readonly #options: PodFollowerOptions;

  constructor(options: PodFollowerOptions) {
    this.#options = options;
  }

  async follow(key: string, stopping: AbortSignal): Promise<void> {
    const { bus, records, log } = this.#options;
    await withLease(bus, `follow:${key}`, async (lost) => {
      // A pod that vanishes with its node says no goodbye.
      const over = new AbortController();
      const signal = AbortSignal.any([lost, stopping, over.signal]);
      const stop = (): void => over.abort();
      records.whenOver(key, signal).then(stop, stop);
      while (!signal.aborted) {
        await this.#copyEvents(key, signal).catch((err: unknown) => log.debug({ err }, 'Lost the browser events.'));
        if (!signal.aborted) await sleep(reconnectMilliseconds);
      }
    });
  }

  async #copyEvents(key: string, signal: AbortSignal): Promise<void> {
    const session = await this.#options.records.get(key);
    const pod = await this.#options.pod(session);
    const socket = await pod.socket(`/events?after=${session.podSeq}`);
    // Ending a socket that is still connecting is reported as an error, after the loop has stopped listening.
    socket.on('error', () => undefined);
    try {
      for await (const [data] of on(socket, 'message', { signal, close: ['close'] })) {
        const event = PodEvent.safeParse(JSON.parse(String(data)));
        if (!event.success) {
          this.#options.log.warn({ err: event.error }, 'Skipped a browser event that this release cannot read.');
          continue;
        }
        const known = await this.#options.secrets.known(session.ownerId);
        await known.pointOut(pod, event.data);
        await this.#copy(session, known.conceal(event.data), pod);
      }
    } finally {
      socket.terminate();
    }
  }

  async #copy(session: StoredSession, event: PodEvent, pod: PodClient): Promise<void> {
    const { events, records, bus, sessionFiles } = this.#options;
    // For a moment after Redis has lost the lease, two replicas follow.
    const isCopied = ({ podSeq }: StoredSession): boolean => podSeq >= event.seq;
    if (isCopied(await records.get(session.id))) return;
    if (event.type === 'step') await this.#copyStep(session, event);
    await sessionFiles.copy(session, event, pod);
    if (event.type === 'step-withdrawn') {
      await events.append(logAddress(session), { type: 'step.withdrawn', stepId: event.stepId });
    }
    await records.update(session.id, (current) =>
      isSessionOver(current) || isCopied(current)
        ? undefined
        : {
            podSeq: event.seq,
            ...(event.type === 'control' && { controller: event.controller }),
            ...(event.type === 'page' && { page: event.page }),
            ...(event.type === 'file-chooser' && { fileChooser: event.chooser }),
          },
    );
    if (event.type === 'control' && event.controller === 'person') bus.notify(topics.interruption(session.id));
  }

  async #copyStep(
    session: StoredSession,
    { step, by, recordingId, frame }: PodEvent & { type: 'step' },
  ): Promise<void> {
    const { store, events } = this.#options;
    if (!recordingId) {
      await events.append(logAddress(session), { type: 'person.step', step: showStep(step) });
      return;
    }
    const id = recordedFrameId(session, step.id);
    if (frame)
      await store.frames.put({
        id,
        ownerId: session.ownerId,
        parentId: session.id,
        jpeg: Buffer.from(frame, 'base64'),
      });
    // A step that is sent again need not bring its frame again.
    const frameId = frame || (await store.frames.read(session.ownerId, id)) ? id : undefined;
    await events.append(logAddress(session), {
      type: 'recording.step',
      recordingId,
      by,
      step: showStep(step, frameId),
    });
  }
}
