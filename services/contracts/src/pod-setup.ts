/**
 * The part of the protocol in `pod.ts` that makes a warm browser one user's.
 *
 *   POST /setup              PodSetup; 204. A repeat waits for the first, and changes nothing
 *   POST /profile/keep       204; from now on, all that the browser holds counts as changed
 *   POST /profile/changes    ProfileChangesRequest, ProfileChange[]
 */
import { z } from 'zod';

/** Raise it for any change to what an entry's `id` or `value` means. */
export const profileFormatVersion = 1;

/** One cookie, localStorage item or IndexedDB database. Only the browser process reads `id` and `value`. */
export const ProfileEntry = z.object({
  id: z.string(),
  site: z.string(),
  /** Null if it was left out. */
  value: z.string().nullable(),
  /** As `Date.now()`. */
  expiresAt: z.number().optional(),
});
export type ProfileEntry = z.infer<typeof ProfileEntry>;

export const PodSetup = z.object({
  language: z.string().optional(),
  timeZone: z.string().optional(),
  /** What to start with. If present, the browser keeps track of changes to it. */
  profile: z.array(ProfileEntry).optional(),
});
export type PodSetup = z.infer<typeof PodSetup>;

export const ProfileChange = z.discriminatedUnion('kind', [
  z.object({ seq: z.number().int(), kind: z.literal('set'), entry: ProfileEntry }),
  /** The same value, with another expiry. */
  z.object({ seq: z.number().int(), kind: z.literal('renewed'), entry: ProfileEntry }),
  z.object({ seq: z.number().int(), kind: z.literal('removed'), id: z.string() }),
]);
export type ProfileChange = z.infer<typeof ProfileChange>;

/** Answered with the oldest changes after `after`, in order. Ask again until there are none. */
export const ProfileChangesRequest = z.object({
  /** Also tells the browser that all up to here is saved, which it waits for before it ends. */
  after: z.number().int(),
  /** `fresh` looks at the browser first, `known` does not, and `next` waits a while if there is no change. */
  which: z.enum(['fresh', 'known', 'next']),
});
export type ProfileChangesRequest = z.infer<typeof ProfileChangesRequest>;

/** What a stored profile holds under its seal. */
export const ProfileContents = z.object({
  formatVersion: z.literal(profileFormatVersion),
  entries: z.array(ProfileEntry),
});
export type ProfileContents = z.infer<typeof ProfileContents>;
