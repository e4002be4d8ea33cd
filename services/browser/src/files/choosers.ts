import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type ChooseFilesRequest, type PodEventBody, ProblemError } from '@watch-and-learn/contracts';
import { ActionFailure } from '../action-failure.ts';
import type { FileField } from '../page/file-fields.ts';
import type { Held } from '../steps/worlds/elements.ts';
import type { World } from '../steps/worlds/world.ts';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { unlessAborted, within } from '../waiting.ts';
import type { Upload, Uploads } from './uploads.ts';

/** A page may ask its server something before it opens the chooser. After this it has lost the right to. */
const openingMilliseconds = 5_000;

/** A page's request for files, with the field that is to get them. */
export interface Chooser extends Held, FileField {
  id: string;
  backendNodeId: number;
  openedAt: number;
}

function refusalOf({ multiple, wantsFolder }: Chooser, files: Upload[]): string | undefined {
  if (wantsFolder) return 'The page asks for a folder, and only files can be uploaded.';
  return files.length > 1 && !multiple ? `The page takes one file here, not ${files.length}.` : undefined;
}

/** Stands in for the dialog in which files are chosen. One is open at a time. */
export class Choosers {
  /** Of those that were announced. With no files, it was cancelled. The page has not had the answer yet. */
  readonly events = new EventEmitter<{ closed: [chooser: Chooser, files: Upload[]] }>();
  readonly #tabs: BrowserTabs;
  readonly #uploads: Uploads;
  readonly #emit: (event: PodEventBody) => void;
  #open: Chooser | undefined;
  /** Takes the next one, which is then not announced. */
  #claim: ((chooser: Chooser) => void) | undefined;

  constructor(tabs: BrowserTabs, uploads: Uploads, emit: (event: PodEventBody) => void) {
    this.#tabs = tabs;
    this.#uploads = uploads;
    this.#emit = emit;
  }

  isOpen(): boolean {
    return this.#open !== undefined;
  }

  async notice(world: World, backendNodeId: number): Promise<void> {
    const openedAt = Date.now();
    const handle = await world.handleOfNode(backendNodeId);
    const field = handle === undefined ? undefined : await world.call('noteChooser', handle);
    if (handle === undefined || !field) return;
    const chooser = { ...field, id: randomUUID(), world, handle, backendNodeId, openedAt };
    if (this.#claim) return this.#claim(chooser);
    this.#close([]);
    this.#open = chooser;
    const { id, multiple, accept } = chooser;
    this.#emit({ type: 'file-chooser', chooser: { id, multiple, accept, origin: world.origin } });
  }

  /** With `world`, only if it is that document's. */
  cancel(world = this.#open?.world): void {
    if (!this.#open || this.#open.world !== world) return;
    world.tell('cancelChooser', this.#open.handle);
    this.#close([]);
  }

  /** The person's answer. */
  async answer({ chooserId, fileIds }: ChooseFilesRequest): Promise<void> {
    const chooser = this.#open;
    if (chooser?.id !== chooserId) throw new ProblemError('not_found', 'The page no longer asks for a file.');
    if (fileIds.length === 0) return this.cancel();
    try {
      const files = this.filesOf(fileIds);
      const refusal = refusalOf(chooser, files);
      if (refusal) throw new ProblemError('invalid_request', refusal);
      this.#close(files);
      await this.#fill(chooser, files);
    } catch (error) {
      throw error instanceof ActionFailure ? new ProblemError('invalid_request', error.message) : error;
    }
  }

  filesOf(ids: string[]): Upload[] {
    if (ids.length === 0) throw new ActionFailure('invalid_action', 'There is no file to upload.');
    return ids.map((id) => {
      const file = this.#uploads.get(id);
      if (file) return file;
      throw new ActionFailure('invalid_action', `This browser was given no file with the id ${JSON.stringify(id)}.`);
    });
  }

  /** Answers the chooser that `open` makes the page show. `beforeFilling` is the last chance to stop. */
  async supply(
    files: Upload[],
    open: () => Promise<unknown>,
    signal: AbortSignal,
    beforeFilling?: () => void,
  ): Promise<void> {
    const opened = Promise.withResolvers<Chooser>();
    this.#claim = opened.resolve;
    let chooser: Chooser | undefined;
    try {
      await unlessAborted(signal, open());
      chooser = await unlessAborted(signal, within(openingMilliseconds, opened.promise));
    } finally {
      this.#claim = undefined;
    }
    if (!chooser) throw new ActionFailure('effect_missing', 'It was clicked, but the page did not ask for a file.');
    const refusal = refusalOf(chooser, files);
    if (refusal) {
      chooser.world.tell('cancelChooser', chooser.handle);
      throw new ActionFailure('action_failed', refusal);
    }
    beforeFilling?.();
    await this.#fill(chooser, files);
  }

  async #fill({ world, handle, backendNodeId }: Chooser, files: Upload[]): Promise<void> {
    const notTaken = new ActionFailure('action_failed', 'The page did not take the files.');
    const labels = files.map(({ name, mediaType }) => ({ name, mediaType }));
    if (!(await world.call('expectFiles', handle, labels))) throw notTaken;
    const paths = files.map(({ path }) => path);
    const setting = world.send('DOM.setFileInputFiles', { backendNodeId, files: paths });
    await this.#tabs.untilDialog(setting).catch(() => Promise.reject(notTaken));
    // A page that gives no answer has reacted to them, by leaving or with a dialog.
    if ((await world.call('tookFiles')) === false) throw notTaken;
  }

  #close(files: Upload[]): void {
    if (!this.#open) return;
    this.events.emit('closed', this.#open, files);
    this.#open = undefined;
    this.#emit({ type: 'file-chooser' });
  }
}
