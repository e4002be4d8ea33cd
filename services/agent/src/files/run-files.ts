import { type ActionResult, FileRef, type PodAction, type StoredRun } from '@watch-and-learn/contracts';
import { z } from 'zod';
import type { PodClient } from '../browsers/pod-client.ts';
import { quote } from '../routines/step-summary.ts';
import type { EventLog } from '../sessions/event-log.ts';
import { isRefusedFile, type SessionFiles } from './session-files.ts';
import type { UserFiles } from './user-files.ts';

const uploadTool = 'browser_upload_file';
const mostEvents = 100;

export interface SessionFile extends FileRef {
  how: 'attached' | 'downloaded';
  /** It came with one of this run's messages, or was downloaded during this run and is not among its outputs yet. */
  isNew: boolean;
}

/** Where the files that a run's arguments name are sought. */
export interface FileSource {
  /** Oldest first. */
  inSession(): Promise<SessionFile[]>;
  /** The runner's, by id. */
  find(id: string): Promise<FileRef | undefined>;
  /** Among all of the runner's files. Throws `invalid_arguments`. */
  resolve(idOrName: string): Promise<FileRef>;
}

export interface RunFilesParts {
  files: UserFiles;
  sessionFiles: SessionFiles;
  events: EventLog;
}

/** For a run that has no session yet. */
export function filesOfUser(files: Pick<UserFiles, 'find' | 'resolve'>, ownerId: string): FileSource {
  return {
    inSession: () => Promise.resolve([]),
    find: (id) => files.find(ownerId, id),
    resolve: (idOrName) => files.resolve(ownerId, idOrName),
  };
}

/** The ids of the files that an action hands to a page. */
export function filesUploadedBy(action: PodAction): string[] {
  if (action.kind === 'step') {
    return action.step.action.type === 'upload' ? action.step.action.files.map(({ id }) => id) : [];
  }
  return action.name === uploadTool ? z.array(z.coerce.string()).catch([]).parse(action.arguments.fileIds) : [];
}

/** The files of one run. */
export class RunFiles implements FileSource {
  readonly #parts: RunFilesParts;
  readonly #run: StoredRun;
  readonly #pod: PodClient;

  constructor(parts: RunFilesParts, run: StoredRun, pod: PodClient) {
    this.#parts = parts;
    this.#run = run;
    this.#pod = pod;
  }

  async inSession(): Promise<SessionFile[]> {
    const { events, files } = this.#parts;
    const { id, ownerId, sessionKey, startSeq, outputs } = this.#run;
    const news = await events.latest(sessionKey, ['files.attached', 'download.finished'], mostEvents);
    if (news.length === 0) return [];
    const messages = await events.latest(sessionKey, ['message'], mostEvents);
    const lastAsked = messages.findLast(
      (event) => event.type === 'message' && event.role === 'user' && event.seq <= startSeq,
    );
    const returned = Object.values(outputs)
      .flat()
      .map((value) => FileRef.safeParse(value).data?.id);
    const all = news.flatMap((event): SessionFile[] => {
      if (event.type === 'download.finished') {
        const isOwn = event.runId ? event.runId === id : event.seq > startSeq;
        return [{ ...event.file, how: 'downloaded', isNew: isOwn && !returned.includes(event.file.id) }];
      }
      const isNew = event.seq > (lastAsked?.seq ?? 0);
      return event.type === 'files.attached' ? event.files.map((file) => ({ ...file, how: 'attached', isNew })) : [];
    });
    const distinct = [...new Map(all.map((file) => [file.id, file])).values()];
    const stored = await Promise.all(distinct.map((file) => files.find(ownerId, file.id)));
    return distinct.filter((_, index) => stored[index]);
  }

  find(id: string): Promise<FileRef | undefined> {
    return this.#parts.files.find(this.#run.ownerId, id);
  }

  resolve(idOrName: string): Promise<FileRef> {
    return this.#parts.files.resolve(this.#run.ownerId, idOrName);
  }

  deliver(action: PodAction): Promise<void> {
    return this.#parts.sessionFiles.deliver(this.#run.ownerId, filesUploadedBy(action), this.#pod);
  }

  /** The result with its downloads as they are stored. An action whose download cannot be kept has failed. */
  async collect(result: ActionResult): Promise<ActionResult> {
    if (!result.downloads?.length) return result;
    const { id: runId, sessionKey: id, sessionId: name, ownerId } = this.#run;
    const downloads: FileRef[] = [];
    const failing = (message: string): ActionResult => ({
      ...result,
      downloads,
      acted: true,
      failure: result.failure ?? { code: 'download_not_kept', message },
    });
    for (const file of result.downloads) {
      try {
        const kept = await this.#parts.sessionFiles.keep({ id, name, ownerId }, { file, runId }, this.#pod);
        if (!kept) return failing(`${quote(file.name)} was downloaded, but could not be kept.`);
        downloads.push(kept);
      } catch (error) {
        if (isRefusedFile(error)) return failing(error.message);
        throw error;
      }
    }
    return { ...result, downloads };
  }
}
