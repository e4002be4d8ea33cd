import type { Stored, WatchEvent } from './api.ts';

function versionOf(item: Stored): bigint {
  return BigInt(item.metadata.resourceVersion);
}

/**
 * Objects by UID, as a watch shows them, and as our own requests showed them ahead of the watch.
 * An object never goes back to an older version, and never returns once it is gone.
 */
export class Cache<Item extends Stored> {
  readonly #items = new Map<string, Item>();
  readonly #groups = new Map<string, Map<string, Item>>();
  /** Known to be deleted, though the watch has not said so yet. */
  readonly #gone = new Set<string>();
  readonly #groupsOf: (item: Item) => string[];
  readonly #onChange: (before: Item | undefined, after: Item | undefined) => void;
  #watchedVersion = 0n;

  constructor(groupsOf: (item: Item) => string[], onChange: (before?: Item, after?: Item) => void) {
    this.#groupsOf = groupsOf;
    this.#onChange = onChange;
  }

  get(uid: string): Item | undefined {
    return this.#items.get(uid);
  }

  all(): Item[] {
    return [...this.#items.values()];
  }

  /** In the order in which they joined the group. */
  group(name: string): IteratorObject<Item, undefined> {
    return this.#groups.get(name)?.values() ?? [].values();
  }

  count(group: string): number {
    return this.#groups.get(group)?.size ?? 0;
  }

  applyList(items: Item[], version: string): void {
    this.#watchedVersion = BigInt(version);
    const listed = new Set(items.map((item) => item.metadata.uid));
    for (const uid of this.#gone) if (!listed.has(uid)) this.#gone.delete(uid);
    for (const [uid, item] of this.#items) {
      if (!listed.has(uid) && versionOf(item) <= this.#watchedVersion) this.#change(uid, undefined);
    }
    for (const item of items) this.#put(item);
  }

  applyEvent(event: WatchEvent<Item>): void {
    this.#watchedVersion = versionOf(event.item);
    if (event.type === 'DELETED') {
      this.#gone.delete(event.item.metadata.uid);
      this.#change(event.item.metadata.uid, undefined);
    } else if (event.type !== 'BOOKMARK') {
      this.#put(event.item);
    }
  }

  /** Takes in the reply to a request, unless the watch is already past it and may have seen it deleted. */
  remember(item: Item): void {
    if (versionOf(item) > this.#watchedVersion) this.#put(item);
  }

  forget(uid: string): void {
    if (!this.#items.has(uid)) return;
    this.#gone.add(uid);
    this.#change(uid, undefined);
  }

  #put(item: Item): void {
    // Nothing here reads them, and they are nearly half of a pod. The server keeps them when a write has none.
    delete item.metadata.managedFields;
    const { uid } = item.metadata;
    const known = this.#items.get(uid);
    if (!this.#gone.has(uid) && (!known || versionOf(item) > versionOf(known))) this.#change(uid, item);
  }

  #change(uid: string, after: Item | undefined): void {
    const before = this.#items.get(uid);
    if (after) this.#items.set(uid, after);
    else if (!this.#items.delete(uid)) return;

    const groups = after ? this.#groupsOf(after) : [];
    for (const name of before ? this.#groupsOf(before) : []) {
      if (groups.includes(name)) continue;
      this.#groups.get(name)?.delete(uid);
      if (this.count(name) === 0) this.#groups.delete(name);
    }
    if (after) {
      for (const name of groups)
        this.#groups.set(name, (this.#groups.get(name) ?? new Map<string, Item>()).set(uid, after));
    }
    this.#onChange(before, after);
  }
}
