import { setTimeout as delay } from 'node:timers/promises';
import type { Run, Session } from '@watch-and-learn/contracts';
import { request, Unreachable } from './client.ts';
import type { Connection } from './connect.ts';

const outageSeconds = 15;
const farewellSeconds = 10;

export const sessionPath = (id: string): string => `/sessions/${encodeURIComponent(id)}`;
const runPath = (id: string): string => `/runs/${encodeURIComponent(id)}`;

/** The routes that the commands use. */
export class Api {
  readonly connection: Connection;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  /** Answers at once, so that the caller knows which session to end however early it is interrupted. */
  createSession(profile?: string): Promise<Session> {
    return request(this.connection, 'POST', '/sessions?wait=0', { body: { profile } });
  }

  session(id: string, waitSeconds: number, signal: AbortSignal): Promise<Session> {
    return request(this.connection, 'GET', `${sessionPath(id)}?wait=${waitSeconds}`, { signal });
  }

  endSession(id: string): Promise<unknown> {
    return request(this.connection, 'DELETE', sessionPath(id), { signal: AbortSignal.timeout(farewellSeconds * 1000) });
  }

  sendMessage(sessionId: string, text: string): Promise<Run> {
    return request(this.connection, 'POST', `${sessionPath(sessionId)}/messages`, { body: { text } });
  }

  /** Outlasts a short outage, as the run does when a replica is replaced. */
  async run(id: string, waitSeconds: number, signal: AbortSignal): Promise<Run> {
    for (let seconds = 0; ; seconds += 1) {
      try {
        return await request<Run>(this.connection, 'GET', `${runPath(id)}?wait=${waitSeconds}`, { signal });
      } catch (error) {
        if (!(error instanceof Unreachable) || seconds === outageSeconds) throw error;
        await delay(1000, undefined, { signal });
      }
    }
  }

  resumeRun(id: string, text: string | undefined): Promise<Run> {
    return request(this.connection, 'POST', `${runPath(id)}/resume`, { body: { text } });
  }

  stopRun(id: string): Promise<Run> {
    return request(this.connection, 'POST', `${runPath(id)}/stop`, {
      signal: AbortSignal.timeout(farewellSeconds * 1000),
    });
  }
}
