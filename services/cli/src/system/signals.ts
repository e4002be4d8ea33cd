const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Handles the signals that would end this process, until the function returned is called.
 * One Ctrl-C can arrive several times: from the terminal, and through npm and the launcher.
 */
export function onEndingSignal(handle: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of endingSignals) process.on(signal, handle);
  return () => {
    for (const signal of endingSignals) process.off(signal, handle);
  };
}

/** Aborts on a signal that would have ended this process. */
export function interruption(): AbortController {
  const interrupted = new AbortController();
  onEndingSignal(() => interrupted.abort());
  return interrupted;
}
