/** WebSocket close codes. Clients reconnect after any code but 4000 to 4099. */
export const closeCodes = {
  serviceRestarting: 1012,
  browserUnreachable: 1013,
  sessionEnded: 4000,
  controlsTakenBack: 4001,
  controlsTakenElsewhere: 4002,
  /** The token or sign-in that opened the socket no longer holds. */
  signedOut: 4003,
} as const;

export function mayReconnect(code: number): boolean {
  return code < 4000 || code > 4099;
}
