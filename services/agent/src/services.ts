import type { AgentTask, Settings, StoredSession } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { createAccounts } from './accounts/index.ts';
import { Membership } from './accounts/membership.ts';
import { createAgent, loadDemoImages } from './agent/index.ts';
import type { Services } from './api/services.ts';
import { AuditLog } from './audit/audit-log.ts';
import type { Background } from './background.ts';
import { createBatches } from './batches/index.ts';
import type { PodClient } from './browsers/pod-client.ts';
import { loadSites } from './commands/index.ts';
import { createFiles } from './files/index.ts';
import { createModel } from './model/index.ts';
import type { Platform } from './platforms/platform.ts';
import { UserPreferences } from './preferences/user-preferences.ts';
import { eraseUserData } from './retention/erase-user.ts';
import { ProfileKeeping } from './profiles/profile-keeping.ts';
import { Profiles } from './profiles/profiles.ts';
import { createRetrieval } from './retrieval/index.ts';
import { endsTrail, RunTrails } from './routines/from-run/run-trails.ts';
import { Library } from './routines/library.ts';
import { createPrecedence } from './runs/precedence.ts';
import { Teaching } from './routines/teaching.ts';
import type { Progress } from './runs/context.ts';
import { Engine } from './runs/engine.ts';
import { Planner } from './runs/planner.ts';
import { RunEndings } from './runs/run-endings.ts';
import { RunInbox } from './runs/run-inbox.ts';
import { RunRecords } from './runs/run-records.ts';
import { Runs } from './runs/runs.ts';
import { createScheduling } from './schedules/index.ts';
import { rotateKeys } from './secrets/rotation.ts';
import { Concealer } from './secrets/concealer.ts';
import { SavedSecrets } from './secrets/saved-secrets.ts';
import { EventLog } from './sessions/event-log.ts';
import { PodFollower } from './sessions/pod-follower.ts';
import { SessionMirror } from './sessions/session-mirror.ts';
import { SessionRecords } from './sessions/session-records.ts';
import { setUpBrowser, type SetupOutcome } from './sessions/session-setup.ts';
import { Sessions } from './sessions/sessions.ts';
import { logRunChange, logSessionChange } from './telemetry/log.ts';
import { Metrics } from './telemetry/metrics.ts';
import { ModelUsage } from './usage/usage.ts';
import { createWebhooks } from './webhooks/index.ts';

