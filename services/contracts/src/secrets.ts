/**
 * A user's saved secrets. No route gives a value back.
 *
 *   GET    /secrets        a list of SavedSecret
 *   POST   /secrets        SaveSecretRequest; 201 SavedSecret; or secret_exists
 *   PUT    /secrets/:id    ReplaceSecretRequest; SavedSecret
 *   DELETE /secrets/:id    204
 */
import { z } from 'zod';
import { Id, openEnum, Timestamp } from './common.ts';
import { limits } from './limits.ts';

export const SecretName = z
  .string()
  .regex(/^[A-Za-z_][\w-]{0,63}$/, 'must be up to 64 letters, digits, _ or -, and begin with a letter or _')
  .describe('Unique among its owner’s secrets for one origin, whatever its letter case.');

/** `totp` is the seed of one-time codes. `other` is anything else that is typed as it is, such as a card number. */
export const SecretKind = openEnum(['password', 'totp', 'other']);
export type SecretKind = z.infer<typeof SecretKind>;

export const SavedSecret = z
  .object({
    id: Id,
    name: SecretName,
    origin: z.string().describe('The only place where it is typed, such as `https://wiki.example.com`.'),
    kind: SecretKind,
    locked: z
      .boolean()
      .describe('Its encryption key is missing. It works again once the key is back, or its value is replaced.'),
    createdAt: Timestamp,
    updatedAt: Timestamp,
  })
  .meta({ id: 'SavedSecret', description: 'A saved secret, without its value.' });
export type SavedSecret = z.infer<typeof SavedSecret>;

export const StoredSecret = SavedSecret.omit({ locked: true }).extend({ ownerId: Id, sealed: z.string() });
export type StoredSecret = z.infer<typeof StoredSecret>;

const SecretValue = z
  .string()
  .min(1)
  .max(limits.secretCharacters)
  .describe('For `totp`: the seed in base32, or an otpauth:// address.');

export const SaveSecretRequest = z.strictObject({
  name: SecretName,
  origin: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address, such as https://wiki.example.com' })
    .max(2000)
    .describe('Any address on the site; only its scheme, host and port are kept.'),
  kind: SecretKind.optional().describe('By default `totp` for an otpauth:// address, and otherwise `password`.'),
  value: SecretValue,
});
export type SaveSecretRequest = z.infer<typeof SaveSecretRequest>;

/** The origin cannot change, or whoever has a user's token could have their secrets typed anywhere. */
export const ReplaceSecretRequest = z.strictObject({ value: SecretValue });
export type ReplaceSecretRequest = z.infer<typeof ReplaceSecretRequest>;
