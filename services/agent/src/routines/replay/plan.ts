import { randomUUID } from 'node:crypto';
import {
  type DateContext,
  type Parameter,
  type Preferences,
  ProblemError,
  type Routine,
  type RoutineTask,
  type RoutineUse,
  Step,
} from '@watch-and-learn/contracts';
import { hiddenSecret, type Planned } from '../../runs/planned.ts';
import { currentName } from '../editing/names.ts';
import { quote } from '../step-summary.ts';
import { readArgument, settleArgument } from '../wording/arguments.ts';
import { isDay, rangeJoint } from '../wording/dates.ts';
import { writeList } from '../wording/lists.ts';
import { orderInLanguage } from '../wording/read-date.ts';
import { dayIn } from '../wording/relative-dates.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';
import { insideQuotes } from '../wording/tokens.ts';

/** An array is for a list. */
export type Arguments = Record<string, string | string[]>;
export type Locale = Pick<Preferences, 'language' | 'timeZone'>;

/** With `text`, a chat message, the task asks for any value that it lacks; without, that is an error. */
export function planRoutine(
  routine: Routine & Pick<RoutineUse, 'partial'>,
  values: Arguments,
  text?: string,
  locale: Locale = {},
): Planned<RoutineTask> {
  const dates = dateContext(routine, locale);
  const given = givenValues(routine, values, dates);
  if (text === undefined) checkArguments(routine, given, dates);
  else for (const name of backwardRanges(routine, values, given)) given.delete(name);

  const open = routine.parameters.filter(({ secret }) => !secret);
  const held = routine.parameters.flatMap(({ name: parameter, secret }) => {
    const value = given.get(parameter);
    return secret && value ? [{ parameter, name: randomUUID(), value }] : [];
  });
  const valuesOf = (parameters: Parameter[]): Record<string, string> =>
    Object.fromEntries(parameters.map(({ name, example }) => [name, given.get(name) ?? example ?? '']));
  const shown = new Map(Object.entries(valuesOf(open)));
  const worded = fillTemplate(routine.wordings[0] ?? [routine.description], (name) => shown.get(name) ?? hiddenSecret);
  const asked = routine.partial ? `Play the beginning of “${worded}”` : worded;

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
        ...(routine.partial && { partial: true }),
      },
      parameters: routine.parameters,
      steps: routine.steps.map((step) => Step.parse(step)),
      ...(dates && { dates }),
      secretNames: Object.fromEntries(held.map(({ parameter, name }) => [parameter, name])),
      position: 0,
      attempt: 0,
      started: false,
      leftOut: [],
      handSteps: [],
    },
    secrets: held.map(({ name, value }) => ({ name, value })),
    // Masking the secret inside the message would give away one such as “pass”, which is also in “password”.
    shownText: text === undefined || held.length > 0 ? asked : text,
  };
}

/** On a Wednesday, “Monday to Friday” would end before it begins, so the run asks for both ends. */
function backwardRanges({ wordings, parameters }: Routine, written: Arguments, given: Map<string, string>): string[] {
  const [wording = []] = wordings;
  const taught = new Map(parameters.map(({ name, example = '' }) => [name, example]));
  return wording.flatMap((joint, index) => {
    if (typeof joint !== 'string' || index === 0 || !rangeJoint.test(joint.trim())) return [];
    const ends = parametersIn(wording.slice(index - 1, index + 2));
    const runsBackwards = (values: Map<string, string>): boolean => {
      const [start = '', end = ''] = ends.map((name) => values.get(name));
      return isDay(start) && isDay(end) && end < start;
    };
    const isExact = ends.every((name) => /\d{4}/.test(String(written[name])));
    return runsBackwards(given) && !runsBackwards(taught) && !isExact && joint.trim() !== 'and' ? ends : [];
  });
}

export function dateContext(
  { parameters, createdAt }: Routine,
  { language, timeZone }: Locale,
): DateContext | undefined {
  if (!parameters.some(({ kind }) => kind === 'date')) return undefined;
  const order = orderInLanguage(language);
  return { today: dayIn(timeZone), taughtOn: dayIn(timeZone, createdAt), ...(order && { order }) };
}

function asArgument(value: string | string[], parameter: Parameter | undefined, dates?: DateContext): string {
  if (typeof value === 'string') return parameter ? settleArgument(value, parameter, dates) : value;
  if (!parameter || parameter.kind === 'list' || parameter.multiple) return writeList(value);
  throw new ProblemError('invalid_arguments', `${parameter.name} takes one value, and not a list.`);
}