export async function createServices(
  settings: Settings,
  { store, bus, host, signingKey, keyring, secret, adminToken }: Platform,
  background: Background,
  log: Logger,
): Promise<Services & { metrics: Metrics; reconcile: () => Promise<void> }> {
  const publicUrl = settings.WL_PUBLIC_URL;
  const accounts = await createAccounts(settings, { store, bus, secret, adminToken }, background, log);
  const { users } = accounts;

  const preferences = new UserPreferences(store.preferences);
  const secrets = new SavedSecrets(store.secrets, keyring);
  const library = new Library(store, users);
  const retrieval = createRetrieval({ settings, routines: library, log });
  const model = createModel(settings);
  const demoImages = await loadDemoImages(settings);
  const usage = new ModelUsage(store.usage, settings.WL_MODEL_TOKENS_PER_DAY);
  const agent = createAgent({
    model,
    retrieval,
    routines: library,
    frames: store.frames,
    demoImages,
    usage,
    preferences,
  });

  const metrics = new Metrics();
  const events = new EventLog(store, bus);
  const sessionRecords = new SessionRecords(store, bus, events, (before, after) => {
    metrics.sessionChanged(before, after);
    logSessionChange(log, before, after);
  });
  metrics.gauge('wl_sessions_live', 'Live sessions, on all replicas.', () => sessionRecords.countLive());
  const pod = (session: StoredSession): Promise<PodClient> => sessions.pod(session);
  const concealer = new Concealer({
    pod,
    secrets,
    readySessions: (ownerId): Promise<StoredSession[]> => store.sessions.find({ where: { ownerId, status: 'ready' } }),
  });
  const teaching = new Teaching({
    pod,
    events,
    library,
    bus,
    secrets,
    concealer,
    maxSteps: settings.WL_MAX_RECORDED_STEPS,
  });
  const { files, sessionFiles, filesOfRun } = createFiles({ store, settings, events, secrets, pod });
  const follower = new PodFollower({ store, bus, events, records: sessionRecords, pod, secrets, sessionFiles, log });
  const profiles = new Profiles(store.profiles, keyring);
  const profileKeeping = new ProfileKeeping({ profiles, records: sessionRecords, bus, background, pod, log });
  const mirror: SessionMirror = new SessionMirror({
    records: sessionRecords,
    host,
    bus,
    background,
    async findUserId(email): Promise<string | undefined> {
      const user = await users.withEmail(email);
      return user?.disabled ? undefined : user?.id;
    },
    setUp: (session, route): Promise<SetupOutcome> =>
      setUpBrowser({ preferences, profiles, keeping: profileKeeping, signingKey }, session, route),
    onReady(session): void {
      background.run('follow a browser', () => follower.follow(session.id, background.stopping));
      profileKeeping.follow(session);
    },
    async beforeEnd(session): Promise<void> {
      const downloads = sessionFiles.keepRemaining(session).catch((err) => log.debug({ err }, 'No last downloads.'));
      await Promise.all([profileKeeping.saveNow(session), downloads]);
    },
    async onOver(session): Promise<void> {
      await endings.endWithSession(session);
      await teaching.endWithSession(session);
    },
  });
  const sessions: Sessions = new Sessions({
    records: sessionRecords,
    mirror,
    host,
    bus,
    background,
    signingKey,
    settings,
  });

  const webhooks = createWebhooks({ store, bus, keyring, settings, background, users, secrets });
  await rotateKeys(secrets, [profiles, webhooks.endpoints], background, log);
  const runRecords: RunRecords = new RunRecords(store, bus, events, (before, after) => {
    metrics.runChanged(before, after);
    logRunChange(log, before, after);
    webhooks.runChanged(before, after);
    if (endsTrail(before, after)) background.run("keep a run's steps", () => trails.end(after));
  });
  const trails = new RunTrails({
    async podOf({ sessionKey }): Promise<PodClient | undefined> {
      const session = await store.sessions.get(sessionKey);
      return session?.status === 'ready' ? pod(session).catch(() => undefined) : undefined;
    },
    records: runRecords,
    frames: store.frames,
    secrets,
    maxSteps: settings.WL_MAX_RECORDED_STEPS,
  });
  const endings = new RunEndings({ records: runRecords, sessionRecords, sessions, bus, background });
  const engine = new Engine({
    bus,
    records: runRecords,
    sessionRecords,
    events,
    frames: store.frames,
    usage,
    secrets,
    pod,
    whenLossIsNoticed: (key): Promise<StoredSession> => sessions.whenLossIsNoticed(key),
    trails,
    filesOfRun,
    advanceAgent: (task, context): Promise<Progress<AgentTask>> => agent.advance(task, context),
    hasModel: model !== undefined,
    repairParts: { model, usage, library, frames: store.frames },
    onFinished: (run): Promise<void> => endings.tidyUp(run),
    log,
  });
  const sites = await loadSites(settings.WL_SITES_FILE);
  const byPrecedence = createPrecedence(library, store.runs);
  const runParts = {
    ...{ records: runRecords, sessionRecords, sessions, endings },
    planner: new Planner({ sessions, sites, secrets, files, byPrecedence, preferences }),
    execute: (id: string): void => background.run('carry out a run', () => engine.execute(id, background.stopping)),
  };
  const runInbox = new RunInbox({ ...runParts, secrets, files });
  const runs = new Runs({ ...runParts, events, inbox: runInbox });
  const batches = createBatches({
    ...{ store, bus, background, keyring, settings, metrics, users, library, preferences, profiles, secrets, files },
    ...{ sessions, sessionRecords, runs, runRecords, endings, events },
  });
  const scheduling = createScheduling({
    ...{ store, bus, background, log, users, library, preferences, profiles, secrets, files },
    ...{ runs, batches, reportNotStarted: webhooks.reportNotStarted },
  });
  const eraseDataOf = (userId: string): Promise<void> => eraseUserData(store, userId);
  const membership = new Membership({ ...accounts, sessionRecords, sessions, eraseDataOf });

  return {
    store,
    bus,
    ...accounts,
    membership,
    audit: new AuditLog(store.audit),
    preferences,
    profiles,
    profileKeeping,
    files,
    sessionFiles,
    events,
    sessionRecords,
    sessions,
    runRecords,
    runs,
    runInbox,
    endings,
    batches,
    ...scheduling,
    webhooks,
    library,
    teaching,
    concealer,
    trails,
    secrets,
    usage,
    settings,
    retrieval,
    embedSoon: () => background.run('embed routines', () => retrieval.embedPending()),
    features: { model: model !== undefined, embeddings: settings.VOYAGE_API_KEY !== undefined },
    publicUrl,
    secret,
    metrics,
    async reconcile(): Promise<void> {
      const live = await sessionRecords.live();
      // Runs go on while the host is out of reach.
      await mirror.reconcile(live).finally(() => runs.reconcile(live));
      await membership.endSessionsOfLeavers(live);
    },
  };
}
