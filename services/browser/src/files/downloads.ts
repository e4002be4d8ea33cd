import { EventEmitter } from 'node:events';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type FileRef, type HeldDownload, limits, type PodEventBody } from '@watch-and-learn/contracts';
import type { CDPSession } from 'playwright-core';
import { v7 as uuid } from 'uuid';
import { headBytes, mediaTypeOf, nameFor, safeName } from './kinds.ts';
import type { Room } from './uploads.ts';

const stallSeconds = 60;
/** Past this many with nobody doing anything, a page is flooding its user's files. */
const mostUnasked = 100;

/** Under way until it has a `file` or a `failure`. */
export interface Download {
  name: string;
  beganAt: number;
  /** Of the run that was driving. */
  runId: string | undefined;
  file?: FileRef;
  /** A sentence. */
  failure?: string;
}

interface Transfer {
  download: Download;
  bytes: number;
  stall: NodeJS.Timeout;
  /** Resolves once its name is fit to be told, and its blank tab is gone. */
  prepared: Promise<unknown>;
}

export interface DownloadsOptions extends Room {
  session: CDPSession;
  emit: (event: PodEventBody) => void;
  redact: (text: string) => Promise<string>;
  /** The latest key, click or action, and its run if it had one. */
  lastInput: () => { at: number; runId?: string };
  closeIfBlank: (frameId: string) => Promise<void>;
}

/** What pages download, kept until the agent service has fetched it. */
export class Downloads {
  readonly events = new EventEmitter<{ began: [download: Download] }>().setMaxListeners(0);
  readonly #options: DownloadsOptions;
  /** By Chromium's id, which also names the file. */
  readonly #transfers = new Map<string, Transfer>();
  readonly #complete = new Map<string, HeldDownload & { path: string }>();
  #unasked = { since: 0, count: 0 };
  #lastBeganAt = 0;
  #expected = { since: 0, until: 0 };

  constructor(options: DownloadsOptions) {
    this.#options = options;
  }

  async start(): Promise<void> {
    const { session, folder } = this.#options;
    session.on('Browser.downloadWillBegin', ({ guid, suggestedFilename, frameId }) =>
      this.#begin(guid, safeName(suggestedFilename), frameId),
    );
    session.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
      const transfer = this.#transfers.get(guid);
      if (!transfer) return;
      if (receivedBytes > transfer.bytes) transfer.stall.refresh();
      transfer.bytes = receivedBytes;
      const excess = this.#excessOf(transfer, totalBytes);
      if (excess) void this.#fail(guid, excess);
      else if (state === 'canceled') void this.#fail(guid, 'the site did not send it, or broke off');
      else if (state === 'completed') void this.#finish(guid, transfer);
    });
    await session.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath: folder,
      eventsEnabled: true,
    });
  }

  /** A page asked for one at that time. Chromium tells of it only when the site answers. */
  expect(milliseconds: number, askedAt: number): void {
    if (this.#lastBeganAt < askedAt) this.#expected = { since: askedAt, until: Date.now() + milliseconds };
  }

  expectNone(): void {
    this.#expected.until = 0;
  }

  /** Whether one that was asked for since then has yet to arrive. */
  isBusy(since: number): boolean {
    if (this.#expected.since >= since && Date.now() < this.#expected.until) return true;
    return this.#transfers.values().some(({ download }) => download.beganAt >= since);
  }

  held(): HeldDownload[] {
    return Array.from(this.#complete.values(), ({ file, runId }) => ({ file, runId }));
  }

  get(id: string): { file: FileRef; path: string } | undefined {
    return this.#complete.get(id);
  }

  async remove(id: string): Promise<void> {
    const held = this.#complete.get(id);
    this.#complete.delete(id);
    if (held) await rm(held.path, { force: true });
  }

  #begin(guid: string, name: string, frameId: string): void {
    const { lastInput, redact, closeIfBlank } = this.#options;
    const { at, runId } = lastInput();
    this.#unasked = { since: at, count: at === this.#unasked.since ? this.#unasked.count + 1 : 1 };
    // The first that is refused speaks for the rest.
    if (this.#unasked.count > mostUnasked + 1) return void this.#cancel(guid);
    const download: Download = { name, beganAt: Date.now(), runId };
    const stalled = (): void => void this.#fail(guid, `the site sent nothing for ${stallSeconds} seconds`);
    this.#transfers.set(guid, {
      download,
      bytes: 0,
      stall: setTimeout(stalled, stallSeconds * 1000),
      prepared: Promise.allSettled([redact(name).then((open) => (download.name = open)), closeIfBlank(frameId)]),
    });
    this.#lastBeganAt = download.beganAt;
    this.expectNone();
    this.events.emit('began', download);
    if (this.#unasked.count > mostUnasked) {
      void this.#fail(guid, `the page began more than ${mostUnasked} downloads with nobody asking`);
    }
  }

  #excessOf({ download, bytes }: Transfer, announcedBytes: number): string | undefined {
    const { fileBytes, totalBytes } = this.#options;
    if (Math.max(bytes, announcedBytes) > fileBytes)
      return `a file is limited to ${fileBytes} bytes (WL_MAX_FILE_BYTES)`;
    const held = [...this.#transfers.values(), ...this.#complete.values().map(({ file }) => file)];
    if (held.reduce((sum, each) => sum + each.bytes, 0) > totalBytes) {
      return `a browser holds at most ${totalBytes} bytes of downloads at once`;
    }
    const isOverdue = Date.now() - download.beganAt > limits.downloadMinutes * 60_000;
    return isOverdue ? `it took more than ${limits.downloadMinutes} minutes` : undefined;
  }

  async #finish(guid: string, { download, bytes, stall, prepared }: Transfer): Promise<void> {
    const path = join(this.#options.folder, guid);
    const head = await buffer(createReadStream(path, { end: headBytes })).catch(() => undefined);
    if (!head) return this.#fail(guid, 'it could not be saved');
    await prepared;
    // Chromium may say twice that it is complete.
    if (!this.#transfers.delete(guid)) return;
    clearTimeout(stall);
    const { runId } = download;
    const mediaType = mediaTypeOf(download.name, head);
    download.name = nameFor(download.name, mediaType);
    const file = (download.file = { id: uuid(), name: download.name, mediaType, bytes });
    this.#complete.set(file.id, { file, runId, path });
    this.#options.emit({ type: 'download', file, runId });
  }

  async #fail(guid: string, reason: string): Promise<void> {
    const transfer = this.#transfers.get(guid);
    if (!transfer) return;
    const { download, stall, prepared } = transfer;
    await Promise.all([prepared, this.#cancel(guid)]);
    if (!this.#transfers.delete(guid)) return;
    clearTimeout(stall);
    download.failure = `Could not download ${JSON.stringify(download.name)}: ${reason}.`;
    this.#options.emit({ type: 'download-failed', name: download.name, message: download.failure });
  }

  /** A small one may be complete by now. */
  async #cancel(guid: string): Promise<void> {
    const { session, folder } = this.#options;
    await session.send('Browser.cancelDownload', { guid }).catch(() => undefined);
    await rm(join(folder, guid), { force: true });
  }
}
