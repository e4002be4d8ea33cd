import { existsSync } from 'node:fs';
import { parseSettings, Settings, SettingsError } from '@watch-and-learn/contracts';

/** Adds the working directory's `.env` to the environment, which wins, so that child processes see both. */
export function loadSettings(): Settings {
  try {
    if (existsSync('.env')) process.loadEnvFile('.env');
  } catch (error) {
    throw new SettingsError(`Could not read .env: ${(error as Error).message}`);
  }
  return parseSettings(Settings, process.env);
}
