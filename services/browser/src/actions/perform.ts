import type { ActionRequest, ActionResult, Failure, PodAction } from '@watch-and-learn/contracts';
import { ActionFailure } from '../action-failure.ts';
import { asOneCall } from '../chromium/as-one-call.ts';
import type { FileAftermath } from '../files/aftermath.ts';
import type { Observer } from '../observer.ts';
import type { Performed, Steps } from '../parts.ts';
import type { LiveScreen } from '../screen/live-screen.ts';
import { startAfresh } from '../tabs/afresh.ts';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { dialogInTheWay } from '../tabs/dialogs.ts';
import type { BrowserTools } from '../tools/browser-tools.ts';
import { capped } from '../tools/capped.ts';
import { unlessAborted, within } from '../waiting.ts';
import { watchPageFor } from './page-watch.ts';

/** How long a stopped action may take to say whether it had acted. */
const stopMilliseconds = 300;

/** Such a page cannot say where its secret fields are. */
const pageFaults: Failure['code'][] = ['page_unresponsive', 'page_crashed'];

export interface Performers {
  tabs: BrowserTabs;
  screen: LiveScreen;
  steps: Steps;
  tools: BrowserTools;
  observer: Observer;
  aftermath: FileAftermath;
}

function answersDialog(action: PodAction): boolean {
  return action.kind === 'step' ? action.step.action.type === 'dialog' : action.name === 'browser_handle_dialog';
}

function failureOf(error: unknown): Failure {
  if (error instanceof ActionFailure) return { code: error.code, message: error.message };
  console.error(error);
  return { code: 'internal', message: `The browser process failed: ${String(error).split('\n')[0]}` };
}

async function attempt(
  action: PodAction,
  signal: AbortSignal,
  halt: AbortController,
  parts: Performers,
): Promise<Performed> {
  const { tabs, screen, steps, tools } = parts;
  if (action.kind === 'step' && action.afresh) await startAfresh(tabs);
  await Promise.all([tabs.findFront(), action.kind === 'tool' && screen.catchUp()]);
  const dialog = tabs.dialog();
  if (dialog && !answersDialog(action)) return { acted: false, failure: failureOf(dialogInTheWay(dialog)) };
  const obstacle = await unlessAborted(
    signal,
    watchPageFor(action, tabs, (fault) => halt.abort(fault), signal),
  ).catch(() => undefined);
  if (obstacle) return { acted: false, failure: failureOf(obstacle) };
  if (signal.aborted) return { acted: false, failure: failureOf(signal.reason) };
  if (action.kind === 'step') return steps.perform(action, signal);
  return steps.witness(action, () => tools.call(action, signal));
}

/** Any other moment is in the picture before the next step. */
async function pictureAfter(
  action: PodAction,
  { failure }: Performed,
  signal: AbortSignal,
  { steps }: Performers,
): Promise<string | undefined> {
  const isWanted = failure ? !pageFaults.includes(failure.code) : action.kind === 'step' && action.last;
  if (!isWanted || signal.aborted) return undefined;
  return steps.maskedScreenshot().catch(() => undefined);
}

/** Does one action, whatever the page does meanwhile, and tells the outcome without secrets. */
export async function perform(
  { action, runId }: ActionRequest,
  stop: AbortSignal,
  parts: Performers,
): Promise<ActionResult> {
  const { screen, steps, observer, aftermath } = parts;
  // A step takes the one picture that it needs.
  const release = action.kind === 'tool' ? screen.attend() : undefined;
  const halt = new AbortController();
  const signal = AbortSignal.any([stop, halt.signal]);
  const attempted = aftermath.follow(action, runId, signal, () =>
    asOneCall(parts.tabs.context, () => attempt(action, signal, halt, parts)),
  );
  const performed = await unlessAborted(signal, attempted)
    .catch(async (error: unknown): Promise<Performed> => {
      const late = await within(stopMilliseconds, attempted);
      return late && !late.failure && !halt.signal.aborted ? late : { acted: true, ...late, failure: failureOf(error) };
    })
    .then(async (done) => ({ ...done, frameAfter: await pictureAfter(action, done, signal, parts) }))
    .finally(release);
  // This ends the watch on the page.
  halt.abort();

  const { failure, text } = performed;
  const [page, redactedText, message] = await Promise.all([
    observer.page(),
    text && steps.redact(text).then((redacted) => capped(redacted)),
    failure && steps.redact(failure.message),
  ]);
  return { ...performed, page, text: redactedText, failure: failure && { code: failure.code, message: message ?? '' } };
}
