import type { KeyObject } from 'node:crypto';
import { ProblemError, type ProblemCode, ProfileName, type StoredSession } from '@watch-and-learn/contracts';
import { PodClient } from '../browsers/pod-client.ts';
import type { Route } from '../bus/bus.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import { linkFields, type ProfileKeeping } from '../profiles/profile-keeping.ts';
import type { Profiles } from '../profiles/profiles.ts';

const setupMilliseconds = 20_000;
/** Trying again cannot help with these. */
const lastingProblems: ProblemCode[] = [
  'invalid_request',
  'not_found',
  'too_large',
  'too_many_profiles',
  'encryption_key_missing',
  'profile_unreadable',
];

export interface SessionSetupOptions {
  preferences: UserPreferences;
  profiles: Profiles;
  keeping: ProfileKeeping;
  signingKey: KeyObject;
}

export type SetupOutcome = { fields: Partial<StoredSession> } | { failure: string };

/** Gives a warm browser its user's language, time zone and profile. Rejects if it is worth trying again. */
export async function setUpBrowser(
  options: SessionSetupOptions,
  session: StoredSession,
  route: Route,
): Promise<SetupOutcome> {
  try {
    return { fields: await setUp(options, session, route) };
  } catch (error) {
    if (!(error instanceof ProblemError && lastingProblems.includes(error.code))) throw error;
    return { failure: `The browser could not be set up. ${error.message}` };
  }
}

async function setUp(
  { preferences, profiles, keeping, signingKey }: SessionSetupOptions,
  { ownerId, profile: given }: StoredSession,
  route: Route,
): Promise<Partial<StoredSession>> {
  const { language, timeZone } = await preferences.of(ownerId);
  const name = given === undefined ? undefined : checkedName(given);
  if (!language && !timeZone && !name) return {};

  if (name) await keeping.catchUp(ownerId, name);
  const profile = name ? await profiles.open(ownerId, name) : undefined;
  const setup = { language, timeZone, profile: profile && profiles.entriesOf(profile) };
  await new PodClient(route, signingKey).setUp(setup, AbortSignal.timeout(setupMilliseconds));
  return profile ? linkFields(profile) : {};
}

/** A name in a BrowserSession has not been through the API. */
function checkedName(given: string): string {
  const { data, error } = ProfileName.safeParse(given);
  if (error) throw new ProblemError('invalid_request', `"${given}" cannot be a profile. ${error.issues[0]?.message}`);
  return data;
}
