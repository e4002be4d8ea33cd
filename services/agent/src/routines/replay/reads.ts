import {
  type ActionResult,
  type Failure,
  type OutputValue,
  outputValue,
  type RoutineTask,
  secretMask,
  type Step,
} from '@watch-and-learn/contracts';
import { quote } from '../step-summary.ts';
import { parametersIn } from '../wording/template.ts';

/** What slots call a value that a step has read. No parameter's name can begin so. */
export function slotName(readName: string): string {
  return `@${readName}`;
}

export function isReadSlot(parameter: string): boolean {
  return parameter.startsWith('@');
}

/** The values that the run has read so far, and the names of its downloads, as its slots call them. */
export function readValues({ read = {}, downloads = [] }: RoutineTask): Record<string, string> {
  const all = [...Object.entries(read), ...downloads.map(({ output, file }) => [output, file.name] as const)];
  return Object.fromEntries(
    all.flatMap(([name, value]) => (typeof value === 'string' ? [[slotName(name), value]] : [])),
  );
}

/** The browser process does not know the runner's saved secrets, which are masked only on the way here. */
export function refusingSecrets(result: ActionResult): ActionResult {
  const { value, valueIn = '' } = result;
  const isSecret = typeof value === 'string' && (value + valueIn).includes(secretMask);
  const failure: Failure = { code: 'invalid_action', message: 'What was to be read is a secret.' };
  return isSecret ? { ...result, value: undefined, failure } : result;
}

export function withRead(task: RoutineTask, { action }: Step, { value }: ActionResult): RoutineTask {
  if (action.type !== 'read' || value === undefined) return task;
  return { ...task, read: { ...task.read, [action.name]: outputValue(action, value) } };
}

/** A value that the step enters or aims by, and whose reading was left out. The taught one must not stand in. */
export function unreadIn({ slots = [] }: Step, task: RoutineTask): string | undefined {
  const known = readValues(task);
  return slots
    .flatMap(({ path, template }) => (path.startsWith('action.') ? parametersIn(template) : []))
    .find((name) => isReadSlot(name) && !Object.hasOwn(known, name));
}

export function outputsOf({ steps, read = {} }: RoutineTask): Record<string, OutputValue> {
  const names = steps.flatMap(({ action }) => (action.type === 'read' && action.output ? action.name : []));
  return Object.fromEntries(Object.entries(read).filter(([name]) => names.includes(name)));
}

/** For the reply. */
export function outputSentences(task: RoutineTask): string[] {
  const told = Object.entries(outputsOf(task)).map(([name, value]) => {
    if (typeof value === 'string') return `${name} is ${quote(value)}`;
    if (value.length === 0) return `${name} is empty`;
    const isList = value.every((each) => typeof each === 'string');
    const amount = `${name} has ${value.length} ${isList ? 'item' : 'row'}${value.length === 1 ? '' : 's'}`;
    return isList && value.length <= 3 ? `${amount} (${value.map(quote).join(', ')})` : amount;
  });
  return told.length > 0 ? [`I read that ${told.join('; ')}.`] : [];
}
