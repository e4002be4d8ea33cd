import type { ProfileChange, ProfileEntry, ProfileSite } from '@watch-and-learn/contracts';

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

export function unexpired(entries: ProfileEntry[], now: number): ProfileEntry[] {
  return entries.filter(({ expiresAt = Infinity }) => expiresAt > now);
}

/** What a profile holds after one session's changes. Entries that the session did not change stay as they are. */
export function merge(entries: ProfileEntry[], changes: ProfileChange[]): ProfileEntry[] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  for (const change of changes) {
    if (change.kind === 'removed') byId.delete(change.id);
    // Sites renew a cookie at every visit. That must not bring back a value that another session has replaced.
    else if (change.kind === 'set' || byId.get(change.entry.id)?.value === change.entry.value) {
      byId.set(change.entry.id, change.entry);
    }
  }
  return [...byId.values()];
}

/** Leaves out the largest entries, which are caches far more often than sign-ins, and marks their sites. */
export function fit(entries: ProfileEntry[], bytes: number): ProfileEntry[] {
  let excess = bytesOf(entries) - bytes;
  if (excess <= 0) return entries;
  const kept = new Map(entries.map((entry) => [entry.id, entry]));
  const sized = entries.map((entry) => ({ entry, size: bytesOf(entry) + 1 }));
  for (const { entry, size } of sized.sort((one, other) => other.size - one.size)) {
    if (excess <= 0) break;
    kept.delete(entry.id);
    excess -= size;
    const mark = { id: entry.site, site: entry.site, value: null };
    if (kept.has(mark.id) || bytesOf(mark) + 1 >= size) continue;
    kept.set(mark.id, mark);
    excess += bytesOf(mark) + 1;
  }
  return [...kept.values()];
}

/** The sites of `after`, by name. One keeps its `savedAt` if its entries are the very same as `before`. */
export function listSites(
  before: { entries: ProfileEntry[]; sites: ProfileSite[] },
  after: ProfileEntry[],
  now: string,
): ProfileSite[] {
  const [old, current] = [new Set(before.entries), new Set(after)];
  const touched = new Set([...old.symmetricDifference(current)].map(({ site }) => site));
  const savedAt = new Map(
    before.sites.filter(({ site }) => !touched.has(site)).map((each) => [each.site, each.savedAt]),
  );
  return [...Map.groupBy(after, ({ site }) => site)]
    .map(([site, entries]) => ({
      site,
      savedAt: savedAt.get(site) ?? now,
      incomplete: entries.some(({ value }) => value === null),
    }))
    .sort((one, other) => one.site.localeCompare(other.site));
}
