import { isDeepStrictEqual } from 'node:util';
import {
  type Demonstration,
  type Lesson,
  type Parameter,
  ProblemError,
  type ShownStep,
  type Step,
  type Template,
} from '@watch-and-learn/contracts';
import { canBeSaved, isNewPassword, kindFor } from '../../secrets/needs.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { parametersIn } from '../wording/template.ts';
import { likelyToday } from './dates.ts';
import { Description } from './description.ts';
import { withDownloads } from './downloads.ts';
import { withLists } from './lists.ts';
import { withDropAsDescribed } from './drops.ts';
import { fieldNames, labelFor, uniqueName } from './names.ts';
import { withoutPaging } from './paging.ts';
import { findValues, keptValues } from './parameters.ts';
import { learnWithReads } from './reads.ts';
import { type NamedValue, placeSlots } from './slots.ts';
import { withoutFalseSuggestion } from './suggestions.ts';
import { withoutEchoesOfSeveral } from './uploads.ts';

export function learnRoutine(demonstration: Demonstration, required: string[] = []): Lesson {
  const opening: Step = {
    id: demonstration.id,
    action: { type: 'navigate', url: demonstration.startUrl },
    effects: [],
  };
  const secrets = new Map<string, Parameter>();
  const recorded = withoutPaging(
    demonstration.steps.map(({ step }) => withDropAsDescribed(step, demonstration.description)),
    demonstration.description.filter((part) => typeof part === 'string').join(' '),
  );
  const taught = withoutEchoesOfSeveral(recorded)
    .map(withoutFalseSuggestion)
    .map((step) => withSecretSlot(step, recorded, secrets));
  // Teaching that begins while its page is still loading records that load too.
  const steps = isDeepStrictEqual(taught[0]?.action, opening.action) ? taught : [opening, ...taught];
  // A secret whose step was taken back still must not show, and nothing is left to fill.
  const template = demonstration.description.map((part) => {
    if (typeof part === 'string') return part;
    const secret = secrets.get(part.parameter);
    return secret ? { parameter: secret.name } : '{secret}';
  });
  return withDownloads(
    learnWithReads(steps, template, (open) => buildLesson(open, template, [], [...secrets.values()], required)),
  );
}

/** Parameters keep their names, and `{name}` in the description stands for one. */
export function redescribeRoutine(lesson: Lesson, change: { description?: string; required?: string[] }): Lesson {
  const [wording = [], ...otherWordings] = lesson.wordings;
  // A value that the new words leave out is asked for, and not taken from the demonstration.
  const required = change.required ?? lesson.parameters.flatMap(({ name, required }) => (required ? [name] : []));
  if (change.description === undefined || change.description === lesson.description) {
    const { description, wordings, steps, outputs } = lesson;
    return { description, wordings, steps, outputs, parameters: markRequired(lesson.parameters, wording, required) };
  }

  const template = change.description.split(/(\{\w+\})/).map((part) => {
    const named = lesson.parameters.find(({ name }) => part === `{${name}}`);
    return named ? { parameter: named.name } : part;
  });
  const secrets = lesson.parameters.filter(({ secret }) => secret);
  const learned = learnWithReads(lesson.steps, template, (open) =>
    buildLesson(open, template, keptValues(lesson.parameters, open), secrets, required),
  );
  const isKept = (name: string): boolean => learned.parameters.some((parameter) => parameter.name === name);
  return {
    ...withDownloads(learned),
    wordings: [...learned.wordings, ...otherWordings.filter((each) => parametersIn(each).every(isKept))],
  };
}

function buildLesson(
  taught: Step[],
  template: Template,
  kept: NamedValue[],
  secrets: Parameter[],
  required: string[],
): Lesson {
  const description = new Description(template, likelyToday(template, taught));
  const found = findValues(
    taught,
    description,
    kept,
    secrets.map(({ name }) => name),
  );
  const slotted = taught.map((step, index) => placeSlots(step, index, found, taught));
  // Were a value that fills nothing a parameter, a message with another would run as if it had the taught one.
  const filling = slotted.flatMap(({ slots = [] }) =>
    slots.flatMap((slot) => (slot.path.startsWith('action.') ? parametersIn(slot.template) : [])),
  );
  const used = found.filter(({ name }) => filling.includes(name));
  const { values, steps: folded } = withLists({ steps: slotted, values: used }, description);
  for (const { name, mentions } of values) for (const mention of mentions) description.claim(mention, name);
  const steps = folded.map((step): ShownStep => ({ ...step, summary: summarizeRoutineStep(step) }));

  const order = steps.flatMap(({ slots = [] }) => slots.flatMap((slot) => parametersIn(slot.template)));
  const parameters = values
    .map(({ name, label, example, kind, dateOrder, multiple }): Parameter => ({
      name,
      label: labelFor(name, label),
      secret: false,
      required: false,
      example,
      ...(kind && { kind }),
      ...(dateOrder && { dateOrder }),
      ...(multiple && { multiple }),
    }))
    .concat(secrets)
    .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const wording = description.wording();
  const foldedAway = kept.filter((value) => !values.some(({ name }) => name === value.name)).map(({ name }) => name);
  return {
    description: description.text,
    wordings: [wording],
    parameters: markRequired(
      parameters,
      wording,
      required.filter((name) => !foldedAway.includes(name)),
    ),
    steps,
  };
}

/** Adds to `secrets`, by the name that the browser process gave it, any secret that the step types. */
function withSecretSlot(step: Step, recorded: Step[], secrets: Map<string, Parameter>): Step {
  const { id, action, effects } = step;
  if (action.type !== 'type' || !action.secret) return { id, action, effects };
  const { label, hints } = fieldNames(action.target, 'Password');
  const taken = new Set(Array.from(secrets.values(), ({ name }) => name));
  const { origin } = action.secret;
  const name = uniqueName([...hints, 'password'], taken);
  const isNew = isNewPassword(action.secret.name, recorded);
  const savedNames = new Set([...secrets.values()].flatMap((each) => (each.origin === origin && each.savedAs) || []));
  const wanted = isNew && !name.startsWith('new_') ? `new_${name}` : name;
  const savedAs = savedNames.has(wanted) ? uniqueName([wanted], savedNames) : wanted;
  const secret = secrets.get(action.secret.name) ?? {
    name,
    label,
    secret: true,
    required: true,
    origin,
    ...(canBeSaved({ kind: kindFor(action.target), origin }) && { savedAs }),
  };
  secrets.set(action.secret.name, secret);
  return {
    id,
    action: { ...action, secret: { ...action.secret, name: secret.name } },
    effects,
    slots: [{ path: 'action.secret.name', template: [{ parameter: secret.name }] }],
  };
}

function markRequired(parameters: Parameter[], wording: Template, required: string[]): Parameter[] {
  const names = parameters.map(({ name }) => name);
  const unknown = required.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    const known = names.length > 0 ? `The parameters are ${names.join(', ')}.` : 'This routine has no parameters.';
    throw new ProblemError('invalid_arguments', `Cannot require ${unknown.join(', ')}. ${known}`);
  }
  const needed = [...required, ...parametersIn(wording)];
  return parameters.map((parameter) => ({
    ...parameter,
    required: parameter.secret || needed.includes(parameter.name),
  }));
}
