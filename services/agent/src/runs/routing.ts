import type { ChoiceTask, Routine, RoutineTask, Task } from '@watch-and-learn/contracts';
import { planCommands, type Sites } from '../commands/index.ts';
import { planRoutine } from '../routines/replay/index.ts';
import { matchRoutines } from '../routines/wording/index.ts';
import { hiddenSecret, type Planned } from './planned.ts';

const mostChoices = 5;

/** The cheapest way to answer a message, or nothing if it needs the agent. */
export function planWithoutModel(text: string, routines: Routine[], sites: Sites): Planned<Task> | undefined {
  const readings = matchRoutines(text, routines)
    .slice(0, mostChoices)
    .map(({ routine, values }) => planRoutine(routine, values, text));
  if (readings.length > 1) return planChoice(text, readings);
  return readings[0] ?? planCommands(text, sites);
}

function planChoice(text: string, readings: Planned<RoutineTask>[]): Planned<ChoiceTask> {
  const secrets = readings.flatMap((reading) => reading.secrets);
  if (secrets.length > 0) {
    // Under one reading, a plain value may hold part of what is the secret under another: keep none of them.
    const shownText = secrets
      .map(({ value }) => value)
      .sort((a, b) => b.length - a.length)
      .reduce((shown, value) => shown.replaceAll(value, hiddenSecret), text);
    const question = 'That fits a routine in more than one way. Send it again with each value in quotes.';
    return { task: { kind: 'choice', question, options: [] }, secrets: [], shownText };
  }
  const options = readings.map(({ task }) => task);
  const lines = options.map(({ use }, index) => {
    const values = Object.entries(use.arguments).map(([name, value]) => `${name} “${value}”`);
    return `${index + 1}. “${use.description}” with ${values.join(', ') || 'no values'}`;
  });
  const question = ['That fits in more than one way. Which do you mean? Answer with its number.', '', ...lines].join(
    '\n',
  );
  return { task: { kind: 'choice', question, options }, secrets: [], shownText: text };
}
