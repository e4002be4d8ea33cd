import { type Action, type Controller, startPageUrl } from '@watch-and-learn/contracts';
import type { CDPSession, Page } from 'playwright-core';
import type { Gesture, PageMessage } from '../../page/protocol.ts';
import type { Hands, OpenDialog } from '../../parts.ts';
import { isBlank } from '../../tabs/navigation.ts';
import type { Senses } from '../senses.ts';
import { TabOrder } from '../tab-order.ts';
import { placed } from '../worlds/layout.ts';
import { within } from '../../waiting.ts';
import type { World } from '../worlds/world.ts';
import { followAddressBar } from './address-bar.ts';
import type { Draft, StepLog } from './step-log.ts';

/** A tab that opens or closes this soon after a click may have done so because of it. */
const reactionTime = 3000;

/** Turns what happens in the browser into steps, in the order in which it happened. */
export class Recorder {
  readonly #senses: Senses;
  readonly #log: StepLog;
  readonly #hands: Hands;
  #queue: Promise<void> = Promise.resolve();
  #recording = false;
  #order: TabOrder;
  /** The tab that a replay of the steps so far would be in. */
  #tab: Page;
  #agentActed = { from: 0, to: 0 };
  #pageClickedAt = -1;
  readonly #scriptedTraversals: number[] = [];
  #dialog: { time: number; frame: Draft['frame'] } | undefined;

