import type { Preferences } from '@watch-and-learn/contracts';
import useSWR, { mutate } from 'swr';
import { get, request } from '../api/client.ts';

const route = '/me/preferences';

type Change = { [Name in keyof Preferences]?: Preferences[Name] | null };

/** A newcomer's browsers take the language and time zone of their own. */
export async function loadPreferences(): Promise<Preferences> {
  const known = await get<Preferences>(route);
  if (known.language && known.timeZone) return known;
  const { language = navigator.language, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone } = known;
  return request<Preferences>('PATCH', route, { language, timeZone }).catch(() => known);
}

export function usePreferences(): Preferences | undefined {
  return useSWR(route, loadPreferences).data;
}

export async function changePreferences(change: Change): Promise<void> {
  await mutate(route, await request<Preferences>('PATCH', route, change), { revalidate: false });
}
