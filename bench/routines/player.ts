import type { Result, Round } from '../../test/routines/harness/judge.ts';
import type { Task } from '../../test/routines/harness/task.ts';

/** Something that is shown a task once, and then plays its rounds. */
export interface Player extends AsyncDisposable {
  name: string;
  play(task: Task, rounds: Round[]): Promise<Result[]>;
}
