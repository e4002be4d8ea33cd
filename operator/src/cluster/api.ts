import type { V1ConfigMap, V1ObjectMeta, V1Pod } from '@kubernetes/client-node';
import type { BrowserSession } from '@watch-and-learn/contracts';

/** An object as the API server holds it. */
export interface Stored {
  metadata: { name: string; uid: string; resourceVersion: string; managedFields?: unknown };
}
export type Pod = V1Pod & Stored;
export type ConfigMap = V1ConfigMap & Stored;

export type WatchEvent<Item> =
  { type: 'ADDED' | 'MODIFIED' | 'DELETED'; item: Item } | { type: 'BOOKMARK'; item: Stored };

export interface Watchable<Item> {
  /** Holds every write that was answered before the call. */
  list(): Promise<{ items: Item[]; version: string }>;
  /** Resolves when the server ends the watch in the usual way. */
  watch(version: string, onEvent: (event: WatchEvent<Item>) => void): Promise<void>;
}

/** A merge patch that the server refuses unless the object is still at `resourceVersion`. */
export interface MetadataPatch {
  resourceVersion: string;
  labels?: Record<string, string | null>;
  ownerReferences?: V1ObjectMeta['ownerReferences'];
}

export interface Objects<Item> extends Watchable<Item> {
  read(name: string): Promise<Item | undefined>;
  patch(name: string, metadata: MetadataPatch): Promise<Item>;
  delete(name: string, preconditions: { uid: string; resourceVersion?: string }): Promise<void>;
}

export interface Notice {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

export interface Reference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
}

/** All that the reconcilers ask of Kubernetes, in one namespace. */
export interface ClusterApi {
  pods: Objects<Pod> & { create(pod: V1Pod): Promise<Pod> };
  sessions: Objects<BrowserSession> & { replaceStatus(session: BrowserSession): Promise<BrowserSession> };
  /** The one ConfigMap that holds the pod template. */
  templates: Watchable<ConfigMap>;
  recordEvent(about: Reference, notice: Notice): Promise<void>;
}

/** An error that the server answered with. */
export class ServerError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** The server said no, so the request had no effect. After any other error, it may or may not have. */
export class Refusal extends ServerError {}

/** The object has changed or gone since it was seen. */
export function isOutdated(error: unknown): boolean {
  return error instanceof Refusal && (error.code === 404 || error.code === 409);
}
