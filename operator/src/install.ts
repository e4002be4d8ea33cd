import { SettingsError } from '@watch-and-learn/contracts';
import { makeDatabaseUser } from './install/database-user.ts';
import { testRelease } from './install/release-test.ts';
import { writeSecrets } from './install/write-secrets.ts';

/** The chart's one-off jobs. Each takes what it needs from the environment. */
const jobs = new Map<string | undefined, (environment: NodeJS.ProcessEnv) => Promise<void>>([
  ['secrets', writeSecrets],
  ['database-user', makeDatabaseUser],
  ['test', testRelease],
]);

try {
  const job = jobs.get(process.argv[2]);
  if (!job) throw new SettingsError(`Name a job: ${[...jobs.keys()].join(', ')}.`);
  await job(process.env);
} catch (error) {
  const { message, cause } = error as Error;
  console.error(cause instanceof Error ? `${message}: ${cause.message}` : message);
  // The chart retries a job unless it ends with 2.
  process.exitCode = error instanceof SettingsError ? 2 : 1;
}
