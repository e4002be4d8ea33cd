import { Preferences, PreferencesChange } from '@watch-and-learn/contracts';
import type { Api, Services } from '../services.ts';

export function preferenceRoutes(api: Api, { preferences }: Services): void {
  api.get('/me/preferences', { schema: { summary: 'Read your preferences', response: { 200: Preferences } } }, ({ user }) =>
    preferences.of(user.id),
  );

  api.patch(
    '/me/preferences',
    { schema: { summary: 'Change your preferences; null clears one', body: PreferencesChange, response: { 200: Preferences } } },
    ({ user, body }) => preferences.change(user.id, body),
  );
}
