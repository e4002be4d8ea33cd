import type { Failure, StoredRun, Task, WaitingFor } from '@watch-and-learn/contracts';
import { newAgentTask } from '../agent/index.ts';
import type { Progress } from './context.ts';
import { handoverNote } from './steering.ts';
import { failureInPlaceOf } from './unattended.ts';

type Fields = Partial<StoredRun>;

export const personHasControls: WaitingFor = {
  reason: 'control',
  message: 'Paused while you have the controls. Resume when you are done.',
};

export const onHold: WaitingFor = {
  reason: 'help',
  message: 'That is done. What I was doing before is unfinished: resume to go on with it, or stop.',
};

/** Raises the epoch, which fences whoever is still working on it. */
function ended(run: StoredRun, status: 'succeeded' | 'failed' | 'stopped', lastWords: string[]): Fields {
  return {
    status,
    epoch: run.epoch + 1,
    message: [...run.replies, ...lastWords].join('\n\n'),
    steps: run.steps.map((step) => (step.status === 'running' ? { ...step, status: 'unknown' } : step)),
    tasks: [],
    inbox: [],
    waitingFor: undefined,
    waitingSince: undefined,
    finishedAt: new Date().toISOString(),
  };
}

export function succeeded(run: StoredRun): Fields {
  return ended(run, 'succeeded', []);
}

export function failed(run: StoredRun, error: Failure): Fields {
  const hadMore = run.tasks.length > 1 || run.inbox.some(({ text }) => text !== undefined);
  const more = hadMore ? ['I have not done what else you asked during this run.'] : [];
  return { ...ended(run, 'failed', [error.message, ...more]), error };
}

export function stopped(run: StoredRun, message: string): Fields {
  return ended(run, 'stopped', [message]);
}

export function waiting(waitingFor: WaitingFor): Fields {
  return { status: 'waiting', waitingFor, message: waitingFor.message, waitingSince: new Date().toISOString() };
}

export function withTasks(tasks: Task[]): Fields {
  const [current] = tasks;
  const replay = current?.kind === 'agent' ? current.routine : current;
  if (replay?.kind !== 'routine') return { tasks };
  // Playing only its first steps is no part of a routine's record.
  return { tasks, routine: replay.use, routineId: replay.use.partial ? undefined : replay.use.id };
}

/** The run after one step of its first task. */
export function afterProgress(run: StoredRun, progress: Progress<Task>, hasModel: boolean): Fields {
  const [current, ...later] = run.tasks;
  switch (progress.status) {
    case 'continue':
      return { ...withTasks([progress.task, ...later]), outputs: { ...run.outputs, ...progress.outputs } };
    case 'waiting': {
      const failure = run.unattended && failureInPlaceOf(progress);
      if (failure) return failed(run, failure);
      // A message that came meanwhile is read first. It was written before the question, so it is no answer to it.
      return { ...withTasks([progress.task, ...later]), ...(run.inbox.length === 0 && waiting(progress.waitingFor)) };
    }
    case 'succeeded':
      return {
        ...withTasks(later),
        replies: [...run.replies, progress.message],
        outputs: { ...run.outputs, ...progress.outputs },
      };
    case 'failed':
      return { ...failed(run, progress.error), suggestions: progress.suggestions };
    case 'stuck': {
      if (!hasModel) return failed(run, progress.error);
      const goal = current?.kind === 'command' ? current.text : run.text;
      return withTasks([newAgentTask(goal, handoverNote(run, progress.note)), ...later]);
    }
  }
}
