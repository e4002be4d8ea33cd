import type { ReactNode } from 'react';
import { type Option, SelectField } from '../ui/field.tsx';
import { usePreferences } from './preferences.ts';
import { useProfiles } from './use-profiles.ts';

/** What a form starts from: the name of the user's default profile, or '' for none. */
export function useDefaultProfile(): string {
  const wanted = usePreferences()?.defaultProfile?.toLowerCase();
  return useProfiles().items?.find(({ name }) => name.toLowerCase() === wanted)?.name ?? '';
}

/** Shown only when there is a choice. */
export function ProfileField(field: { hint?: string; value: string; onChange: (name: string) => void }): ReactNode {
  const saved = useProfiles().items?.map(({ name }) => name) ?? [];
  const names = [...new Set([...saved, field.value])].filter(Boolean);
  if (names.length === 0) return null;
  const options = names.map((name): Option => [name, name]);
  return <SelectField label="Profile" options={[['', 'None: signed out'], ...options]} {...field} />;
}
