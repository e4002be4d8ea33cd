import type { BetterAuthOptions, DBAdapterInstance } from 'better-auth';
import { generateRandomString } from 'better-auth/crypto';
import { getAuthTables } from 'better-auth/db';
import type { Db } from 'mongodb';
import { guarded } from './faults.ts';
import { ignoring, mongoCodes, type MongoConnection } from './mongo-connection.ts';

/** The library makes these too, but in the background, while two replicas could already be adding one address. */
async function makeIndexes(db: Pick<Db, 'collection'>, options: BetterAuthOptions): Promise<void> {
  for (const { modelName, fields } of Object.values(getAuthTables(options))) {
    for (const [field, { unique = false, index, required, fieldName = field }] of Object.entries(fields)) {
      if (unique ? required === false : !index) continue;
      await db
        .collection(modelName)
        .createIndex(fieldName, { unique, name: `${modelName}_${fieldName}_${unique ? 'uidx' : 'idx'}` })
        .catch(ignoring(mongoCodes.indexOptionsConflict));
    }
  }
}

/** Ids are text, as in SQLite: the adapter would otherwise replace any that is no ObjectId, such as a restored one. */
function withTextIds(options: BetterAuthOptions): BetterAuthOptions {
  const generateId = (): string => generateRandomString(32, 'a-z', 'A-Z', '0-9');
  return { ...options, advanced: { ...options.advanced, database: { ...options.advanced?.database, generateId } } };
}

export async function mongoAccounts(
  db: Pick<Db, 'collection'>,
  reach: MongoConnection['reach'],
  options: BetterAuthOptions,
): Promise<DBAdapterInstance> {
  const { mongodbAdapter } = await import('better-auth/adapters/mongodb');
  await reach(() => makeIndexes(db, options));
  return (finalOptions) => guarded(mongodbAdapter(db as Db)(withTextIds(finalOptions)), reach);
}
