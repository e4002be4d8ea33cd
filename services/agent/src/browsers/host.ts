import type { SessionStatus } from '@watch-and-learn/contracts';
import type { Route } from '../bus/bus.ts';

/** A session as the place that runs its browser knows it. This is the truth; the store keeps a copy. */
export interface HostedSession {
  name: string;
  uid: string;
  /** An email address. */
  owner: string;
  createdAt: string;
  status: SessionStatus;
  reason?: string;
  detail?: string;
  /** Once it is ready. */
  route?: Route;
}

/** Where browsers run. */
export interface BrowserHost {
  /** Returns without waiting for the browser. */
  create(name: string, owner: string): Promise<HostedSession>;
  get(name: string): Promise<HostedSession | undefined>;
  /** Destroys its browser. Watchers see it end with the reason `Deleted`. */
  remove(name: string): Promise<void>;
  watch(listener: (session: HostedSession) => void): void;
  close(): Promise<void>;
}
