import {
  type AgentTask,
  type InboxItem,
  isRunOver,
  type RoutineTask,
  type Step,
  type StoredRun,
  type Task,
  type WaitingFor,
} from '@watch-and-learn/contracts';
import { newAgentTask, resumeAgent, steerAgent } from '../agent/index.ts';
import { withSpent } from '../agent/spent-routines.ts';
import { resumeCommands } from '../commands/index.ts';
import { resumeRoutine } from '../routines/replay/index.ts';
import { chosenPosition } from '../routines/wording/english.ts';
import type { Resumption } from './context.ts';
import { meansDone, meansGoOn, answersTask } from './replies.ts';

const stepsInNote = 30;

/** For an agent that takes over from other work in the same run. */
export function handoverNote(run: Pick<StoredRun, 'text' | 'steps' | 'replies'>, why: string): string {
  const steps = run.steps.slice(-stepsInNote).map(({ summary, status }) => `- ${summary} (${status})`);
  return [
    `This run began with the message: ${run.text}`,
    ...(steps.length > 0 ? ['Its steps so far:', ...steps] : []),
    ...run.replies.map((reply) => `Already finished: ${reply}`),
    why,
  ].join('\n');
}

export interface Steered {
  tasks: Task[];
  /** The message could not be followed, so the run asks before it goes on. */
  waitingFor?: WaitingFor;
}

function resume(task: Task, resumption: Resumption): Task {
  switch (task.kind) {
    case 'agent':
      return resumeAgent(task, resumption);
    case 'routine':
      return resumeRoutine(task, resumption);
    case 'command':
      return resumeCommands(task, resumption);
    case 'choice':
      return task.options[chosenPosition(resumption.text ?? '', task.options.length) ?? -1] ?? task;
    case 'hold':
      return task;
  }
}

function steerTheAgent(
  agent: AgentTask,
  { text, task: planned, waitedFor, heldSecret }: InboxItem,
  handSteps: Step[],
): Task[] {
  const told = (words?: string): Task => {
    if (waitedFor) return resumeAgent(agent, { waitedFor, text: words, handSteps });
    return words === undefined ? agent : steerAgent(agent, words);
  };
  if (waitedFor?.reason === 'value') return planned ? [planned, told()] : [told(text)];
  // The model may not see the secret, so it cannot be the one to type it.
  if (planned && heldSecret) return [planned, told(`${text}\n(That has been done for you.)`)];
  if (waitedFor?.reason === 'confirmation') return [told(text)];
  // Any other words break off a routine that the agent has called.
  return [agent.routine && text !== undefined && meansGoOn(text) && !answersTask(agent, text) ? told() : told(text)];
}

/** What a run has to do once it has read one item of its inbox. */
export function steer(
  run: Pick<StoredRun, 'text' | 'steps' | 'replies' | 'tasks'>,
  item: InboxItem,
  { handSteps, hasModel }: { handSteps: Step[]; hasModel: boolean },
): Steered {
  const { text, task: planned, waitedFor } = item;
  const [current, ...later] = run.tasks;
  const handOver = (goal: string, why: string): Steered => {
    const agent = newAgentTask(goal, handoverNote(run, why));
    return { tasks: [current?.kind === 'routine' ? withSpent(agent, current) : agent] };
  };

  if (!current) {
    if (planned) return { tasks: [planned] };
    return text === undefined ? { tasks: [] } : handOver(text, 'That is finished; then the person sent a new message.');
  }
  if (current.kind === 'agent') return { tasks: [...steerTheAgent(current, item, handSteps), ...later] };
  if (current.kind === 'hold' && waitedFor) return steer({ ...run, tasks: later }, item, { handSteps, hasModel });

  const resumed = (answer?: string): Task[] => [
    waitedFor ? resume(current, { waitedFor, text: answer, handSteps }) : current,
    ...later,
  ];
  if (planned) return { tasks: waitedFor ? [planned, { kind: 'hold' }, ...resumed()] : [...resumed(), planned] };
  if (text === undefined || waitedFor?.reason === 'value') return { tasks: resumed(text) };
  if (meansGoOn(text) || meansDone(text) || answersTask(current, text)) return { tasks: resumed(text) };

  const halt = waitedFor?.reason === 'help' ? waitedFor.message : undefined;
  if (hasModel)
    return handOver(text, halt ? `It then halted: ${halt}` : 'It had not finished when the person sent a new message.');
  // A halted task looks again, and asks again if it must.
  if (halt) return { tasks: resumed(text) };
  const message =
    'I paused, because that message is neither a routine nor a plain command and no model key is set. ' +
    'Resume to go on as before, or stop.';
  return { tasks: resumed(), waitingFor: { reason: 'control', message } };
}

/** The id of the routine that the message which a run has just been given will start, if any. */
export function routineSteeredTo(run: StoredRun): string | undefined {
  const item = run.inbox.at(-1);
  if (!item || isRunOver(run)) return undefined;
  const routinesIn = (tasks: Task[]): RoutineTask[] => tasks.filter((task) => task.kind === 'routine');
  const before = routinesIn(run.tasks).map(({ id }) => id);
  const { tasks } = steer(run, item, { handSteps: [], hasModel: false });
  return routinesIn(tasks).find(({ id }) => !before.includes(id))?.use.id;
}
