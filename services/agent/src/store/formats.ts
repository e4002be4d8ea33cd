import { ProblemError, SettingsError, storeFormatVersion } from '@watch-and-learn/contracts';
import type { CollectionName } from './store.ts';

export type AnyDocument = { id: string } & Record<string, unknown>;

/** Brings one collection's documents from the format before `to`. It sees one document, and keeps its id. */
export interface Migration {
  to: number;
  collection: CollectionName;
  change: (doc: AnyDocument) => AnyDocument;
}

export interface Format {
  version: number;
  /** In the order of `to`. */
  migrations: Migration[];
}

export const currentFormat: Format = { version: storeFormatVersion, migrations: [] };

export function refuseNewer(holder: string, found: number, { version }: Format): void {
  if (found <= version) return;
  throw new SettingsError(
    `${holder} holds data in format ${found}, from a newer release; this one reads up to format ${version}. ` +
      'Upgrade Watch and Learn.',
  );
}

/** The collection's documents in an older format than this need rewriting. 0 if none ever do. */
export function lastChangeOf(collection: CollectionName, { migrations }: Format): number {
  return migrations.findLast((migration) => migration.collection === collection)?.to ?? 0;
}

/** Every read goes through this, so a document is right even before its turn to be rewritten has come. */
export function upgraded(doc: AnyDocument, collection: CollectionName, written: number, format: Format): AnyDocument {
  if (written > format.version) {
    throw new ProblemError('unavailable', 'Watch and Learn is being upgraded. Try again soon.');
  }
  return format.migrations
    .filter((migration) => migration.collection === collection && migration.to > written)
    .reduce((older, { change }) => change(older), doc);
}
