import type { Me, Settings, User } from '@watch-and-learn/contracts';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Credential } from '../accounts/credentials.ts';
import type { Accounts } from '../accounts/index.ts';
import type { Membership } from '../accounts/membership.ts';
import type { AuditLog } from '../audit/audit-log.ts';
import type { Batches } from '../batches/batches.ts';
import type { Bus } from '../bus/bus.ts';
import type { SessionFiles } from '../files/session-files.ts';
import type { UserFiles } from '../files/user-files.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import type { ProfileKeeping } from '../profiles/profile-keeping.ts';
import type { Profiles } from '../profiles/profiles.ts';
import type { Retrieval } from '../retrieval/index.ts';
import type { RunTrails } from '../routines/from-run/run-trails.ts';
import type { Library } from '../routines/library.ts';
import type { Teaching } from '../routines/teaching.ts';
import type { RunEndings } from '../runs/run-endings.ts';
import type { RunInbox } from '../runs/run-inbox.ts';
import type { RunRecords } from '../runs/run-records.ts';
import type { Runs } from '../runs/runs.ts';
import type { Scheduling } from '../schedules/index.ts';
import type { Concealer } from '../secrets/concealer.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { EventLog } from '../sessions/event-log.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { Store } from '../store/store.ts';
import type { ModelUsage } from '../usage/usage.ts';
import type { Webhooks } from '../webhooks/index.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** All that routes may call. */
export interface Services extends Accounts, Scheduling {
  store: Store;
  bus: Bus;
  membership: Membership;
  audit: AuditLog;
  preferences: UserPreferences;
  profiles: Profiles;
  profileKeeping: ProfileKeeping;
  files: UserFiles;
  sessionFiles: SessionFiles;
  events: EventLog;
  sessionRecords: SessionRecords;
  sessions: Sessions;
  runRecords: RunRecords;
  runs: Runs;
  runInbox: RunInbox;
  endings: RunEndings;
  batches: Batches;
  library: Library;
  teaching: Teaching;
  concealer: Concealer;
  trails: RunTrails;
  secrets: SavedSecrets;
  usage: ModelUsage;
  webhooks: Webhooks;
  settings: Settings;
  retrieval: Retrieval;
  embedSoon: () => void;
  features: Me['features'];
  publicUrl: string | undefined;
  /** The installation's own secret, from which keys are derived. */
  secret: string;
}

declare module 'fastify' {
  interface FastifyInstance {
    /** Aborts when the server stops taking requests. */
    closing: AbortSignal;
  }
  interface FastifyRequest {
    user: User;
    credential: Credential;
  }
  interface FastifyContextConfig {
    /** Needs no sign-in. */
    public?: boolean;
    /** Anyone else gets a 403. */
    administrators?: boolean;
  }
}
