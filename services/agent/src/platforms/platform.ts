import type { KeyObject } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import type { BrowserHost } from '../browsers/host.ts';
import type { Bus } from '../bus/bus.ts';
import type { Keyring } from '../secrets/keyring.ts';
import type { Store } from '../store/store.ts';

/** What differs between one machine and a cluster. */
export interface Platform {
  store: Store;
  bus: Bus;
  host: BrowserHost;
  /** Signs the tokens that browser processes accept. */
  signingKey: KeyObject;
  keyring: Keyring;
  secret: string;
  adminToken: string;
}

export interface OpenPlatform extends Platform {
  /** How long to go on serving after being asked to stop. */
  drainSeconds: number;
  /** A cluster's logs are read by more people than may sign in. */
  showsSignInLink: boolean;
  /** In a cluster the operator keeps the pool, and reports it. */
  poolSize?: () => number;
  onListening?(address: AddressInfo): void;
  /** After the store is closed. */
  release?(): void;
}
