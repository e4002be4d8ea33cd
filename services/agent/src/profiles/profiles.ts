import { createHash, randomUUID } from 'node:crypto';
import {
  type List,
  type ListQuery,
  ProblemError,
  Profile,
  type ProfileChange,
  ProfileContents,
  type ProfileEntry,
  profileFormatVersion,
  profileLimits,
  type StoredProfile,
} from '@watch-and-learn/contracts';
import type { Keyring } from '../secrets/keyring.ts';
import { reseal } from '../secrets/rotation.ts';
import type { Collection } from '../store/store.ts';
import { bytesOf, fit, listSites, merge, unexpired } from './merge.ts';

/** Far more than can be live at once. A session that is dropped only sends its changes again. */
const rememberedSessions = 500;

/** A profile as a session holds on to it. */
export type ProfileLink = Pick<StoredProfile, 'id' | 'uid'>;

/** Made from the owner, so that no name can reach another user's profile. */
export function profileId(ownerId: string, name: string): string {
  const folded = name.toUpperCase().toLowerCase().normalize();
  return createHash('sha256')
    .update(JSON.stringify([ownerId, folded]))
    .digest('hex');
}

function contextOf({ id }: Pick<StoredProfile, 'id'>): string {
  return `profile ${id}`;
}

export function savedSeq({ saves }: StoredProfile, sessionKey: string): number {
  return saves.find((save) => save.sessionKey === sessionKey)?.seq ?? 0;
}

/** Users' profiles in the store. */
export class Profiles {
  readonly #stored: Collection<StoredProfile>;
  readonly #keyring: Keyring;

  constructor(stored: Collection<StoredProfile>, keyring: Keyring) {
    this.#stored = stored;
    this.#keyring = keyring;
  }

  /** By name. */
  async list(ownerId: string, { cursor, limit }: ListQuery): Promise<List<Profile>> {
    const all: Profile[] = [];
    for await (const profile of this.#each({ ownerId })) all.push(Profile.parse(profile));
    const rest = all
      .filter(({ name }) => !cursor || name.localeCompare(cursor) > 0)
      .sort((one, other) => one.name.localeCompare(other.name));
    return { items: rest.slice(0, limit), next: rest.length > limit ? rest[limit - 1]!.name : null };
  }

  async owned(ownerId: string, name: string): Promise<StoredProfile> {
    const profile = await this.#stored.get(profileId(ownerId, name));
    if (!profile) throw new ProblemError('not_found', `There is no profile "${name}".`);
    return profile;
  }

  /** Nothing once it has been deleted, even if another has taken its name. */
  async find({ id, uid }: ProfileLink): Promise<StoredProfile | undefined> {
    const profile = await this.#stored.get(id);
    return profile?.uid === uid ? profile : undefined;
  }

  /** Refuses a new name from a user who is at the limit. */
  async checkRoom(ownerId: string, name: string | undefined): Promise<void> {
    if (name === undefined) return;
    const others = await this.#stored.count({ ownerId, id: { not: profileId(ownerId, name) } });
    if (others < profileLimits.perUser) return;
    const detail = `There is no profile "${name}", and you have ${others}, which is the limit. Delete one first.`;
    throw new ProblemError('too_many_profiles', detail);
  }

  /** Makes an empty one if the name is new. */
  async open(ownerId: string, name: string): Promise<StoredProfile> {
    const id = profileId(ownerId, name);
    const existing = await this.#stored.get(id);
    if (existing) return existing;
    await this.checkRoom(ownerId, name);
    const createdAt = new Date().toISOString();
    const sealed = this.#seal(id, []);
    const profile = { id, ownerId, uid: randomUUID(), name, sites: [], bytes: 0, saves: [], createdAt, sealed };
    return (await this.#stored.insert(profile)) ? profile : this.open(ownerId, name);
  }

  entriesOf({ id, name, sealed }: StoredProfile): ProfileEntry[] {
    const contents = ProfileContents.safeParse(JSON.parse(this.#keyring.open(sealed, contextOf({ id })).toString()));
    if (contents.success) return unexpired(contents.data.entries, Date.now());
    throw new ProblemError(
      'profile_unreadable',
      `The profile "${name}" was saved by a newer release of Watch and Learn.`,
    );
  }

  /** Applies each of a session's changes once, however often it comes. False if the profile has been deleted. */
  async save(link: ProfileLink, sessionKey: string, changes: ProfileChange[]): Promise<boolean> {
    let exists = false;
    await this.#stored.update(link.id, (profile) => {
      exists = profile.uid === link.uid;
      const after = savedSeq(profile, sessionKey);
      const news = changes.filter(({ seq }) => seq > after);
      const last = news.at(-1);
      if (!exists || !last) return undefined;
      const others = profile.saves.filter((save) => save.sessionKey !== sessionKey);
      return {
        ...this.#rewritten(profile, (entries) => fit(unexpired(merge(entries, news), Date.now()), profileLimits.bytes)),
        saves: [...others, { sessionKey, seq: last.seq }].slice(-rememberedSessions),
        savedAt: new Date().toISOString(),
      };
    });
    return exists;
  }

  async forgetSite({ id, name, sites }: StoredProfile, site: string): Promise<void> {
    if (!sites.some((each) => each.site === site)) {
      throw new ProblemError('not_found', `The profile "${name}" holds nothing of ${site}.`);
    }
    await this.#stored.update(id, (profile) =>
      this.#rewritten(profile, (entries) => entries.filter((entry) => entry.site !== site)),
    );
  }

  remove({ id, uid }: ProfileLink): Promise<void> {
    return this.#stored.remove({ id, uid });
  }

  reseal(stopping: AbortSignal): Promise<number> {
    return reseal(this.#stored, { keyring: this.#keyring, contextOf, atOnce: 5, stopping });
  }

  /** A few at a time, since each can be megabytes. */
  async *#each(where: { ownerId?: string }): AsyncGenerator<StoredProfile> {
    for (let after: string | undefined; ;) {
      const profiles = await this.#stored.find({ where, after, limit: 5 });
      yield* profiles;
      after = profiles.at(-1)?.id;
      if (!after) return;
    }
  }

  #rewritten(profile: StoredProfile, change: (entries: ProfileEntry[]) => ProfileEntry[]): StoredProfile {
    const before = this.entriesOf(profile);
    const entries = change(before);
    return {
      ...profile,
      sites: listSites({ entries: before, sites: profile.sites }, entries, new Date().toISOString()),
      bytes: entries.length > 0 ? bytesOf(entries) : 0,
      sealed: this.#seal(profile.id, entries),
    };
  }

  #seal(id: string, entries: ProfileEntry[]): string {
    const contents: ProfileContents = { formatVersion: profileFormatVersion, entries };
    return this.#keyring.seal(JSON.stringify(contents), contextOf({ id }));
  }
}
