/** What a person writes is stored and shown, so the secrets that are known are taken out of it first. */
import { ProblemError, type Routine, type Task, textsIn } from '@watch-and-learn/contracts';
import type { Sites } from '../commands/index.ts';
import type { Locale } from '../routines/replay/plan.ts';
import type { Planned } from './planned.ts';
import { planWithoutModel } from './routing.ts';

/** Removes a user's saved secrets, and those that their browser has seen. */
export type Conceal = (text: string) => Promise<string>;

/** A value cannot be masked, since it would be typed that way. */
export async function refuseSecretValues(values: string[], conceal: Conceal): Promise<void> {
  const text = values.join('\n');
  if ((await conceal(text)) === text) return;
  throw new ProblemError(
    'invalid_arguments',
    'A value here holds one of your secrets, and would be stored as ordinary text, so nothing was done. To enter a saved secret, say “type my saved NAME into FIELD”.',
  );
}

function valuesOf(task: Task): string[] {
  if (task.kind === 'choice') return task.options.flatMap(valuesOf);
  if (task.kind === 'routine') return Object.values(task.use.arguments);
  return task.kind === 'command' ? textsIn(task.commands) : [];
}

/** A known secret that a command types is handled as one, whatever the field is called. */
export async function planWithoutSecrets(
  text: string,
  routines: Routine[],
  sites: Sites,
  conceal: Conceal,
  locale?: Locale,
): Promise<Planned<Task> | undefined> {
  const first = planWithoutModel(text, routines, sites, [], locale);
  if (!first || (await conceal(first.shownText)) === first.shownText) return first;

  const secretValues: string[] = [];
  for (const command of first.task.kind === 'command' ? first.task.commands : []) {
    if (command.type === 'type' && (await conceal(command.value)) !== command.value) secretValues.push(command.value);
  }
  const planned = planWithoutModel(text, routines, sites, secretValues, locale);
  if (!planned) return undefined;
  await refuseSecretValues(valuesOf(planned.task), conceal);
  const shownText = await conceal(planned.shownText);
  return {
    ...planned,
    shownText,
    task: planned.task.kind === 'command' ? { ...planned.task, text: shownText } : planned.task,
  };
}
