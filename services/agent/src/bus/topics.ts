export const topics = {
  /** The session, one of its runs or its event log changed. */
  session: (sessionKey: string): string => `session:${sessionKey}`,
  /** The session's run should look up from what it is doing: a stop, a takeover or a lost browser. */
  interruption: (sessionKey: string): string => `interruption:${sessionKey}`,
  /** The batch or one of its rows changed. */
  batch: (batchId: string): string => `batch:${batchId}`,
  /** One of the user's tokens or sign-ins has ended. */
  credentials: (userId: string): string => `credentials:${userId}`,
  /** A replica has left, so its runs and browsers have nobody. */
  replicaLeft: 'replica-left',
};
