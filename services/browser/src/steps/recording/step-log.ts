import { randomUUID } from 'node:crypto';
import { type Action, type Controller, limits, type PodEventBody } from '@watch-and-learn/contracts';
import type { Page } from 'playwright-core';
import type { Taught } from '../effects/moments.ts';
import type { Vault } from '../secrets/vault.ts';

export interface Draft extends Taught {
  tab: Page;
  by: Controller;
  /** A later draft with the same key corrects this one. */
  key?: string;
  /** The origin of the field that was typed into. */
  origin?: string;
  secret?: boolean;
  leavesField?: boolean;
  needsFocus?: boolean;
  frame?: Promise<string | undefined>;
}

export interface Entry extends Draft {
  id: string;
  /** Its first input, which gives its place among the steps. */
  began: number;
}

/** Typing is shown as it goes, but not at every key. */
const typingPause = 200;
const keptOutsideRecording = 20;

function fillsForm({ action }: Draft): boolean {
  return action.type === 'type' || action.type === 'select' || action.type === 'check';
}

/** The steps so far: merges drafts into one step per intent, and tells the agent service of each change. */
export class StepLog {
  /** Of a recording. */
  maxSteps: number = limits.recordedSteps;
  #entries: Entry[] = [];
  #recordingId: string | undefined;
  #overflowed = false;
  #kept = keptOutsideRecording;
  #outbox: Promise<void> = Promise.resolve();
  #unsent: { entry: Entry; timer?: NodeJS.Timeout; isNew?: boolean } | undefined;
  readonly #vault: Vault;
  readonly #emit: (event: PodEventBody) => void;

  constructor(vault: Vault, emit: (event: PodEventBody) => void) {
    this.#vault = vault;
    this.#emit = emit;
  }

  restart(recordingId: string | undefined, kept = keptOutsideRecording): void {
    this.#sendUnsent();
    this.#kept = kept;
    this.#entries = [];
    this.#recordingId = recordingId;
    this.#overflowed = false;
    this.#vault.forgetNames();
  }

  entries(): Entry[] {
    return this.#entries;
  }

  overflowed(): boolean {
    return this.#overflowed;
  }

  /** Whether the draft would correct a step rather than add one. */
  corrects({ key, action }: Pick<Draft, 'key' | 'action'>): Entry | undefined {
    const index = key === undefined ? -1 : this.#entries.findLastIndex((entry) => entry.key === key);
    const after = this.#entries.slice(index + 1).filter((entry) => !entry.leavesField);
    // Going back to mend a field is still one step; one select can change what the next offers.
    const open = action.type === 'type' ? after.every(fillsForm) : action.type !== 'select' || after.length === 0;
    return open ? this.#entries[index] : undefined;
  }

  put(draft: Draft): void {
    const last = this.#entries.at(-1);
    const replacesTab = last?.leavesField === true && (fillsForm(draft) || draft.needsFocus) && last.tab === draft.tab;
    if (replacesTab) this.drop(last);
    const entry = this.corrects(draft);
    if (entry) {
      Object.assign(entry, { action: draft.action, secret: draft.secret, time: draft.time });
      this.#noteSecret(entry);
      return this.#sendSoon(entry);
    }
    const before = this.#entries.at(-1)?.time ?? 0;
    const since = replacesTab ? last.since : draft.since;
    this.#add({ ...draft, id: randomUUID(), began: draft.time, since: since > before ? since : draft.time });
  }

  withdraw(key: string): void {
    const index = this.#entries.findLastIndex((entry) => entry.key === key);
    const entry = this.#entries[index];
    if (entry && this.#entries.slice(index + 1).every(fillsForm)) this.drop(entry);
  }

  amend(entry: Entry, action: Action, time = entry.time): void {
    Object.assign(entry, { action, time });
    this.#send(entry);
  }

  /** The action as it may leave the process. */
  shown({ id, action, origin, secret }: Entry): Action {
    if (action.type !== 'type') return this.#vault.conceal(action);
    // Text that repeats a secret is one too: typing it with the mask in it would be wrong.
    const repeats = !secret && this.#vault.redactor()(action.value) !== action.value;
    const name = repeats ? this.#vault.noteTyped(id, action.value, action.target, true) : this.#vault.typed(id)?.name;
    if (name === undefined || !(secret || repeats)) return this.#vault.conceal(action);
    return this.#vault.conceal({ ...action, value: '', secret: { name, origin } });
  }

  flush(): Promise<void> {
    this.#sendUnsent();
    return this.#outbox;
  }

  #noteSecret({ id, action, secret }: Entry): void {
    if (secret && action.type === 'type') this.#vault.noteTyped(id, action.value, action.target);
  }

  #add(entry: Entry): void {
    this.#noteSecret(entry);
    if (this.#recordingId === undefined) this.#entries = this.#entries.slice(-this.#kept);
    else if (this.#entries.length >= this.maxSteps) {
      this.#overflowed = true;
      return;
    }
    this.#entries.splice(this.#entries.findLastIndex((other) => other.began <= entry.began) + 1, 0, entry);
    this.#sendUnsent();
    // It is usually replaced a moment later, so it is not shown until it has stayed.
    if (entry.leavesField) this.#unsent = { entry, isNew: true };
    else this.#send(entry, entry.frame);
  }

  drop(entry: Entry): void {
    this.#entries = this.#entries.filter((other) => other !== entry);
    if (this.#unsent?.entry === entry && this.#unsent.isNew) {
      this.#unsent = undefined;
      return;
    }
    this.#sendUnsent();
    this.#outbox = this.#outbox.then(() => this.#emit({ type: 'step-withdrawn', stepId: entry.id }));
  }

  #sendSoon(entry: Entry): void {
    if (this.#unsent?.entry === entry) return;
    this.#sendUnsent();
    this.#unsent = { entry, timer: setTimeout(() => this.#sendUnsent(), typingPause) };
  }

  #sendUnsent(): void {
    if (!this.#unsent) return;
    const { entry, timer, isNew } = this.#unsent;
    clearTimeout(timer);
    this.#send(entry, isNew ? entry.frame : undefined);
    this.#unsent = undefined;
  }

  /** Only a step's first event brings its frame. */
  #send(entry: Entry, frame?: Draft['frame']): void {
    const recordingId = this.#recordingId;
    if (recordingId === undefined && entry.by !== 'person') return;
    const step = { id: entry.id, action: this.shown(entry), effects: [] };
    this.#outbox = this.#outbox.then(async () =>
      this.#emit({ type: 'step', step, by: entry.by, recordingId, frame: await frame }),
    );
  }
}
