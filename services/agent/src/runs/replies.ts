import type { StoredRun, Task } from '@watch-and-learn/contracts';
import { answersQuestion } from '../commands/index.ts';
import { answersHalt } from '../routines/replay/index.ts';
import { chosenPosition, saysDone, saysNo, saysSkip, saysStop, saysYes } from '../routines/wording/english.ts';

type Listener = Pick<StoredRun, 'tasks' | 'waitingFor'>;

export function meansGoOn(text: string): boolean {
  return /^(ok(ay)?,? )?(ok(ay)?|continue|resume|go on|carry on|go ahead|try again|retry)( please)?[.!]*$/i.test(
    text.trim(),
  );
}

export function meansDone(text: string): boolean {
  return saysSkip(text) || saysDone(text);
}

export function taskUnderWay(tasks: Task[]): Task | undefined {
  return tasks.find(({ kind }) => kind !== 'hold');
}

export function meansStop({ tasks, waitingFor }: Listener, text: string): boolean {
  if (saysStop(text)) return true;
  if (!waitingFor || !saysNo(text)) return false;
  // "No" can be a value, or an answer to the agent's question.
  return waitingFor.reason === 'value' ? waitingFor.secret === true : taskUnderWay(tasks)?.kind !== 'agent';
}

/** Whether the text answers what the task has asked. Such a text is no new request, even if it reads as one. */
export function answersTask(task: Task | undefined, text: string): boolean {
  if (task?.kind === 'choice') return chosenPosition(text, task.options.length) !== undefined;
  if (task?.kind === 'routine') return answersHalt(task, text);
  if (task?.kind === 'agent' && task.confirmation) return saysYes(text) || saysNo(text);
  if (task?.kind === 'agent') return task.routine !== undefined && answersHalt(task.routine, text);
  return task?.kind === 'command' && answersQuestion(task, text);
}

/**
 * Whether a new request takes the place of work that waits. A routine does, as when a typo is sent again corrected;
 * a command may be meant to clear a routine's way, but replaces other commands that have halted.
 */
export function supersedes({ tasks, waitingFor }: Listener, request: Task): boolean {
  const current = taskUnderWay(tasks);
  if (!waitingFor || !current || current.kind === 'agent') return false;
  return request.kind !== 'command' || (current.kind !== 'routine' && waitingFor.reason === 'help');
}
