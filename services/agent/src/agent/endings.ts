/** Whether the model's word is taken when it ends a run, and when a run ends without it. */
import { type AgentTask, type CallResult, limits, type Observation } from '@watch-and-learn/contracts';
import type { Progress } from '../runs/context.ts';
import { onlyLooks } from './browser-tools.ts';
import { answerCall, nextCall, skipCalls, tell } from './conversation.ts';
import type { Finish } from './own-tools.ts';

const demandForEvidence =
  'Not accepted: a step failed, and no action has worked since. Look at the page. If the task is done all the same, ' +
  'call finish with evidence copied from the snapshot. Otherwise go on, or finish with could_not.';

function unproven({ failures }: AgentTask): Progress<AgentTask> {
  const message = `The model said that the task was done, but the page does not show it, and a step had failed. ${failures.at(-1)}`;
  return { status: 'failed', error: { code: 'task_not_done', message } };
}

function shows({ page, dialog, snapshot }: Observation, evidence = ''): boolean {
  const plain = (text: string): string => text.replace(/[\s"'\\]+/g, '').toLowerCase();
  const sought = plain(evidence);
  return (
    sought !== '' &&
    [page.url, page.title, dialog?.message ?? '', snapshot].some((text) => plain(text).includes(sought))
  );
}

export async function judgeFinish(
  task: AgentTask,
  { outcome, message, evidence }: Finish,
  observe: () => Promise<Observation>,
): Promise<Progress<AgentTask>> {
  if (outcome === 'could_not') return { status: 'failed', error: { code: 'task_not_done', message } };

  const unseen = task.turns.at(-1)?.calls.some(({ name }) => name !== 'finish' && name !== 'take_note');
  if (unseen) {
    const text = 'Not accepted: you had not seen what your other calls did. Check the page, then call finish alone.';
    return { status: 'continue', task: answerCall(task, { status: 'skipped', text }) };
  }
  if (task.failures.length === 0) return { status: 'succeeded', message };
  if (task.challenged) return shows(await observe(), evidence) ? { status: 'succeeded', message } : unproven(task);

  const refused = answerCall({ ...task, challenged: true }, { status: 'skipped', text: demandForEvidence });
  return { status: 'continue', task: skipCalls(refused, 'finish was not accepted') };
}

/** Text does not say whether a task was done, so after any call the model is asked once for `finish`. */
export function judgeText(task: AgentTask, text: string): Progress<AgentTask> {
  const failed = task.failures.length > 0;
  if (task.challenged) return failed ? unproven(task) : { status: 'succeeded', message: text };
  if (task.turns.every(({ calls }) => calls.length === 0)) return { status: 'succeeded', message: text };

  const demand = failed ? demandForEvidence : 'The person has not seen that. Go on, or give your reply through finish.';
  return { status: 'continue', task: tell({ ...task, challenged: true }, { from: 'system', text: demand }) };
}

/** How often the very same call has failed since it last worked, whatever came between. */
function failuresOfNextCall(task: AgentTask): number {
  const next = nextCall(task);
  const statuses = task.turns
    .flatMap(({ calls }) => calls)
    .filter((call) => call.name === next?.name && JSON.stringify(call.arguments) === JSON.stringify(next.arguments))
    .map(({ result }) => result?.status);
  return statuses.slice(statuses.lastIndexOf('done') + 1).filter((status) => status === 'failed').length;
}

/** Records what came of the next call. */
export function settleCall(task: AgentTask, result: CallResult): Progress<AgentTask> {
  const call = nextCall(task);
  const answered = answerCall({ ...task, challenged: false }, result);
  if (result.status !== 'failed') {
    return { status: 'continue', task: call && onlyLooks(call) ? answered : { ...answered, failures: [] } };
  }

  const failure = `${call?.summary}: ${result.quoted ?? result.text}`;
  if (Math.max(task.failures.length, failuresOfNextCall(task)) >= limits.retriesPerStep) {
    const message = `I stopped, because a step still failed after ${limits.retriesPerStep} retries. ${failure}`;
    return { status: 'failed', error: { code: 'too_many_retries', message } };
  }
  const skipped = skipCalls(answered, 'a call before it failed');
  return { status: 'continue', task: { ...skipped, failures: [...task.failures, failure] } };
}
