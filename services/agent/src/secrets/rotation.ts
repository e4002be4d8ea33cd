import type { Logger } from 'pino';
import type { Background } from '../background.ts';
import type { SavedSecrets } from './saved-secrets.ts';

/** During a rollout, a replica that has not been replaced yet may still seal with the old key. */
const resealMilliseconds = 10 * 60_000;

/** Resolves once every secret that can be opened is under the first key. */
export async function keepSealed(secrets: SavedSecrets, background: Background, log: Logger): Promise<void> {
  const { locked } = await secrets.reseal();
  if (locked > 0) {
    const advice = 'To unlock them, put the key that encrypted them back in WL_ENCRYPTION_KEYS, after the new one.';
    log.warn({ locked }, `Saved secrets are locked, because their encryption key is missing. ${advice}`);
  }
  background.every(resealMilliseconds, 'move saved secrets to the newest key', () => secrets.reseal());
}
