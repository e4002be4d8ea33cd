import { isOutdated, type Objects, type Stored } from './api.ts';
import type { Cache } from './cache.ts';

/** Asks the server, not the cache. Another object of the same name does not count. */
export async function readAgain<Item extends Stored>(
  objects: Objects<Item>,
  cache: Cache<Item>,
  { name, uid }: { name: string; uid: string },
): Promise<Item | undefined> {
  const item = await objects.read(name);
  if (item?.metadata.uid !== uid) {
    cache.forget(uid);
    return undefined;
  }
  cache.remember(item);
  return item;
}

/**
 * Makes a guarded write to `item` (one that answers with nothing is a deletion), and leaves the cache knowing the
 * outcome. Resolves to false if the guard refused it.
 */
export async function writeGuarded<Item extends Stored>(
  objects: Objects<Item>,
  cache: Cache<Item>,
  item: Item,
  write: () => Promise<Item | void>,
): Promise<boolean> {
  try {
    const written = await write();
    if (written) cache.remember(written);
    else cache.forget(item.metadata.uid);
    return true;
  } catch (error) {
    if (!isOutdated(error)) throw error;
    await readAgain(objects, cache, item.metadata);
    return false;
  }
}
