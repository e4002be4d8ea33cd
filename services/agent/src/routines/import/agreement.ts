/** What learning guarantees of a lesson, and a file only claims. */
import { type Lesson, limits, OutputName, type Slot, type Step, type Template } from '@watch-and-learn/contracts';
import { opensNoWebAddress } from '../editing/soundness.ts';
import { readPath } from '../learning/paths.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';

const secretPath = 'action.secret.name';
/** Texts that a value may fill. It may not choose the kind of action, or where a secret goes. */
const fillable =
  /^(?:action\.(?:url|value|values\.\d+|message|title|files\.\d+\.(?:id|name)|(?:target|destination|clues)\..+)|effects\.\d+\.(?:url|text|message|name))$/;
const mostTemplateParts = 200;
const mostSlots = 200;

function repeated(names: string[]): string | undefined {
  return [...Map.groupBy(names, (name) => name)].find(([, all]) => all.length > 1)?.[0];
}

function canBeFilled(template: Template): boolean {
  try {
    fillTemplate(template, () => '2027-03-14');
    return true;
  } catch {
    return false;
  }
}

function templateFault(template: Template, known: Set<string>): string | undefined {
  if (template.length > mostTemplateParts) return `has a text with more than ${mostTemplateParts} parts`;
  const unknown = parametersIn(template).find((name) => !known.has(name));
  if (unknown !== undefined) return `uses “${unknown}”, which is no parameter, nor read by an earlier step`;
  return canBeFilled(template) ? undefined : 'has a date format that cannot be used';
}

function slotFault(step: Step, { path, template }: Slot, open: Set<string>): string | undefined {
  if (path === secretPath)
    return readPath(step, path) === undefined ? 'fills a secret that it does not type' : undefined;
  if (!fillable.test(path) || readPath(step, path) === undefined) return `has a slot at “${path}”, where none can be`;
  return templateFault(template, open);
}

/** A bare name could be that of any secret in the runner's browser, and with no origin one is typed anywhere. */
function secretFault({ action, slots = [] }: Step, { parameters }: Lesson): string | undefined {
  if (action.type !== 'type' || !action.secret) return undefined;
  const [part, more] = slots.find(({ path }) => path === secretPath)?.template ?? [];
  const name = typeof part === 'object' && more === undefined ? part.parameter : undefined;
  const parameter = parameters.find((each) => each.secret && each.name === name);
  if (!parameter || action.secret.name !== name) return 'types a secret that is not one of its secret parameters';
  if (!parameter.origin || parameter.origin !== action.secret.origin)
    return `does not type “${name}” on the one origin that the parameter names`;
  return action.value === '' ? undefined : 'holds a value for a secret';
}

function actionFault({ action, each, slots = [] }: Step, { parameters }: Lesson): string | undefined {
  if (each !== undefined && !parameters.some(({ name, kind }) => name === each && kind === 'list'))
    return `is repeated for “${each}”, which is no list`;
  if (opensNoWebAddress(action)) return 'opens an address that is not http or https';
  if (action.type === 'read' && action.output && !OutputName.safeParse(action.name).success)
    return 'gives its output a name that none can have';
  if (slots.length > mostSlots) return `has more than ${mostSlots} slots`;
  const twice = repeated(slots.map(({ path }) => path));
  return twice && `has two slots at “${twice}”`;
}

function namesGivenBy({ action, effects }: Step, outputsOnly: boolean): string[] {
  const files = effects.flatMap((effect) => (effect.type === 'download' && effect.output) || []);
  return action.type === 'read' && (action.output || !outputsOnly) ? [action.name, ...files] : files;
}

/** The first way in which the parts of a lesson disagree, as a sentence. */
export function faultIn(lesson: Lesson): string | undefined {
  const { parameters, wordings, steps, outputs = [] } = lesson;
  const names = parameters.map(({ name }) => name);
  const twice = repeated(names);
  if (twice) return `It has two parameters named “${twice}”.`;
  const told = parameters.find(({ secret, example }) => secret && example !== undefined);
  if (told) return `The secret “${told.name}” has a value.`;
  if (wordings.length === 0 || wordings.length > limits.rememberedWordings + 1)
    return `It must have from 1 to ${limits.rememberedWordings + 1} wordings.`;
  const [wordingFault] = wordings.flatMap((wording) => templateFault(wording, new Set(names)) ?? []);
  if (wordingFault) return `A wording ${wordingFault}.`;

  const open = new Set(parameters.flatMap(({ name, secret }) => (secret ? [] : name)));
  for (const [index, step] of steps.entries()) {
    const fault =
      actionFault(step, lesson) ??
      secretFault(step, lesson) ??
      step.slots?.map((slot) => slotFault(step, slot, open)).find(Boolean);
    if (fault) return `Step ${index + 1} ${fault}.`;
    for (const name of namesGivenBy(step, false)) open.add(`@${name}`);
  }
  if (outputs.length > limits.outputs) return `It has more than ${limits.outputs} outputs.`;
  const given = new Set(steps.flatMap((step) => namesGivenBy(step, true)));
  const lacking = outputs.find(({ name }) => !given.has(name));
  return lacking && `No step gives the output “${lacking.name}”.`;
}
