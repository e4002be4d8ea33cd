/**
 *   GET   /me/preferences    Preferences
 *   PATCH /me/preferences    PreferencesChange, Preferences
 */
import { z } from 'zod';
import { Id } from './common.ts';
import { ProfileName } from './profiles.ts';

/** Text that `Intl` accepts, as `spell` writes it. */
function knownToIntl(spell: (text: string) => string, expected: string): z.ZodType<string, string> {
  return z
    .string()
    .max(64)
    .transform((text, context) => {
      try {
        return spell(text);
      } catch {
        context.addIssue(`Expected ${expected}.`);
        return z.NEVER;
      }
    });
}

const Language = knownToIntl((text) => {
  const { baseName } = new Intl.Locale(text);
  // The grammar also allows long words, such as "english", which name no language.
  if (!/^(?!und)[a-z]{2,3}(-|$)/.test(baseName)) throw new RangeError(text);
  return baseName;
}, 'a BCP 47 language tag, such as en-GB');

const TimeZone = knownToIntl((text) => {
  const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions();
  // An offset is no IANA name.
  if (/^[+-]/.test(timeZone)) throw new RangeError(text);
  // Intl answers with older names, such as Asia/Calcutta for Asia/Kolkata.
  return timeZone.toLowerCase() !== text.toLowerCase() && /^[A-Z]\w+\/[A-Z]/.test(text) ? text : timeZone;
}, 'an IANA time zone, such as Europe/Berlin');

export const Preferences = z
  .object({
    language: z.string().optional().describe('BCP 47. The browsers of later sessions take it.'),
    timeZone: z.string().optional().describe('An IANA name. The browsers of later sessions take it.'),
    askBeforeRiskyActions: z.boolean().describe('The agent asks before it pays, deletes or sends unasked.'),
    defaultProfile: z.string().optional().describe('The profile that the UI names when it starts a session.'),
  })
  .meta({ id: 'Preferences', description: 'A user’s own settings.' });
export type Preferences = z.infer<typeof Preferences>;

/** What is left out stays, and `null` clears. */
export const PreferencesChange = z.strictObject({
  language: Language.nullish(),
  timeZone: TimeZone.nullish(),
  askBeforeRiskyActions: z.boolean().optional(),
  defaultProfile: ProfileName.nullish(),
});
export type PreferencesChange = z.infer<typeof PreferencesChange>;

/** Its `id` is its owner's. */
export const StoredPreferences = Preferences.extend({ id: Id, ownerId: Id });
export type StoredPreferences = z.infer<typeof StoredPreferences>;
