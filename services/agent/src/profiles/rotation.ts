import type { Background } from '../background.ts';
import type { Profiles } from './profiles.ts';

/** Once at start is not enough: during a rollout, a replica that is still to be replaced seals with the old key. */
const resealMilliseconds = 60 * 60_000;

export function keepProfilesSealed(profiles: Profiles, background: Background): void {
  const resealNow = background.every(resealMilliseconds, 'move profiles to the newest key', () =>
    profiles.reseal(background.stopping),
  );
  resealNow();
}
