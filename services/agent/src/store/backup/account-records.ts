import type { BetterAuthOptions, DBAdapter } from 'better-auth';
import type { Contents } from '../store.ts';

/** The sign-in library's records in its own terms, which are the same for every database. */
export async function accountRecords(contents: Contents, schema: BetterAuthOptions): Promise<DBAdapter> {
  return (await contents.accountsDatabase(schema))(schema);
}