  constructor(senses: Senses, log: StepLog, hands: Hands) {
    const { tabs, worlds } = senses;
    this.#senses = senses;
    this.#log = log;
    this.#hands = hands;
    this.#tab = tabs.current();
    this.#order = new TabOrder(this.#tab);
    worlds.events.on('message', (world, message) => this.#hear(world, message));
    worlds.events.on('attached', (page, session) => this.#follow(page, session));
    tabs.context.on('page', (page) => this.#opened(page));
    tabs.events.on('dialogOpened', () => (this.#dialog = { time: Date.now(), frame: this.#picture(Date.now()) }));
    tabs.events.on('dialogClosed', (dialog, answer) => this.#answered(dialog, answer));
  }

  /** With `kept`, that many steps are kept as for a recording, though there is none. */
  restart(recordingId: string | undefined, kept?: number): void {
    this.#recording = recordingId !== undefined || kept !== undefined;
    this.#tab = this.#senses.tabs.current();
    this.#order = new TabOrder(this.#tab);
    this.#log.restart(recordingId, kept);
    for (const world of this.#senses.worlds.all()) world.tell('setRecording', this.#recording);
  }

  /** The agent reports its own steps, so the input that it makes meanwhile is not taken for the person's. */
  async asAgent<Result>(act: () => Promise<Result>): Promise<Result> {
    const acted = (this.#agentActed = { from: Date.now(), to: Infinity });
    this.#senses.journal.prompt();
    try {
      return await act();
    } finally {
      acted.to = Date.now();
    }
  }

  record(draft: Draft): void {
    this.#enqueue(() => this.#put(draft));
  }

  /** For what depends on the steps before it. */
  inTurn(make: () => Promise<Draft | undefined> | undefined): void {
    this.#enqueue(async () => {
      const draft = await make();
      if (draft) await this.#put(draft);
    });
  }

  async flush(): Promise<void> {
    await within(1000, Promise.allSettled(this.#senses.worlds.all().map((world) => world.call('flush'))));
    await this.#queue;
    await this.#log.flush();
  }

  #enqueue(task: () => void | Promise<void>): void {
    this.#queue = this.#queue.then(task).catch((error: unknown) => console.error('A step was not recorded:', error));
  }

  #actorAt(time: number): Controller {
    return time >= this.#agentActed.from && time <= this.#agentActed.to ? 'agent' : 'person';
  }

  #personIsDriving(): boolean {
    return this.#hands.hand === 'person' && this.#actorAt(Date.now()) === 'person';
  }

  #picture(time: number, seen?: { world: World; view: Gesture['view'] }): Draft['frame'] {
    return this.#recording ? this.#senses.pictures.at(time, seen).catch(() => undefined) : undefined;
  }

  /** Changing tabs is a step only once something is done there. */
  async #put(draft: Draft): Promise<void> {
    const { tab, by, time, frame } = draft;
    const move = (action: Action): void => this.#log.put({ action, tab, by, since: draft.since, time, frame });
    // A tab that went without ever showing a page, as one for a download does, takes a replay nowhere.
    const last = this.#log.entries().at(-1);
    if (last && this.#tab.isClosed() && isBlank(this.#tab.url())) this.#tab = last.tab;
    if (tab !== this.#tab && draft.action.type !== 'tab') {
      const known = this.#order.numberOf(tab);
      if (known === undefined && this.#recording) {
        // It was open before the recording began, so a replay has to open it.
        move({ type: 'tab', operation: 'open', tab: this.#order.meet(tab) });
        const url = this.#senses.worlds.top(tab)?.url ?? tab.url();
        if (draft.action.type !== 'navigate') move({ type: 'navigate', url });
      } else {
        const title = await within(
          200,
          tab.title().catch(() => undefined),
        );
        move({ type: 'tab', operation: 'select', tab: known, title });
      }
      this.#tab = tab;
    }
    this.#log.put(draft);
  }

  #hear(world: World, message: PageMessage): void {
    if (message.kind === 'ready' && this.#recording) world.tell('setRecording', true);
    if (message.kind === 'scripted-traversal') this.#scriptedTraversals.push(Date.now());
    if (message.kind === 'withdrawn') this.#enqueue(() => this.#log.withdraw(`${world.serial} ${message.key}`));
    if (message.kind === 'gesture' && this.#actorAt(message.gesture.time) === 'person')
      this.#take(world, message.gesture);
  }

  #take(world: World, { action, view, ...gesture }: Gesture): void {
    const key = `${world.serial} ${gesture.key}`;
    if (action.type === 'click') this.#pageClickedAt = gesture.time;
    const placing = this.#senses.layout.place(world, view);
    const picture = (): Draft['frame'] => this.#picture(gesture.time, { world, view });
    this.#enqueue(async () => {
      const placement = await placing;
      if ('target' in action && action.target) action.target = placed(action.target, placement);
      if (action.type === 'drag') action.destination = placed(action.destination, placement);
      const frame = this.#log.corrects({ key, action }) ? undefined : picture();
      await this.#put({ ...gesture, action, key, frame, tab: world.page, origin: world.origin, by: 'person' });
    });
  }

  #follow(page: Page, session: CDPSession): void {
    page.on('close', () => this.#closed(page));
    followAddressBar(session, {
      takeScriptedTraversal: () => this.#scriptedTraversals.splice(0).at(-1) ?? 0,
      lastPressWasInPage: () => this.#pageClickedAt >= this.#hands.pressedAt,
      began: () => {
        if (!this.#personIsDriving()) return undefined;
        const time = Date.now();
        const frame = this.#picture(time);
        return (action): void => this.record({ action, tab: page, by: 'person', since: time, time, frame });
      },
    });
  }

  #opened(page: Page): void {
    const { journal } = this.#senses;
    const time = Date.now();
    // A link opened in a new tab has no opener, but unlike a new empty tab it has an address.
    const hasAddress = page.url().startsWith('http') && page.url() !== startPageUrl;
    const followsInput = hasAddress && time - journal.promptedAt() < reactionTime;
    this.#enqueue(async () => {
      const tab = this.#order.meet(page);
      this.#tab = page;
      if (page.isClosed()) return;
      if (followsInput || (await page.opener())) return journal.notePopup(page, time);
      const action = { type: 'tab', operation: 'open', tab } as const;
      this.#log.put({ action, tab: page, by: this.#actorAt(time), since: time, time, frame: this.#picture(time) });
    });
  }

  #closed(page: Page): void {
    const time = Date.now();
    const by = this.#actorAt(time);
    const driven = by === 'agent' || this.#hands.hand === 'person';
    this.#enqueue(() => {
      const tab = this.#order.numberOf(page);
      const last = this.#log.entries().at(-1);
      const isPopup = this.#senses.journal.since(0).some((each) => each.kind === 'popup' && each.tab === page);
      const closedItself = isPopup && last?.tab === page && time - last.time < reactionTime;
      const downloaded = this.#senses.journal.since(time - reactionTime).some(({ kind }) => kind === 'download');
      if (tab === undefined || closedItself || (isPopup && downloaded) || !driven) return;
      const action = { type: 'tab', operation: 'close', tab } as const;
      this.#log.put({ action, tab: page, by, since: time, time, frame: this.#picture(time) });
    });
  }

  /** A replay leaves a page without asking, so "Leave site?" is no step. */
  #answered({ page, type, message }: OpenDialog, answer: { accept: boolean; value?: string }): void {
    if (type === 'beforeunload' || !this.#personIsDriving() || !this.#dialog) return;
    const value = type === 'prompt' && answer.accept ? answer.value : undefined;
    const action = { type: 'dialog', accept: type === 'alert' || answer.accept, message, value } as const;
    // Nothing runs while a dialog is open, so all that comes after its opening is due to the answer.
    const { time: openedAt, frame } = this.#dialog;
    this.record({ action, tab: page, by: 'person', since: openedAt + 1, time: Date.now(), frame });
  }
}
