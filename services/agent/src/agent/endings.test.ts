import type { AgentTask } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import type { Progress } from '../runs/context.ts';
import { addTurn, newAgentTask } from './conversation.ts';
import { resumeAgent } from './interruptions.ts';
import { judgeFinish, judgeText, settleCall } from './endings.ts';

const observe = async () => ({ page: { url: '', title: '' }, tabs: [], snapshot: '- status: "Order 7: placed"' });

function turn(task: AgentTask, ...names: string[]) {
  return addTurn(task, { text: '', calls: names.map((name) => ({ name, arguments: {}, summary: name })) });
}

const moves = {
  works: (task: AgentTask) => settleCall(turn(task, 'browser_type'), { status: 'done', text: '' }),
  looks: (task: AgentTask) => settleCall(turn(task, 'browser_find'), { status: 'done', text: '' }),
  fails: (task: AgentTask) => settleCall(turn(task, 'browser_click'), { status: 'failed', text: 'Covered.' }),
  failsOtherwise: (task: AgentTask) => settleCall(turn(task, 'browser_drag'), { status: 'failed', text: 'Gone.' }),
  says: (task: AgentTask) => judgeText(turn(task), 'Done.'),
  claims: (task: AgentTask, evidence?: string) =>
    judgeFinish(turn(task, 'finish'), { outcome: 'done', message: 'Done.', evidence }, observe),
  proves: (task: AgentTask) => moves.claims(task, 'order 7:  placed'),
  invents: (task: AgentTask) => moves.claims(task, 'Order 8: placed'),
  claimsUnseen: (task: AgentTask) =>
    judgeFinish(turn(task, 'finish', 'browser_click'), { outcome: 'done', message: 'Done.' }, observe),
  givesUp: (task: AgentTask) => judgeFinish(turn(task, 'finish'), { outcome: 'could_not', message: 'No.' }, observe),
  isHelped: (task: AgentTask): Progress<AgentTask> => ({
    status: 'continue',
    task: resumeAgent(task, { waitedFor: { reason: 'help', message: '' }, handSteps: [] }),
  }),
};

test.each([
  ['says', 'succeeded'],
  ['works claims', 'succeeded'],
  ['works says', 'continue'],
  ['works says givesUp', 'task_not_done'],
  ['works says says', 'succeeded'],
  ['givesUp', 'task_not_done'],
  ['claimsUnseen', 'continue'],
  ['fails proves', 'continue'],
  ['fails looks claims', 'continue'],
  ['fails claims claims', 'task_not_done'],
  ['fails claims invents', 'task_not_done'],
  ['fails says says', 'task_not_done'],
  ['fails claims proves', 'succeeded'],
  ['fails works claims', 'succeeded'],
  ['fails isHelped claims', 'succeeded'],
  ['fails fails fails works claims', 'succeeded'],
  ['fails failsOtherwise looks fails failsOtherwise', 'too_many_retries'],
  ['fails works fails works fails works fails', 'too_many_retries'],
])('a model that %s: %s', async (story, ending) => {
  let progress: Progress<AgentTask> = { status: 'continue', task: newAgentTask('Order one') };
  for (const move of story.split(' ')) {
    if (progress.status !== 'continue') throw new Error(`The run was over before "${move}".`);
    progress = await moves[move as keyof typeof moves](progress.task);
  }
  expect(progress.status === 'failed' ? progress.error.code : progress.status).toBe(ending);
});
