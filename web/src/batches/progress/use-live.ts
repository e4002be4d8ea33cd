import useSWR, { type SWRResponse } from 'swr';
import { Refusal } from '../../api/client.ts';

const busyMs = 1_000;
const restingMs = 5_000;

/** Keeps asking, also through a restart of the service, after which a growing pause would leave the page stale. */
export function useLive<Data>(route: string | null, isBusy: boolean): SWRResponse<Data, Error> {
  return useSWR<Data, Error>(route, {
    refreshInterval: isBusy ? busyMs : restingMs,
    onErrorRetry(error, _route, _options, revalidate, { retryCount }) {
      if (error instanceof Refusal && error.problem.status < 500) return;
      setTimeout(() => void revalidate({ retryCount }), busyMs);
    },
  });
}
