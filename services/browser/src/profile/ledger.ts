import { profileLimits, type ProfileChange, type ProfileEntry } from '@watch-and-learn/contracts';

interface Line {
  /** As last seen; absent once removed. */
  entry?: ProfileEntry;
  /** The `seq` of its last change of value, or 0 if it is as the session found it. */
  changed: number;
  renewed: number;
}

function sizeOf(entry: ProfileEntry | undefined): number {
  return entry ? entry.id.length + (entry.value?.length ?? 0) : 0;
}

/** Tells a session's own changes from what it started with. A scope is what is read at once: all cookies, or an origin. */
export class Ledger {
  readonly #scopes = new Map<string, Map<string, Line>>();
  #seq = 0;

  get seq(): number {
    return this.#seq;
  }

  get characters(): number {
    return this.#lines().reduce((sum, [, { entry }]) => sum + sizeOf(entry), 0);
  }

  startWith(scope: string, entries: ProfileEntry[]): void {
    this.#scopes.set(scope, new Map(entries.map((entry) => [entry.id, { entry, changed: 0, renewed: 0 }])));
  }

  /** `entries` is all that the scope holds at the time `now`. */
  note(scope: string, entries: ProfileEntry[], now: number): void {
    const lines = this.#scopes.get(scope) ?? new Map<string, Line>();
    this.#scopes.set(scope, lines);
    const present = new Set(entries.map(({ id }) => id));
    for (const [id, { entry }] of lines) {
      if (!entry || present.has(id)) continue;
      // Running out is not this session's doing, and another may have a fresh one.
      if ((entry.expiresAt ?? Infinity) > now) lines.set(id, { changed: ++this.#seq, renewed: 0 });
    }
    for (const entry of entries) {
      const line = lines.get(entry.id);
      if (line?.entry?.value !== entry.value) lines.set(entry.id, { entry, changed: ++this.#seq, renewed: 0 });
      else if (line.entry.expiresAt !== entry.expiresAt) lines.set(entry.id, { ...line, entry, renewed: ++this.#seq });
    }
  }

  /** For a profile that has heard nothing from this session yet. */
  countAllAsChanged(): void {
    for (const lines of this.#scopes.values()) {
      for (const [id, { entry }] of lines) {
        if (entry) lines.set(id, { entry, changed: ++this.#seq, renewed: 0 });
        else lines.delete(id);
      }
    }
  }

  /** Oldest first, and no more than about one profile's worth. */
  changesAfter(after: number): ProfileChange[] {
    const changes = this.#lines().flatMap(([id, { entry, changed, renewed }]): ProfileChange[] =>
      entry
        ? [
            { seq: changed, kind: 'set', entry },
            { seq: renewed, kind: 'renewed', entry },
          ]
        : [{ seq: changed, kind: 'removed', id }],
    );
    let room = profileLimits.bytes;
    return changes
      .filter(({ seq }) => seq > after)
      .sort((one, other) => one.seq - other.seq)
      .filter((change) => {
        const fits = room > 0;
        room -= change.kind === 'removed' ? change.id.length : sizeOf(change.entry);
        return fits;
      });
  }

  #lines(): [string, Line][] {
    return [...this.#scopes.values()].flatMap((lines) => [...lines]);
  }
}
