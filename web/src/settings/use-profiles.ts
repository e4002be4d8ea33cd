import type { Profile } from '@watch-and-learn/contracts';
import { type PagedList, useList } from '../api/use-list.ts';

/** All that a user can have fit one page. */
export function useProfiles(): PagedList<Profile & { id: string }> {
  const profiles = useList<Profile>('/profiles', { limit: '200' });
  return { ...profiles, items: profiles.items?.map((profile) => ({ ...profile, id: profile.name })) };
}
