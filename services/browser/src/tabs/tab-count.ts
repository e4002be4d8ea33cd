/** So many refused popups close the page that opened them; it takes more to close a page further up the line. */
const floodOf = { opener: 10, ancestor: 50 };
/** Refusals further apart than this are not added up. */
const forgetMilliseconds = 60_000;

interface Counted {
  id: string;
  opener: Counted | undefined;
  refusals: number;
  refusedAt: number;
  isFlooding: boolean;
}

export interface Verdict {
  /** The tabs to close: none if the new one may stay. */
  close: string[];
  /** Whether a page is among them for opening popups without end. */
  flood: boolean;
}

function lineOf(tab: Counted | undefined): Counted[] {
  const line: Counted[] = [];
  for (let each = tab; each; each = each.opener) line.push(each);
  return line;
}

/** Decides which tabs may stay. Closing only those past the limit would never end for a page that keeps opening more. */
export class TabCount {
  readonly #most: number;
  readonly #known = new Map<string, Counted>();
  readonly #staying = new Set<Counted>();

  constructor(most: number) {
    this.#most = most;
  }

  get isFull(): boolean {
    return this.#staying.size >= this.#most;
  }

  opened(id: string, openerId: string | undefined, now: number): Verdict {
    const tab = { id, opener: this.#known.get(openerId ?? ''), refusals: 0, refusedAt: 0, isFlooding: false };
    this.#known.set(id, tab);
    const openers = lineOf(tab.opener);
    if (openers.some(({ isFlooding }) => isFlooding)) return { close: [id], flood: false };
    if (!this.isFull) {
      this.#staying.add(tab);
      return { close: [], flood: false };
    }

    for (const each of openers) {
      each.refusals = now - each.refusedAt > forgetMilliseconds ? 1 : each.refusals + 1;
      each.refusedAt = now;
    }
    const flooder = openers.findLast(
      (each) => each.refusals >= (each === tab.opener ? floodOf.opener : floodOf.ancestor),
    );
    if (!flooder) return { close: [id], flood: false };
    flooder.isFlooding = true;
    const family = [...this.#staying].filter((each) => lineOf(each).includes(flooder));
    for (const each of family) this.#staying.delete(each);
    return { close: [...family.map((each) => each.id), id], flood: true };
  }

  closed(id: string): void {
    const tab = this.#known.get(id);
    if (tab) this.#staying.delete(tab);
    this.#known.delete(id);
  }
}
