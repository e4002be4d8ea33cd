import { Preferences, type PreferencesChange, type StoredPreferences } from '@watch-and-learn/contracts';
import type { Collection } from '../store/store.ts';

const defaults: Preferences = { askBeforeRiskyActions: true };

export class UserPreferences {
  readonly #stored: Collection<StoredPreferences>;

  constructor(stored: Collection<StoredPreferences>) {
    this.#stored = stored;
  }

  async of(userId: string): Promise<Preferences> {
    return Preferences.parse((await this.#stored.get(userId)) ?? defaults);
  }

  async change(userId: string, change: PreferencesChange): Promise<Preferences> {
    const fields = Object.fromEntries(Object.entries(change).map(([name, value]) => [name, value ?? undefined]));
    await this.#stored.insert({ id: userId, ownerId: userId, ...defaults });
    return Preferences.parse(await this.#stored.update(userId, (current) => ({ ...current, ...fields })));
  }
}
