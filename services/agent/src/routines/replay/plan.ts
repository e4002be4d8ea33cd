import { randomUUID } from 'node:crypto';
import { type Parameter, ProblemError, type Routine, type RoutineTask, type Step } from '@watch-and-learn/contracts';
import { hiddenSecret, type Planned } from '../../runs/planned.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';

/** With `text`, a chat message, the task asks for any value that it lacks; without, that is an error. */
export function planRoutine(routine: Routine, values: Record<string, string>, text?: string): Planned<RoutineTask> {
  const given = new Map(Object.entries(values));
  if (text === undefined) checkArguments(routine, given);

  const open = routine.parameters.filter(({ secret }) => !secret);
  const held = routine.parameters.flatMap(({ name: parameter, secret }) => {
    const value = given.get(parameter);
    return secret && value ? [{ parameter, name: randomUUID(), value }] : [];
  });
  const valuesOf = (parameters: Parameter[]): Record<string, string> =>
    Object.fromEntries(parameters.map(({ name, example }) => [name, given.get(name) ?? example ?? '']));
  const shown = new Map(Object.entries(valuesOf(open)));
  const worded = fillTemplate(routine.wordings[0] ?? [routine.description], (name) => shown.get(name) ?? hiddenSecret);

  return {
    task: {
      kind: 'routine',
      id: randomUUID(),
      use: {
        id: routine.id,
        version: routine.version,
        description: routine.description,
        arguments: valuesOf(open.filter(({ name }) => given.has(name))),
        reused: valuesOf(open.filter(({ name, required }) => !required && !given.has(name))),
      },
      parameters: routine.parameters,
      steps: routine.steps.map(({ id, action, effects, slots }) => ({ id, action, effects, ...(slots && { slots }) })),
      secretNames: Object.fromEntries(held.map(({ parameter, name }) => [parameter, name])),
      position: 0,
      attempt: 0,
      started: false,
      leftOut: [],
      handSteps: [],
    },
    secrets: held.map(({ name, value }) => ({ name, value })),
    // Masking the secret inside the message would give away one such as “pass”, which is also in “password”.
    shownText: text === undefined || held.length > 0 ? worded : text,
  };
}

export function lackingValues({ parameters, steps, use }: RoutineTask): Parameter[] {
  const values = new Map(Object.entries({ ...use.reused, ...use.arguments }));
  const blank = blankPicks(steps, values);
  return parameters.filter(({ name, secret }) => !secret && (!values.has(name) || blank.includes(name)));
}

function blankPicks(steps: Step[], values: Map<string, string>): string[] {
  const picking = steps
    .flatMap((step) => step.slots ?? [])
    .flatMap(({ path, template }) =>
      path.startsWith('action.target.') && template.length === 1 ? parametersIn(template) : [],
    );
  return [...new Set(picking)].filter((name) => values.get(name)?.trim() === '');
}

function checkArguments({ parameters, steps }: Routine, given: Map<string, string>): void {
  const faults = Object.entries({
    'Unknown arguments': [...given.keys()].filter((key) => !parameters.some(({ name }) => name === key)),
    'Missing arguments': parameters.flatMap(({ name, required, secret }) =>
      required && !secret && !given.has(name) ? [name] : [],
    ),
    'Arguments that pick something on the page and so cannot be empty': blankPicks(steps, given),
  }).filter(([, names]) => names.length > 0);
  if (faults.length === 0) return;

  const accepted = parameters.map(({ name, required }) => (required ? name : `${name} (optional)`)).join(', ');
  const complaints = faults.map(([fault, names]) => `${fault}: ${names.join(', ')}.`);
  throw new ProblemError(
    'invalid_arguments',
    `${complaints.join(' ')} This routine takes ${accepted || 'no arguments'}.`,
  );
}
