import type { Settings, StoredRun, StoredSession } from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import type { EventLog } from '../sessions/event-log.ts';
import type { Store } from '../store/store.ts';
import { RunFiles } from './run-files.ts';
import { SessionFiles } from './session-files.ts';
import { UserFiles } from './user-files.ts';

export interface FileServices {
  files: UserFiles;
  sessionFiles: SessionFiles;
  filesOfRun: (run: StoredRun, pod: PodClient) => RunFiles;
}

interface FileParts {
  store: Store;
  settings: Settings;
  events: EventLog;
  secrets: SavedSecrets;
  pod: (session: StoredSession) => Promise<PodClient>;
}

export function createFiles({ store, settings, events, secrets, pod }: FileParts): FileServices {
  const files = new UserFiles(store, settings);
  const sessionFiles = new SessionFiles({ files, events, secrets, pod });
  return {
    files,
    sessionFiles,
    filesOfRun: (run, client) => new RunFiles({ files, sessionFiles, events }, run, client),
  };
}
