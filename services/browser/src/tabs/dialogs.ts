import type { EventEmitter } from 'node:events';
import type { Dialog, Page } from 'playwright-core';
import { ActionFailure } from '../action-failure.ts';
import type { DialogAnswer } from '../chromium/devtools-pipe.ts';
import type { Chromium } from '../chromium/launch.ts';
import type { OpenDialog, TabEvents } from '../parts.ts';

export function dialogInTheWay({ type, message }: OpenDialog): ActionFailure {
  const what =
    type === 'beforeunload'
      ? 'The page asks whether to leave it, as changes may not be saved.'
      : `The page shows a dialog (${type}): ${JSON.stringify(message)}.`;
  return new ActionFailure('dialog_open', `${what} That must be answered first.`);
}

/** Keeps pages' dialogs open until someone answers. With no listener, Playwright would dismiss them. */
export class Dialogs {
  readonly #open = new Map<Dialog, OpenDialog>();
  readonly #answered = new WeakSet<Dialog>();
  readonly #events: EventEmitter<TabEvents>;
  readonly #currentPage: () => Page;
  #lastAnswer: DialogAnswer = { result: false, userInput: '' };

  constructor({ context, pipe }: Chromium, events: EventEmitter<TabEvents>, currentPage: () => Page) {
    this.#events = events;
    this.#currentPage = currentPage;
    pipe.events.on('dialogAnswered', (answer) => (this.#lastAnswer = answer));
    context.on('dialog', (dialog) => {
      // A popup can show a dialog before Playwright has a page for it.
      const open = { page: dialog.page() ?? currentPage(), type: dialog.type(), message: dialog.message() };
      this.#open.set(dialog, open);
      events.emit('dialogOpened', open);
    });
    context.on('dialogclosed', (dialog) => this.#closed(dialog, this.#lastAnswer));
  }

  get first(): OpenDialog | undefined {
    return this.#first()?.[1];
  }

  async answer(accept: boolean, value?: string): Promise<void> {
    const [dialog] = this.#first() ?? [];
    if (!dialog) throw new ActionFailure('invalid_action', 'No dialog is open.');
    const userInput = value ?? dialog.defaultValue();
    this.#answered.add(dialog);
    await (accept ? dialog.accept(userInput) : dialog.dismiss());
    this.#closed(dialog, { result: accept, userInput });
  }

  forget(page: Page): void {
    for (const [dialog, open] of this.#open)
      if (open.page === page) this.#closed(dialog, { result: false, userInput: '' });
  }

  /** One in another tab counts too: tabs of one site share a process, which it stops. */
  #first(): [Dialog, OpenDialog] | undefined {
    const all = [...this.#open].filter(([dialog]) => !this.#answered.has(dialog));
    return all.find(([, open]) => open.page === this.#currentPage()) ?? all[0];
  }

  #closed(dialog: Dialog, { result, userInput }: DialogAnswer): void {
    const open = this.#open.get(dialog);
    if (!open) return;
    this.#open.delete(dialog);
    const answer = result && open.type === 'prompt' ? { accept: true, value: userInput } : { accept: result };
    this.#events.emit('dialogClosed', open, answer);
  }
}
