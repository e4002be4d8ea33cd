import { isSessionOver, type Session } from '@watch-and-learn/contracts';
import type { Api } from '../api/api.ts';
import { CommandError } from '../command.ts';

export function describeEnd(session: Session): string {
  return `The session has ${session.status}. ${session.detail ?? session.reason ?? ''}`.trimEnd();
}

export async function usableSession(api: Api, id: string, signal: AbortSignal): Promise<Session> {
  for (;;) {
    const session = await api.session(id, 25, signal);
    if (isSessionOver(session)) throw new CommandError(describeEnd(session));
    if (session.status !== 'starting') return session;
  }
}
