import type { InboxItem, Step, StoredRun, Task, WaitingFor } from '@watch-and-learn/contracts';
import { newAgentTask, resumeAgent, steerAgent } from '../agent/index.ts';
import { resumeCommands } from '../commands/index.ts';
import { resumeRoutine } from '../routines/replay/index.ts';
import type { Resumption } from './context.ts';

const stepsInNote = 30;

export function meansStop(text: string): boolean {
  return /^(please )?(stop|cancel|abort)( (it|that|now|please))*[.!]*$/i.test(text.trim());
}

export function meansGoOn(text: string): boolean {
  return /^(ok(ay)?,? )?(ok(ay)?|done|continue|resume|go on|carry on|go ahead|try again|retry)( please)?[.!]*$/i.test(
    text.trim(),
  );
}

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
      return task.options[Number(/^\s*(?:number |option |#)?(\d)\W*$/i.exec(resumption.text ?? '')?.[1]) - 1] ?? task;
  }
}

/** What a run has to do once it has read one item of its inbox. */
export function steer(
  run: Pick<StoredRun, 'text' | 'steps' | 'replies' | 'tasks'>,
  { text, task: planned, waitedFor }: InboxItem,
  { handSteps, hasModel }: { handSteps: Step[]; hasModel: boolean },
): Steered {
  const [current, ...later] = run.tasks;
  const handOver = (goal: string, why: string): Steered => ({ tasks: [newAgentTask(goal, handoverNote(run, why))] });

  if (!current) {
    if (planned) return { tasks: [planned] };
    return text === undefined ? { tasks: [] } : handOver(text, 'That is finished; then the person sent a new message.');
  }
  const resumed = (answer?: string): Task =>
    waitedFor ? resume(current, { waitedFor, text: answer, handSteps }) : current;

  if (current.kind === 'agent') {
    // A routine inside the agent's task may be the one that waits for a value.
    return { tasks: [waitedFor || text === undefined ? resumed(text) : steerAgent(current, text), ...later] };
  }
  if (waitedFor?.reason === 'value') return { tasks: [resumed(text), ...later] };
  if (text === undefined || meansGoOn(text)) return { tasks: [resumed(), ...later] };

  if (waitedFor?.reason === 'help') {
    const answered = resumed(text);
    if (current.kind === 'choice' && answered !== current) return { tasks: [answered, ...later] };
    // The person has moved on from work that halted. Going back to it afterwards could act against their wish.
    if (planned) return { tasks: [planned] };
    return hasModel ? handOver(text, `It then halted: ${waitedFor.message}`) : { tasks: [answered, ...later] };
  }

  if (planned) return { tasks: [resumed(), ...later, planned] };
  if (hasModel) return handOver(text, 'It had not finished when the person sent a new message.');
  return {
    tasks: [resumed(), ...later],
    waitingFor: {
      reason: 'help',
      message:
        'I paused, because that message is neither a routine nor a plain command and no model key is set. ' +
        'Resume to go on as before, or stop.',
    },
  };
}
