import {
  ProblemError,
  type PodSetup,
  type ProfileChange,
  type ProfileChangesRequest,
} from '@watch-and-learn/contracts';
import type { SideChannel } from '../chromium/side-channel.ts';
import { Keeper } from './keeper.ts';
import { LocaleKeeper } from './locale.ts';
import { Visits } from './visits.ts';

/** Leaves time to end the programs before whoever asked for the end loses patience. */
const handOverMilliseconds = 3000;

/** Makes a browser, which was started for nobody, one user's. */
export class Setup {
  readonly #channel: SideChannel;
  readonly #visits: Visits;
  #done: Promise<void> | undefined;
  #keeper: Promise<Keeper> | undefined;

  /** Must be made before the first tab is. */
  constructor(channel: SideChannel) {
    this.#channel = channel;
    this.#visits = new Visits(channel);
  }

  /** Only the first call counts; later ones share its outcome. */
  apply(setup: PodSetup): Promise<void> {
    return (this.#done ??= this.#apply(setup));
  }

  async keepProfile(): Promise<void> {
    (await (this.#keeper ??= Keeper.start(this.#channel, this.#visits, []))).countAllAsChanged();
  }

  async profileChanges(request: ProfileChangesRequest): Promise<ProfileChange[]> {
    if (!this.#keeper) throw new ProblemError('not_found', 'This browser keeps no profile.');
    return (await this.#keeper).changes(request);
  }

  async handOver(): Promise<void> {
    await (await this.#keeper)?.handOver(handOverMilliseconds);
  }

  async #apply({ language, timeZone, profile }: PodSetup): Promise<void> {
    if (profile) this.#keeper = Keeper.start(this.#channel, this.#visits, profile);
    const locale = language || timeZone ? LocaleKeeper.start(this.#channel, { language, timeZone }) : undefined;
    await Promise.all([this.#keeper, locale]).catch((error: Error) => {
      throw new ProblemError('invalid_request', `Chromium refused: ${error.message}.`);
    });
  }
}
