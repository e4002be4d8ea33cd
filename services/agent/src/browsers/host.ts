import type { SessionStatus } from '@watch-and-learn/contracts';
import type { Route } from '../bus/bus.ts';

/** Names can recur, so only the two together mean one session. */
export interface HostedId {
  name: string;
  uid: string;
}

export interface SessionState {
  status: SessionStatus;
  reason?: string;
  detail?: string;
}

export const deleted: SessionState = { status: 'ended', reason: 'Deleted' };

export interface SessionSpec {
  /** An email address. */
  owner: string;
  profile?: string;
}

/** A session as the place that runs its browser knows it. This is the truth; the store keeps a copy. */
export interface HostedSession extends HostedId, SessionSpec, SessionState {
  createdAt: string;
  /** While it is ready. */
  route?: Route;
}

/** A session in use is marked this often. */
export const markInUseMilliseconds = 5000;

/** Where browsers run. It ends sessions that are idle or too old. */
export interface BrowserHost {
  /** What has become of a session that the host no longer has. */
  readonly whenGone: SessionState;
  /** How long the host may take to notice that a browser has died. */
  readonly lossNoticeMilliseconds: number;
  /** Returns without waiting for the browser. */
  create(name: string, spec: SessionSpec): Promise<HostedSession>;
  /** Nothing only if it is certainly gone. */
  get(id: HostedId): Promise<HostedSession | undefined>;
  /** Costs no request, and may lag behind. */
  list(): HostedSession[];
  /** Destroys its browser. Watchers see it end with the reason `Deleted`. */
  remove(id: HostedId): Promise<void>;
  /** Cheap enough to call at every use. */
  markInUse(id: HostedId): Promise<void>;
  watch(listener: (session: HostedSession) => void): void;
  close(): Promise<void>;
}
