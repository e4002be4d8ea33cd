import { createHash } from 'node:crypto';
import { v7 as uuid } from 'uuid';

/** Sorts by `at` among other ids, and is the same on every replica, so that a second insert of it fails. */
export function derivedId(at: string, ...parts: string[]): string {
  const random = createHash('sha256')
    .update(JSON.stringify([at, ...parts]))
    .digest();
  return uuid({ msecs: Date.parse(at), random });
}
