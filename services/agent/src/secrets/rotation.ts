/** Moving all that is encrypted to the first key, so that an older one can be dropped. */
import type { Logger } from 'pino';
import type { Background } from '../background.ts';
import type { Collection } from '../store/store.ts';
import type { Keyring } from './keyring.ts';

/** During a rollout, a replica that has not been replaced yet still seals with the old key. */
const rolloutMilliseconds = 10 * 60_000;

interface Sealing<Doc> {
  keyring: Keyring;
  contextOf: (doc: Doc) => string;
  /** How many documents are read at a time. */
  atOnce: number;
  stopping?: AbortSignal;
}

interface Resealable {
  /** Gives the number of documents whose key is missing. */
  reseal(stopping: AbortSignal): Promise<number>;
}

/** Counts the documents whose key is missing, and leaves those as they are. */
export async function reseal<Doc extends { id: string; sealed: string }>(
  stored: Collection<Doc>,
  { keyring, contextOf, atOnce, stopping }: Sealing<Doc>,
): Promise<number> {
  const isDue = ({ sealed }: Doc): boolean => keyring.canOpen(sealed) && !keyring.isCurrent(sealed);
  const moved = (doc: Doc): Doc | undefined =>
    isDue(doc) ? { ...doc, sealed: keyring.seal(keyring.open(doc.sealed, contextOf(doc)), contextOf(doc)) } : undefined;
  let locked = 0;
  let page: Doc[] = [];
  do {
    page = await stored.find({ where: {}, after: page.at(-1)?.id, limit: atOnce });
    locked += page.filter(({ sealed }) => !keyring.canOpen(sealed)).length;
    for (const { id } of page.filter(isDue)) await stored.update(id, moved);
  } while (page.length === atOnce && !stopping?.aborted);
  return locked;
}

/** Resolves once the saved secrets have moved. The others may be large, and move in the background. */
export async function rotateKeys(
  secrets: Resealable,
  others: Resealable[],
  background: Background,
  log: Logger,
): Promise<void> {
  const locked = await secrets.reseal(background.stopping);
  if (locked > 0) {
    const advice = 'To unlock them, put the key that encrypted them back in WL_ENCRYPTION_KEYS, after the new one.';
    log.warn({ locked }, `Saved secrets are locked, because their encryption key is missing. ${advice}`);
  }
  const what = 'move what is encrypted to the newest key';
  const move = async (all: Resealable[]): Promise<void> => {
    for (const each of all) await each.reseal(background.stopping);
  };
  background.run(what, () => move(others));
  // Keys change only with a restart, so one whole pass after the rollout is the last that is needed.
  let isDone = false;
  background.every(rolloutMilliseconds, what, async () => {
    if (!isDone) await move([secrets, ...others]);
    isDone = true;
  });
}
