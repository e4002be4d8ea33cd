import {
  type ChooseFilesRequest,
  FileRef,
  type HeldDownload,
  isSessionOver,
  type PodEventBody,
  ProblemError,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { logAddress } from '../sessions/session-records.ts';
import { sessionOverProblem } from '../sessions/sessions.ts';
import type { UserFiles } from './user-files.ts';

type SessionAddress = Pick<StoredSession, 'id' | 'name' | 'ownerId'>;

interface SessionFilesOptions {
  files: UserFiles;
  events: EventLog;
  secrets: Pick<SavedSecrets, 'known'>;
  pod: (session: StoredSession) => Promise<PodClient>;
}

/** Trying again would not help. */
export function isRefusedFile(error: unknown): error is ProblemError {
  return (
    error instanceof ProblemError && ['too_large', 'no_room_for_file', 'storage_full', 'forbidden'].includes(error.code)
  );
}

function ignoreNotFound(error: unknown): undefined {
  if (error instanceof ProblemError && error.code === 'not_found') return undefined;
  throw error;
}

/** Moves files between the store and a session's browser. */
export class SessionFiles {
  readonly #options: SessionFilesOptions;
  readonly #arriving = new Map<string, Promise<FileRef | undefined>>();

  constructor(options: SessionFilesOptions) {
    this.#options = options;
  }

  /** From now on, the session's agent and routines may upload these. */
  async attach(session: StoredSession, fileIds: string[]): Promise<void> {
    if (fileIds.length === 0) return;
    const files = await this.#allOwned(session.ownerId, fileIds);
    if (isSessionOver(session)) throw sessionOverProblem(session);
    await this.#options.events.append(logAddress(session), { type: 'files.attached', files });
  }

  async choose(session: StoredSession, request: ChooseFilesRequest): Promise<void> {
    const pod = await this.#options.pod(session);
    await this.#allOwned(session.ownerId, request.fileIds);
    await this.deliver(session.ownerId, request.fileIds, pod);
    await pod.chooseFiles(request);
  }

  /** One that is not the owner's is left out, and the browser process then refuses what needs it. */
  async deliver(ownerId: string, fileIds: string[], pod: PodClient): Promise<void> {
    for (const id of new Set(fileIds)) {
      const found = await this.#options.files.read(ownerId, id).catch(ignoreNotFound);
      if (found) await pod.putFile(found.file, found.bytes);
    }
  }

  /** Stores and announces a download once, however many ask. Gives nothing if it has been deleted since. */
  keep(session: SessionAddress, download: HeldDownload, pod: PodClient): Promise<FileRef | undefined> {
    const key = `${session.id} ${download.file.id}`;
    const kept =
      this.#arriving.get(key) ?? this.#fetch(session, download, pod).finally(() => this.#arriving.delete(key));
    this.#arriving.set(key, kept);
    return kept;
  }

  /** For whoever follows the browser's events. */
  async copy(session: StoredSession, event: PodEventBody, pod: PodClient): Promise<void> {
    const announceFailure = (name: string, message: string): Promise<void> =>
      this.#options.events.append(logAddress(session), { type: 'download.failed', name, message });
    if (event.type === 'download-failed') await announceFailure(event.name, event.message);
    if (event.type !== 'download') return;
    try {
      await this.keep(session, event, pod);
    } catch (error) {
      if (!isRefusedFile(error)) throw error;
      await announceFailure(event.file.name, error.message);
      await pod.deleteDownload(event.file.id).catch(ignoreNotFound);
    }
  }

  /** The last chance for what was downloaded a moment before its session ends. */
  async keepRemaining(session: StoredSession): Promise<void> {
    const pod = await this.#options.pod(session);
    const held = (await pod.downloads().catch(ignoreNotFound)) ?? [];
    if (held.length === 0) return;
    for (const download of (await this.#options.secrets.known(session.ownerId)).conceal(held)) {
      await this.copy(session, { type: 'download', ...download }, pod);
    }
  }

  async #allOwned(ownerId: string, ids: string[]): Promise<FileRef[]> {
    return FileRef.array().parse(await Promise.all(ids.map((id) => this.#options.files.owned(ownerId, id))));
  }

  async #fetch(session: SessionAddress, { file, runId }: HeldDownload, pod: PodClient): Promise<FileRef | undefined> {
    const { files, events } = this.#options;
    const { ownerId } = session;
    if (!(await files.find(ownerId, file.id))) {
      await files.checkRoom(ownerId, file.name, file.bytes, file.id);
      const bytes = await pod.download(file.id).catch(ignoreNotFound);
      const record = { ...file, ownerId, source: 'download', sessionId: session.name, runId } as const;
      const written = bytes && (await files.write(record, bytes));
      if (written) {
        const address = { sessionKey: session.id, ownerId };
        await events.append(address, { type: 'download.finished', file: FileRef.parse(written), runId });
      }
    }
    const kept = await files.find(ownerId, file.id);
    // Left there, it only takes room until the session ends.
    if (kept) await pod.deleteDownload(file.id).catch(() => undefined);
    return kept && FileRef.parse(kept);
  }
}
