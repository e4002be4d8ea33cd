import { Preferences, PreferencesChange } from '@watch-and-learn/contracts';
import type { Api, Services } from '../services.ts';

export function preferenceRoutes(api: Api, { preferences, schedules, audit }: Services): void {
  api.get(
    '/me/preferences',
    { schema: { summary: 'Read your preferences', response: { 200: Preferences } } },
    ({ user }) => preferences.of(user.id),
  );

  api.patch(
    '/me/preferences',
    {
      schema: {
        summary: 'Change your preferences; null clears one',
        body: PreferencesChange,
        response: { 200: Preferences },
      },
    },
    async (request) => {
      const { user, body } = request;
      const changed = await preferences.change(user.id, body);
      await schedules.followTimeZone(user.id);
      const details = Object.fromEntries(Object.entries(body).map(([name, value]) => [name, String(value ?? '')]));
      await audit.record(request, 'user.preferences_changed', user.id, details);
      return changed;
    },
  );
}
