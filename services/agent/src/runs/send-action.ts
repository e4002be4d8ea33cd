import { setTimeout as sleep } from 'node:timers/promises';
import { type ActionRequest, type ActionResult, limits, ProblemError } from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';

const mostSilences = 5;
const resendMilliseconds = 400;
const probeMilliseconds = 10_000;
/** The site may take a while to begin a download, and the browser process to give up on it. */
const longestMilliseconds = (limits.downloadMinutes + 5) * 60_000;

/**
 * Sending again is safe, since the browser process answers a repeated id with the first result. An action that
 * downloads can outlast many requests, so a lost one counts only if the process answers nothing else either.
 */
export async function sendAction(
  pod: Pick<PodClient, 'act' | 'state'>,
  request: ActionRequest,
  signal: AbortSignal,
): Promise<ActionResult> {
  const deadline = Date.now() + longestMilliseconds;
  for (let silences = 0; ;) {
    try {
      return await pod.act(request);
    } catch (error) {
      if (!(error instanceof ProblemError) || error.code !== 'browser_unreachable') throw error;
      await pod.state(AbortSignal.any([signal, AbortSignal.timeout(probeMilliseconds)])).catch(() => silences++);
      if (silences === mostSilences || signal.aborted || Date.now() > deadline) throw error;
      await sleep(resendMilliseconds);
    }
  }
}
