/** Much of a first request's time goes on compiling the code that serves it, so that is run once beforehand. */
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { ActionRequest, podTokenAlgorithm, startPageUrl } from '@watch-and-learn/contracts';
import type { ActionQueue } from './actions/action-queue.ts';

export async function openStartPageAsStep(actions: ActionQueue): Promise<void> {
  const step = { id: 'start', action: { type: 'navigate', url: startPageUrl }, effects: [] };
  const request = ActionRequest.parse({ id: 'start', runId: 'start', epoch: 0, action: { kind: 'step', step } });
  const { failure } = await actions.submit(request);
  if (failure) throw new Error(failure.message);
}

/** This process cannot sign a token, but one that is refused goes through most of the same code. */
export async function askOwnApi(address: string): Promise<void> {
  const parts = [JSON.stringify({ alg: podTokenAlgorithm }), '{}', '0'.repeat(64)];
  const token = parts.map((part) => Buffer.from(part).toString('base64url')).join('.');
  const request = get(`http://${address}/state`, { agent: false, headers: { authorization: `Bearer ${token}` } });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  response.resume();
}
