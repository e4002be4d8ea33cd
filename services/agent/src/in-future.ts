/** As times are stored. */
export function inFuture(milliseconds: number): string {
  return new Date(Date.now() + milliseconds).toISOString();
}
