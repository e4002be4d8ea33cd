/**
 * A profile keeps a person's sign-ins from one session to the next.
 *
 *   GET    /profiles                      List<Profile>
 *   GET    /profiles/:name                Profile
 *   DELETE /profiles/:name                204
 *   DELETE /profiles/:name/sites/:site    204; forgets one site
 *   PUT    /sessions/:id/profile          KeepProfileRequest, Session; or session_has_profile
 */
import { z } from 'zod';
import { Id, Timestamp } from './common.ts';

export const profileLimits = {
  perUser: 100,
  /** As JSON. Sealed, it is a third larger, which still fits a MongoDB document. */
  bytes: 10 * 1024 * 1024,
  /** The most that is kept of one origin's localStorage and IndexedDB together. */
  originCharacters: 2_000_000,
} as const;

export const ProfileName = z
  .string()
  .trim()
  .normalize()
  .max(100)
  .regex(/[\p{L}\p{N}]/u, 'A name needs a letter or a digit.')
  .regex(/^[^/\\\p{Cc}\p{Cs}]*$/u, 'A name cannot hold a slash or a control character.')
  .describe('The name of a profile. Letter case does not matter.');

export const ProfileSite = z.object({
  site: z.string().describe('A registrable domain such as example.co.uk, or a bare host or address.'),
  savedAt: Timestamp,
  incomplete: z.boolean().describe('Some of what the site stores was left out: too large, or not copyable.'),
});
export type ProfileSite = z.infer<typeof ProfileSite>;

export const Profile = z
  .object({
    name: z.string(),
    sites: z.array(ProfileSite),
    bytes: z.number().int(),
    createdAt: Timestamp,
    savedAt: Timestamp.optional().describe('Absent until a session has saved something.'),
  })
  .meta({ id: 'Profile', description: 'Saved sign-ins from which sessions can start.' });
export type Profile = z.infer<typeof Profile>;

/** A name in use gets the session's sign-ins beside its own. */
export const KeepProfileRequest = z.strictObject({ name: ProfileName });
export type KeepProfileRequest = z.infer<typeof KeepProfileRequest>;

/** Its `id` is made from its owner and name. */
export const StoredProfile = Profile.extend({
  id: Id,
  ownerId: Id,
  /** Tells it from a deleted profile of the same name. */
  uid: Id,
  /** The last change that it has of each session, kept with the contents so that none is applied twice. */
  saves: z.array(z.object({ sessionKey: Id, seq: z.number().int() })),
  /** `ProfileContents`, as JSON under the keyring. */
  sealed: z.string(),
});
export type StoredProfile = z.infer<typeof StoredProfile>;
