import type { Routine, StoredRun, Task } from '@watch-and-learn/contracts';
import type { Planned } from './planned.ts';
import type { Collection } from '../store/store.ts';
import type { Library } from '../routines/library.ts';
import { matchEach, startOrigin } from '../routines/wording/index.ts';
import { fold } from '../routines/wording/tokens.ts';

/** `planWith` reads the message as one of the given routines, or else as commands. */
export type Precedence = (
  userId: string,
  text: string,
  planWith: (routines: Routine[]) => Promise<Planned<Task> | undefined>,
) => Promise<Planned<Task> | undefined>;

function isRoutine(planned: Planned<Task> | undefined): boolean {
  return planned !== undefined && planned.task.kind !== 'command';
}

/** Puts a question before a teammate's routine, saying whose it is and where it goes. */
function askFirst(planned: Planned<Task> | undefined, routines: Routine[]): Planned<Task> | undefined {
  const task = planned?.task;
  const options = task?.kind === 'routine' ? [task] : task?.kind === 'choice' ? task.options : [];
  if (!planned || options.length === 0) return planned;
  const lines = options.map((option, index) => {
    const { ownerEmail, revision } = routines.find(({ id }) => id === option.use.id) ?? {};
    const arrival = revision?.reason === 'imported' ? 'imported from a file' : 'handed over to you';
    const source = ownerEmail ? `shared by ${ownerEmail}` : arrival;
    const values = Object.entries(option.use.arguments).map(([name, value]) => `${name} “${value}”`);
    return `${index + 1}. “${option.use.description}”, ${source}, on ${startOrigin(option) ?? 'this page'} with ${values.join(', ') || 'no values'}`;
  });
  const opening =
    'That fits a routine that you did not teach, and that is new to you or has changed. Answer with its number to run it, or “no”.';
  return { ...planned, task: { kind: 'choice', question: [opening, '', ...lines].join('\n'), options } };
}

/**
 * Anyone can share any wording, and a routine acts in the runner's signed-in browser. So a message goes to the user's
 * own routines first, then to shared ones that they have chosen to run before, then to commands, and to any other
 * shared routine only after a question. One that was handed over or imported counts as shared until it is edited.
 */
export function createPrecedence(library: Library, runs: Collection<StoredRun>): Precedence {
  async function hasChosen(ownerId: string, { id, version }: Routine): Promise<boolean> {
    const where = { ownerId, routineId: id, via: 'routine' };
    const [last] = await runs.find({ where, newestFirst: true, limit: 1 });
    return last?.routine?.version === version;
  }

  return async (userId, text, planWith) => {
    const all = await library.list(userId);
    const own = all.filter(({ ownerId, handedOver }) => ownerId === userId && !handedOver);
    const ownPlan = await planWith(own);
    if (isRoutine(ownPlan)) return ownPlan;

    const chosen: Routine[] = [];
    const unknown: Routine[] = [];
    const foreign = all.filter(({ ownerId, handedOver }) => ownerId !== userId || handedOver);
    for (const { routine, terse, asTaught } of matchEach(text, foreign)) {
      if (await hasChosen(userId, routine)) chosen.push(routine);
      // A wording such as `Find {thing}` would put its question before half of everyone's messages.
      else if (!terse || asTaught || fold(text) === fold(routine.description)) unknown.push(routine);
    }
    const plan = chosen.length > 0 ? await planWith(chosen) : ownPlan;
    return plan || unknown.length === 0 ? plan : askFirst(await planWith(unknown), unknown);
  };
}
