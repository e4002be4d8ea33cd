import type { ChoiceTask, CommandTask, Routine, RoutineTask, Task } from '@watch-and-learn/contracts';
import { goesOnToCommand, planCommands, type Sites } from '../commands/index.ts';
import { planRoutine } from '../routines/replay/index.ts';
import type { Locale } from '../routines/replay/plan.ts';
import { matchRoutines, matchShortened, type RoutineMatch, startOrigin } from '../routines/wording/index.ts';
import { hiddenSecret, type Planned } from './planned.ts';

const mostChoices = 5;

/** The cheapest way to answer a message, or nothing if it needs the agent. */
export function planWithoutModel(
  text: string,
  routines: Routine[],
  sites: Sites,
  secretValues: string[] = [],
  locale: Locale = {},
): Planned<Task> | undefined {
  const commands = planCommands(text, sites, secretValues);
  const whole = matchRoutines(text, routines);
  const readings = (whole.length > 0 || commands ? whole : matchShortened(text, routines))
    .filter(
      (match) => !yieldsTo(commands?.task, match) && !match.unquoted.some((value) => goesOnToCommand(value, sites)),
    )
    .slice(0, mostChoices)
    .map(({ routine, values }) => planRoutine(routine, values, text, locale));
  if (readings.length > 1) return planChoice(text, readings);
  return readings[0] ?? commands;
}

/** `Go to {page}` does not take “Go to github”. A search or a choice that names no place is the routine's. */
function yieldsTo(task: CommandTask | undefined, { terse, asTaught }: RoutineMatch): boolean {
  if (!task || !terse || asTaught) return false;
  return task.commands.some(({ type }) => !['search', 'select', 'check'].includes(type));
}

function planChoice(text: string, readings: Planned<RoutineTask>[]): Planned<ChoiceTask> {
  const secrets = readings.flatMap((reading) => reading.secrets);
  const hidden = readings.map((reading) => JSON.stringify(reading.secrets.map(({ value }) => value)));
  if (new Set(hidden).size > 1) {
    // Under one reading, a plain value may hold part of what is the secret under another: keep none of them.
    const shownText = secrets
      .map(({ value }) => value)
      .sort((a, b) => b.length - a.length)
      .reduce((shown, value) => shown.replaceAll(value, hiddenSecret), text);
    const question = 'That fits a routine in more than one way. Send it again with each value in quotes.';
    return { task: { kind: 'choice', question, options: [] }, secrets: [], shownText };
  }
  const options = readings.map(({ task }) => task);
  const severalSites = new Set(options.map(startOrigin)).size > 1;
  const lines = options.map((option, index) => {
    const { use } = option;
    const site = severalSites ? ` on ${startOrigin(option)}` : '';
    const values = Object.entries(use.arguments).map(([name, value]) => `${name} “${value}”`);
    return `${index + 1}. “${use.description}”${site} with ${values.join(', ') || 'no values'}`;
  });
  const question = ['That fits in more than one way. Which do you mean? Answer with its number.', '', ...lines].join(
    '\n',
  );
  return { task: { kind: 'choice', question, options }, secrets, shownText: readings[0]?.shownText ?? text };
}
