import type { Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../../action-failure.ts';
import type { Entered } from '../../../page/lists/entered.ts';
import type { Handled, Leaf } from '../../../page/lists/leaves.ts';
import { isWrite, ofKind } from '../../effects/happenings.ts';
import type { World } from '../../worlds/world.ts';
import { type Attempt, pause } from '../attempt.ts';
import { askFrames, isLoading, longestSearch, mayTurnPages, runErrand } from './errands.ts';
import { type Direction, nextMove, turnerFor } from './route.ts';

export type Shown = Leaf & { world: World };

const mostPages = 200;
const fewPages = 5;
/** How long a page at rest gets to show other entries: after a click, and at the end of its scrolling. */
const turnPatience = 2500;
const scrollPatience = 1500;
const loadPatience = 15_000;
const fillPatience = 2000;

/** Goes through the list that a target belongs in: on to its end, then back to its beginning. */
export class Pages {
  readonly #target: Target;
  readonly #attempt: Attempt;
  readonly #leastFit: number;
  readonly #began = Date.now();
  #direction: Direction | undefined = 'next';
  #goesBack: boolean | undefined;
  #assumed = 1;
  #entriesSurvive = false;
  #cutShort = false;
  #scrolled = false;
  #turns = 0;
  readonly #seen = new Set<string>();
  readonly #seenThisWay = new Set<string>();

  constructor(target: Target, attempt: Attempt, leastFit = 0) {
    this.#leastFit = leastFit;
    this.#target = target;
    this.#attempt = attempt;
  }

  async read(): Promise<Shown | undefined> {
    const leaves = await askFrames(this.#attempt, (world) => world.call('readLeaf', this.#target));
    return leaves.sort((one, other) => other.fit - one.fit)[0];
  }

  /** Shows more of the list. False once all of it has been shown. */
  async turn(): Promise<boolean> {
    const leaf = this.#direction && mayTurnPages(this.#attempt) ? await this.read() : undefined;
    if (!leaf || leaf.fit < this.#leastFit) return false;
    // What is on earlier pages has been seen, unless the search began after them.
    this.#goesBack ??= nextMove(leaf, 'previous', 2) !== undefined;
    while (this.#direction) {
      if (await this.step(leaf, this.#direction)) return true;
      // A short list is gone through again, since the target may have come late to the first page.
      const returns = this.#goesBack || (this.#seen.size > 1 && this.#seen.size <= fewPages);
      this.#direction = this.#direction === 'next' && returns && !this.#cutShort ? 'previous' : undefined;
      this.#seenThisWay.clear();
    }
    return false;
  }

  /** One move from `leaf`. False at the list's end. */
  async step(leaf: Shown, direction: Direction): Promise<boolean> {
    const move = mayTurnPages(this.#attempt) ? nextMove(leaf, direction, this.#assumed) : undefined;
    if (!move) return false;
    this.#cutShort = Date.now() - this.#began > longestSearch || this.#turns >= mostPages;
    if (this.#cutShort) return false;
    const since = Date.now();
    const moved = await (move === 'scroll' ? this.#scroll(leaf, direction) : this.#press(leaf, move, direction));
    this.#attempt.turned?.(since);
    return moved;
  }

  /** For the message of a halt. */
  extent(): string {
    const rest = this.#cutShort ? ', which is as far as one step goes' : '';
    if (this.#seen.size > 1) return ` I looked through ${this.#seen.size} pages of the list${rest}.`;
    return this.#scrolled ? ` I scrolled through the list${rest || ' to its end'}.` : '';
  }

  isCutShort(): boolean {
    return this.#cutShort;
  }

  async #scroll(leaf: Shown, direction: Direction): Promise<boolean> {
    const since = Date.now();
    this.#attempt.journal.prompt();
    await leaf.world.call('scrollList', this.#target, direction);
    const after = await this.#await(since, scrollPatience, ({ scroll, print }) => {
      const goesOn = print !== leaf.print || scroll[direction] || direction === 'previous' || scroll.drawn;
      return goesOn && !scroll.blank;
    });
    this.#scrolled ||= after !== undefined && after.print !== leaf.print;
    return after !== undefined || (await this.read())?.scroll[direction] === true;
  }

  async #press(leaf: Shown, turner: Handled, direction: Direction): Promise<boolean> {
    const atStake = this.#entriesSurvive ? [] : await this.#unsaved(leaf, turner);
    if (turner.address && atStake[0]) {
      const message = `The target is not on this page of the list, and opening another would lose what was entered in "${atStake[0].label}".`;
      throw new ActionFailure('target_blocked', message);
    }
    const after = await this.#click(leaf, turner);
    if (typeof turner.way === 'number') this.#assumed = turner.way;
    // That number may have been the page on show.
    if (!after) return typeof turner.way === 'number' && leaf.current === undefined;
    if (atStake.length > 0 && (await this.#turnedBackToCheck(after, atStake, direction))) return true;
    const isNew = !this.#seenThisWay.has(after.print);
    for (const seen of [this.#seen, this.#seenThisWay]) seen.add(leaf.print).add(after.print);
    return isNew;
  }

  async #click(leaf: Shown, { handle }: Handled): Promise<Shown | undefined> {
    const since = Date.now();
    this.#turns += 1;
    if (!(await runErrand({ world: leaf.world, handle }, {}, this.#attempt))) {
      // The pager was drawn anew.
      const again = await this.read();
      const way = leaf.turners.find((turner) => turner.handle === handle)?.way;
      const same = again?.turners.find((turner) => turner.way === way);
      return again && same && this.#turns < mostPages ? this.#click(again, same) : undefined;
    }
    const after = await this.#await(
      since,
      turnPatience,
      ({ print, name }) => print !== leaf.print && name === leaf.name,
    );
    const now = after ?? (await this.read());
    if (now?.name === leaf.name) return after;
    const message = `Looking for the target on another page of the list led away from that list, to ${this.#attempt.page.url()}.`;
    // It was no pager, so it may have done anything, and the target must not be sought where it led.
    this.#attempt.actedAt = since;
    throw new ActionFailure('effect_missing', message);
  }

  /** What the site has not been sent yet, and the next page's address does not carry. */
  async #unsaved({ world }: Shown, { address }: Handled): Promise<Entered[]> {
    const carried = [...(URL.parse(address ?? '')?.searchParams.values() ?? [])];
    const isSent = (time: number): boolean =>
      ofKind(this.#attempt.journal.since(time - 50), 'request').some(
        (each) => isWrite(each) && each.sameSite && !each.unprompted,
      );
    const entered = (await world.call('enteredSoFar')) ?? [];
    return entered.filter(({ time, search, value }) => !isSent(time) && !search && !carried.includes(value));
  }

  /** Rows take their ticks with them. Only coming back shows whether the page remembers those. */
  async #turnedBackToCheck(after: Shown, atStake: Entered[], direction: Direction): Promise<boolean> {
    this.#entriesSurvive = true;
    const gone = (await after.world.call('notHeld', atStake)) ?? atStake;
    if (gone.length === 0) return false;
    const back = turnerFor(after, direction === 'next' ? 'previous' : 'next', this.#assumed);
    const again = back && (await this.#click(after, back));
    if (typeof back?.way === 'number') this.#assumed = back.way;
    const [lost] = (await again?.world.call('notHeld', gone)) ?? gone;
    if (lost) {
      // Resuming would go on without it.
      this.#attempt.actedAt = Date.now();
      throw new ActionFailure('effect_missing', `Turning the list's page lost what was entered in "${lost.label}".`);
    }
    const unsent = gone.find(({ sent }) => sent);
    if (!unsent) return true;
    const message = `The target is not on this page of the list, and from another page the form would leave out "${unsent.label}".`;
    throw new ActionFailure('target_blocked', message);
  }

  /** The list once it is as `isReady` wants and has stopped changing. */
  async #await(since: number, patience: number, isReady: (leaf: Leaf) => boolean): Promise<Shown | undefined> {
    const attempt = this.#attempt;
    let restingSince = Date.now();
    let readyAt: number | undefined;
    for (;;) {
      const leaf = await this.read();
      const now = Date.now();
      const mayWait = now - since < loadPatience;
      const partial = mayWait && leaf?.partial;
      const loading = mayWait && isLoading(attempt, since);
      if (loading || partial) restingSince = now;
      readyAt = leaf && !partial && isReady(leaf) ? (readyAt ?? now) : undefined;
      if (readyAt !== undefined && (!loading || now - readyAt > fillPatience)) return leaf;
      if (now - restingSince > patience) return undefined;
      await pause(attempt, attempt.signal, 30);
    }
  }
}