/** By the names that the parameters have now. */
function givenValues({ parameters }: Routine, values: Arguments, dates?: DateContext): Map<string, string> {
  const given = new Map<string, string>();
  for (const [written, value] of Object.entries(values)) {
    const name = currentName(parameters, written);
    if (given.has(name))
      throw new ProblemError('invalid_arguments', `${name} is given twice, once under a name that it used to have.`);
    const parameter = parameters.find((each) => each.name === name);
    given.set(name, asArgument(value, parameter, dates));
  }
  return given;
}

/** Checks values as a run would, and gives each as the one text that it stands for. */
export function settledArguments(routine: Routine, values: Arguments, dates?: DateContext): Record<string, string> {
  const given = givenValues(routine, values, dates);
  checkArguments(routine, given, dates);
  return Object.fromEntries(given);
}

function faultIn(value: string | undefined, parameter: Parameter, dates?: DateContext): string | undefined {
  const reading = value === undefined ? undefined : readArgument(value, parameter, dates);
  return reading && 'fault' in reading ? reading.fault : undefined;
}

/** Those that the run has no value for, or none that it can use. */
export function lackingValues({ parameters, steps, use, dates }: RoutineTask): Parameter[] {
  const values = new Map(Object.entries({ ...use.reused, ...use.arguments }));
  const blank = blankPicks(steps, values);
  return parameters.filter((parameter) => {
    const { name, secret } = parameter;
    return !secret && (!values.has(name) || blank.includes(name) || faultIn(values.get(name), parameter, dates));
  });
}

/** It says what was understood so far, since a message that leaves a value out may have meant something else. */
export function questionAbout(parameter: Parameter, { use, dates }: RoutineTask): string {
  const fault = faultIn(use.arguments[parameter.name], parameter, dates);
  if (fault) return `${fault} What should ${quote(parameter.label)} be?`;
  const known = Object.entries(use.arguments).flatMap(([name, value]) =>
    value.trim() ? `${name} ${quote(value)}` : [],
  );
  const understood = known.length > 0 ? `I have ${known.join(', ')}. ` : '';
  return `${understood}This routine needs a value for ${quote(parameter.label)}. What should it be?`;
}

export function withValue(task: RoutineTask, name: string, answer: string): RoutineTask {
  const parameter = task.parameters.find((each) => each.name === name);
  const said = parameter?.kind ? answer.trim().replace(/\.$/, '') : answer.trim();
  const value = asArgument(
    parameter?.kind === 'list' || parameter?.multiple ? said : (insideQuotes(said) ?? said),
    parameter,
    task.dates,
  );
  return { ...task, use: { ...task.use, arguments: { ...task.use.arguments, [name]: value } } };
}

export function blankPicks(steps: Step[], values: Map<string, string>): string[] {
  const picking = steps
    .flatMap((step) => step.slots ?? [])
    .flatMap(({ path, template }) =>
      /^action\.(?:target|destination)\./.test(path) && template.length === 1 ? parametersIn(template) : [],
    );
  return [...new Set(picking)].filter((name) => values.get(name)?.trim() === '');
}

function checkArguments({ parameters, steps }: Routine, given: Map<string, string>, dates?: DateContext): void {
  const faults = Object.entries({
    'Unknown arguments': [...given.keys()].filter((key) => !parameters.some(({ name }) => name === key)),
    'Missing arguments': parameters.flatMap(({ name, required, secret }) =>
      required && !secret && !given.has(name) ? [name] : [],
    ),
    'Arguments that pick something on the page and so cannot be empty': blankPicks(steps, given),
  }).filter(([, names]) => names.length > 0);
  const unreadable = parameters.flatMap((parameter) => {
    const fault = faultIn(given.get(parameter.name), parameter, dates);
    return fault ? `${parameter.name}: ${fault}` : [];
  });
  if (faults.length + unreadable.length === 0) return;

  const accepted = parameters.map(({ name, required }) => (required ? name : `${name} (optional)`)).join(', ');
  const complaints = faults.map(([fault, names]) => `${fault}: ${names.join(', ')}.`);
  throw new ProblemError(
    'invalid_arguments',
    `${[...complaints, ...unreadable].join(' ')} This routine takes ${accepted || 'no arguments'}.`,
  );
}
