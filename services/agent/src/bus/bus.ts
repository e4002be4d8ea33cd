/** Where a session's browser answers, and the audience of tokens for it. */
export interface Route {
  url: string;
  uid: string;
}

/** Holds only what can be rebuilt: any of it may be lost at any time. */
export interface Bus {
  /** Wakes the topic's readers, who then read the store. */
  notify(topic: string): void;
  /** Returns a function that unsubscribes. */
  subscribe(topic: string, listener: () => void): () => void;
  /** Takes a free lease, or renews the holder's own. */
  takeLease(name: string, holder: string, milliseconds: number): Promise<boolean>;
  releaseLease(name: string, holder: string): Promise<void>;
  getRoute(sessionKey: string): Promise<Route | undefined>;
  setRoute(sessionKey: string, route: Route | undefined): Promise<void>;
  close(): Promise<void>;
}
