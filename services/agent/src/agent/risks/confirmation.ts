import type { AgentTask, Risk } from '@watch-and-learn/contracts';
import type { Progress } from '../../runs/context.ts';
import { answerCall, personsMessages, skipCalls } from '../conversation.ts';
import type { Doubt } from './doubts.ts';
import { hasLeave } from './leave.ts';

const verbs: Record<Risk, string> = { pay: 'pay for', delete: 'delete', send: 'send' };

function afterYes(task: AgentTask, doubt: Doubt | undefined, handles?: string[]): AgentTask {
  const { confirmation } = task;
  // Saved before the action, which a replica that takes over must not judge again by the page that it led to.
  if (confirmation && confirmation.fingerprint === doubt?.fingerprint) {
    return { ...task, confirmation: { ...confirmation, stage: 'checked', handles } };
  }
  const text = 'Not done: the person agreed, but the page no longer shows what they agreed to. Look at it again.';
  return skipCalls(answerCall(task, { status: 'skipped', text }), 'the page changed');
}

/** What must happen before the next action, or nothing if it may be done now. */
export function holdBack(
  task: AgentTask,
  doubt: Doubt | undefined,
  { handles, unasked = false }: { handles?: string[]; unasked?: boolean } = {},
): Progress<AgentTask> | undefined {
  if (task.confirmation?.stage === 'agreed') return { status: 'continue', task: afterYes(task, doubt, handles) };
  const messages = unasked ? [] : personsMessages(task);
  const deed = doubt?.deeds.find((each) => each.risk !== task.agreedRoutineRisk && !hasLeave(each, messages));
  if (!doubt || !deed) return undefined;

  const { risk } = deed;
  const message = [
    `I am about to do this, which may ${verbs[risk]} something:`,
    '',
    ...doubt.lines.map((line) => `- ${line}`),
    '',
    'Shall I? Answer yes or no.',
  ].join('\n');
  return {
    status: 'waiting',
    task: { ...task, confirmation: { stage: 'asked', risk, fingerprint: doubt.fingerprint } },
    waitingFor: { reason: 'confirmation', risk, message },
  };
}
