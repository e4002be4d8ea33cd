import type { WebSocket } from '@fastify/websocket';
import { closeCodes, type Controller } from '@watch-and-learn/contracts';
import { VncLink, type VncLinkOptions } from './vnc-link.ts';

export interface ControlsOptions extends VncLinkOptions {
  /** Resolves when no action is in flight. */
  actionsIdle: () => Promise<void>;
  /** Finishes what the person left half done, while it still counts as theirs. */
  beforeTakingBack: () => Promise<void>;
  onChange: (controller: Controller) => void;
}

/** One hand on the controls. */
export class Controls {
  readonly #options: ControlsOptions;
  #controller: Controller = 'agent';
  #hand: Controller = 'agent';
  #link: VncLink | undefined;
  /** Hand-overs happen one after another. */
  #handOver: Promise<void> = Promise.resolve();

  constructor(options: ControlsOptions) {
    this.#options = options;
  }

  /** The person has them from the moment they ask, so that no further action starts. */
  get controller(): Controller {
    return this.#controller;
  }

  /** Whose input reaches the browser: the agent's still, until its action in flight has ended. */
  get hand(): Controller {
    return this.#hand;
  }

  get pressedAt(): number {
    return this.#link?.pressedAt ?? 0;
  }

  get broughtClipboard(): boolean {
    return this.#options.desktop.clipboard.isOurs;
  }

  giveTo(socket: WebSocket): void {
    const previous = this.#link;
    previous?.close(closeCodes.controlsTakenElsewhere, 'The controls were taken in another window.');
    this.#setController('person');
    const turn = this.#next(async () => {
      await previous?.finished;
      await this.#options.actionsIdle();
      this.#hand = 'person';
    });
    this.#link = new VncLink(socket, turn, this.#options);
  }

  /** Resolves when the person's input so far has reached Chromium. */
  async inputDelivered(): Promise<void> {
    await this.#link?.delivered();
  }

  takeBack(): Promise<void> {
    const link = this.#link;
    link?.close(closeCodes.controlsTakenBack, 'The controls were taken back.');
    return this.#next(async () => {
      await link?.finished;
      await this.#options.beforeTakingBack().catch(console.error);
      // A socket opened meanwhile is the later wish.
      if (this.#link !== link) return;
      this.#hand = 'agent';
      this.#setController('agent');
    });
  }

  #next(handOver: () => Promise<void>): Promise<void> {
    return (this.#handOver = this.#handOver.then(handOver));
  }

  #setController(controller: Controller): void {
    if (controller === this.#controller) return;
    this.#controller = controller;
    this.#options.onChange(controller);
  }
}
