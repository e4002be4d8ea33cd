import { useState } from 'react';
import { toast } from 'sonner';

export interface PendingAction<Inputs extends unknown[]> {
  start: (...inputs: Inputs) => void;
  pending: boolean;
  error: Error | undefined;
}

/** Runs one request at a time. A failure is a toast, unless the caller shows `error` in place. */
export function useAction<Inputs extends unknown[]>(
  action: (...inputs: Inputs) => Promise<unknown>,
  failure: 'toast' | 'inline' = 'toast',
): PendingAction<Inputs> {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<Error>();

  function start(...inputs: Inputs): void {
    if (pending) return;
    setPending(true);
    setError(undefined);
    action(...inputs)
      .catch((thrown: Error) => (failure === 'toast' ? toast.error(thrown.message) : setError(thrown)))
      .finally(() => setPending(false));
  }

  return { start, pending, error };
}
