import type { KeyObject } from 'node:crypto';
import type { AgentTask, Routine, Settings, StoredSession, User } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { createAuth } from './accounts/auth.ts';
import { Tokens } from './accounts/tokens.ts';
import { Users } from './accounts/users.ts';
import { createAgent, loadDemoImages } from './agent/index.ts';
import type { Services } from './api/services.ts';
import type { Background } from './background.ts';
import type { BrowserHost } from './browsers/host.ts';
import type { PodClient } from './browsers/pod-client.ts';
import type { Bus } from './bus/bus.ts';
import { loadSites } from './commands/index.ts';
import { createModel } from './model/index.ts';
import { createRetrieval } from './retrieval/index.ts';
import { Library } from './routines/library.ts';
import { Teaching } from './routines/teaching.ts';
import type { Progress } from './runs/context.ts';
import { Engine } from './runs/engine.ts';
import { RunEndings } from './runs/run-endings.ts';
import { RunRecords } from './runs/run-records.ts';
import { Runs } from './runs/runs.ts';
import { EventLog } from './sessions/event-log.ts';
import { PodFollower } from './sessions/pod-follower.ts';
import { SessionRecords } from './sessions/session-records.ts';
import { Sessions } from './sessions/sessions.ts';
import type { Store } from './store/store.ts';

/** What differs between one machine and a cluster. */
export interface Platform {
  store: Store;
  bus: Bus;
  host: BrowserHost;
  /** Signs the tokens that browser processes accept. */
  signingKey: KeyObject;
  secret: string;
  adminToken: string;
}

export async function createServices(
  settings: Settings,
  { store, bus, host, signingKey, secret, adminToken }: Platform,
  background: Background,
  log: Logger,
): Promise<Services & { administrator: User }> {
  const publicUrl = settings.WL_PUBLIC_URL;
  const auth = await createAuth(store, secret, publicUrl);
  const users = new Users(auth);
  const administrator = await users.firstAdministrator(settings.WL_ADMIN_EMAIL);
  const tokens = new Tokens(store.tokens, administrator.id, adminToken);

  const library = new Library(store);
  const retrieval = createRetrieval({ settings, routines: library, log });
  const model = createModel(settings);
  const demoImages = await loadDemoImages(settings);
  const agent = createAgent({ model, retrieval, routines: library, frames: store.frames, demoImages });

  const events = new EventLog(store, bus);
  const sessionRecords = new SessionRecords(store, bus, events);
  const pod = (session: StoredSession): Promise<PodClient> => sessions.pod(session);
  const follower = new PodFollower({ store, bus, events, records: sessionRecords, pod, log });
  const sessions: Sessions = new Sessions({
    records: sessionRecords,
    host,
    bus,
    background,
    signingKey,
    maxSessions: settings.WL_MAX_SESSIONS,
    findUserId: async (email): Promise<string | undefined> => (await users.withEmail(email))?.id,
    onReady: ({ id }): void => background.run('follow a browser', () => follower.follow(id, background.stopping)),
    onOver: (session): Promise<void> => endings.endWithSession(session),
  });

  const runRecords = new RunRecords(store, bus, events);
  const endings = new RunEndings({ records: runRecords, sessionRecords, sessions, bus, background });
  const engine = new Engine({
    bus,
    records: runRecords,
    sessions: sessionRecords,
    events,
    frames: store.frames,
    pod,
    advanceAgent: (task, context): Promise<Progress<AgentTask>> => agent.advance(task, context),
    hasModel: model !== undefined,
    onFinished: (run): Promise<void> => endings.tidyUp(run),
    log,
  });
  const runs = new Runs({
    records: runRecords,
    sessionRecords,
    sessions,
    endings,
    events,
    sites: await loadSites(settings.WL_SITES_FILE),
    routinesOf: (ownerId): Promise<Routine[]> => library.list(ownerId),
    execute: (id): void => background.run('carry out a run', () => engine.execute(id, background.stopping)),
  });

  return {
    store,
    bus,
    auth,
    users,
    tokens,
    events,
    sessionRecords,
    sessions,
    runRecords,
    runs,
    endings,
    library,
    teaching: new Teaching({ pod, events, library, bus }),
    retrieval,
    embedSoon: () => background.run('embed routines', () => retrieval.embedPending()),
    features: { model: model !== undefined, embeddings: settings.VOYAGE_API_KEY !== undefined },
    publicUrl,
    secret,
    administrator,
  };
}
