import type { Settings, StoredRun, StoredSession } from '@watch-and-learn/contracts';
import { type Logger, pino, stdTimeFunctions } from 'pino';

export function createLog({ WL_LOG_LEVEL }: Settings): Logger {
  return pino({
    level: WL_LOG_LEVEL,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // A query can hold a sign-in link's token.
    serializers: { req: ({ method, url }: { method: string; url: string }) => ({ method, path: url.split('?')[0] }) },
  });
}

// These log ids and codes only: what people write and pages show stays out of the log.

export function logSessionChange(log: Logger, before: StoredSession, after: StoredSession): void {
  const { name: sessionId, ownerId: userId, status, reason } = after;
  if (status !== before.status) log.info({ sessionId, userId, status, reason }, 'A session changed.');
}

export function logRunChange(log: Logger, before: StoredRun, after: StoredRun): void {
  const { id: runId, sessionId, ownerId: userId, status, via, error } = after;
  if (status !== before.status)
    log.info({ runId, sessionId, userId, status, via, code: error?.code }, 'A run changed.');
}
