import type { BetterAuthOptions, DBAdapter } from 'better-auth';
import { getAdapter } from 'better-auth/db/adapter';
import type { Contents } from '../store.ts';

/** The sign-in library's records in its own terms, which are the same for every database. */
export async function accountRecords(contents: Contents, schema: BetterAuthOptions): Promise<DBAdapter> {
  return getAdapter({ ...schema, database: await contents.accountsDatabase(schema) });
}
