import type { Page } from 'playwright-core';

/** Numbers tabs in the order in which a routine meets them. */
export class TabOrder {
  readonly #met: Page[];

  constructor(first: Page) {
    this.#met = [first];
  }

  meet(page: Page): number {
    if (!this.#met.includes(page)) this.#met.push(page);
    return this.#met.indexOf(page);
  }

  numberOf(page: Page): number | undefined {
    return this.#met.includes(page) ? this.#met.indexOf(page) : undefined;
  }

  at(tab: number): Page | undefined {
    return this.#met[tab];
  }
}
