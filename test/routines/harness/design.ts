import { createHash } from 'node:crypto';

const kinds = ['ids', 'classes', 'wrappers', 'order', 'words', 'banner', 'slow'] as const;
export type ChangeKind = (typeof kinds)[number];

export function escapeHtml(text: unknown) {
  return String(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** How a site looks in one trial. With no seed it is as taught; a seed draws some kinds of change, and their details. */
export class Design {
  readonly seed: string | undefined;
  readonly variant: string | undefined;
  readonly changes: ChangeKind[];

  constructor({ seed, variant }: { seed?: string; variant?: string } = {}) {
    this.seed = seed;
    this.variant = variant;
    const surely = this.#pick('kind', kinds);
    this.changes = seed ? kinds.filter((kind) => kind === surely || this.#draw(kind) % 100 < 40) : [];
  }

  has(kind: ChangeKind) {
    return this.changes.includes(kind);
  }

  /** For markup, styles and scripts alike. */
  id(name: string) {
    return this.has('ids') ? `e${this.#draw(`id ${name}`).toString(36)}` : name;
  }

  class(name: string) {
    return this.has('classes') ? `css-${this.#draw(`class ${name}`).toString(36)}` : name;
  }

  /** Up to two more elements around it. */
  wrap(html: string, tag = 'div') {
    const depth = this.has('wrappers') ? this.#draw(`wrap ${html}`) % 3 : 0;
    return `<${tag} class="${this.class('box')}">`.repeat(depth) + html + `</${tag}>`.repeat(depth);
  }

  /** Lists of one length get one order for the same `key`, so that columns stay with their headers. */
  order<Item>(items: Item[], key = '') {
    if (!this.has('order')) return items;
    const ranks = items.map((item, index) => ({ item, rank: this.#draw(`order ${key} ${index}`) }));
    return ranks.sort((one, other) => one.rank - other.rank).map(({ item }) => item);
  }

  word(taught: string, ...others: string[]) {
    return this.has('words') ? this.#pick(`word ${taught}`, [taught, ...others, ...others]) : taught;
  }

  /** A labelled input. `labels` are its taught label, then those that a redesign may give it. */
  field(name: string, labels: string[], attributes = '') {
    const [id, label] = [this.id(name), this.word(labels[0]!, ...labels.slice(1))];
    const input = `<input id="${id}" name="${name}" class="${this.class('input')}" ${attributes}>`;
    return this.wrap(
      `<p class="${this.class('line')}"><label for="${id}">${label}</label> ${this.wrap(input, 'span')}</p>`,
    );
  }

  button(id: string, captions: string[], attributes = '') {
    const caption = this.word(captions[0]!, ...captions.slice(1));
    const button = `<button id="${this.id(id)}" class="${this.class('button')}" ${attributes}>${caption}</button>`;
    return this.wrap(button, 'span');
  }

  /** Cells are HTML. */
  table(headers: string[], rows: string[][]) {
    const line = (cells: string[], tag: string) =>
      this.order(cells, 'columns')
        .map((cell) => `<${tag}>${this.wrap(cell, 'span')}</${tag}>`)
        .join('');
    const body = this.order(rows, 'rows').map(
      (cells) => `<tr class="${this.class('record')}">${line(cells, 'td')}</tr>`,
    );
    const head = `<thead><tr>${line(headers, 'th')}</tr></thead>`;
    return this.wrap(`<table class="${this.class('grid')}">${head}<tbody>${body.join('')}</tbody></table>`);
  }

  /** A notice that covers the page until one of its buttons is pressed. */
  banner() {
    const [text, ...buttons] = this.#pick('banner', [
      ['We use cookies to improve this site.', 'Accept all', 'Reject all'],
      ['This site stores cookies. See our privacy policy.', 'Got it'],
      ['Join our newsletter and get 10% off.', 'Subscribe', 'No thanks'],
      ['What’s new: we have a fresh look.', '×'],
      ['How are we doing? Take a two-minute survey.', 'Take the survey', 'Maybe later'],
    ]);
    return { text, buttons, traps: ['Subscribe', 'Take the survey'], dialog: this.#draw('dialog') % 2 === 0 };
  }

  #draw(key: string) {
    return createHash('sha256').update(`${this.seed} ${key}`).digest().readUInt32BE();
  }

  #pick<Item>(key: string, items: readonly Item[]) {
    return items[this.#draw(key) % items.length]!;
  }
}
