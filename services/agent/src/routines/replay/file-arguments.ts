/** Finds the runner's files that a routine will upload, before it does anything. */
import { FileRef, type Parameter, ProblemError, type RoutineTask } from '@watch-and-learn/contracts';
import { nameKey } from '../../files/names.ts';
import type { FileSource, SessionFile } from '../../files/run-files.ts';
import type { Progress } from '../../runs/context.ts';
import { uploadPath } from '../learning/uploads.ts';
import { quote } from '../step-summary.ts';
import { readList, writeList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';

interface Fault {
  /** Absent for a step whose files are fixed. */
  parameter?: Parameter;
  message: string;
}

function refusal(message: string): ProblemError {
  return new ProblemError('invalid_arguments', message);
}

export function lacksFiles({ steps, parameters, files }: RoutineTask): boolean {
  if (!files) return steps.some(({ action }) => action.type === 'upload');
  return parameters.some(({ name, kind }) => kind === 'file' && !Object.hasOwn(files, name));
}

/** As an argument: one name, or a list of them. */
function namesOf(files: FileRef[]): string {
  const names = files.map(({ name }) => name);
  return names.length > 1 ? writeList(names) : names.join();
}

/** By id alone: a teammate's routine must not be able to name one of the runner's files. */
async function taughtFiles(
  { steps }: RoutineTask,
  parameter: string | undefined,
  source: FileSource,
): Promise<FileRef[]> {
  const taught = steps.flatMap(({ action, slots = [] }) => {
    const [filledBy] = parametersIn(slots.find(({ path }) => path === uploadPath)?.template ?? []);
    return action.type === 'upload' && filledBy === parameter ? action.files : [];
  });
  const files: FileRef[] = [];
  for (const [id, name] of new Map(taught.map((file) => [file.id, file.name]))) {
    const file = await source.find(id);
    if (!file) throw refusal(`It was taught with ${quote(name)}, which is not among your files.`);
    files.push(file);
  }
  return files;
}

/** Of several with one name, the latest in the conversation is the one that is being talked about. */
async function namedFile(text: string, inSession: SessionFile[], source: FileSource): Promise<FileRef> {
  return inSession.findLast(({ id, name }) => id === text || nameKey(name) === nameKey(text)) ?? source.resolve(text);
}

async function filesFor(parameter: Parameter, task: RoutineTask, source: FileSource): Promise<FileRef[]> {
  const text = task.use.arguments[parameter.name]?.trim();
  const inSession = await source.inSession();
  const named = Object.values(task.use.arguments).map(nameKey);
  const used = Object.values(task.files ?? {}).flatMap((files) => files.map(({ id }) => id));
  const spare = inSession.filter(
    ({ how, isNew, id, name }) => how === 'attached' && isNew && !used.includes(id) && !named.includes(nameKey(name)),
  );
  const attached = (): FileRef[] => {
    const open = task.parameters.filter(({ name, kind }) => kind === 'file' && !task.files?.[name]);
    const rivals = open.filter((other) => other !== parameter && !/\.\w|\d/.test(task.use.arguments[other.name] ?? ''));
    if (rivals.length === 0 && (parameter.multiple || spare.length === 1)) return spare;
    throw refusal(`You attached ${spare.map(({ name }) => quote(name)).join(', ')}.`);
  };

  if (!text) {
    if (spare.length > 0) return attached();
    if (text === undefined && !parameter.required) return taughtFiles(task, parameter.name, source);
    throw refusal('This routine uploads a file.');
  }
  try {
    return [await namedFile(text, inSession, source)];
  } catch (error) {
    if (!(error instanceof ProblemError) || error.code !== 'invalid_arguments') throw error;
    // Words such as “this” or “the new contract” point at what came with the message.
    if (spare.length > 0 && !/\.\w|\d/.test(text)) return attached();
    const items = parameter.multiple ? readList(text) : undefined;
    if (!items?.length) throw error;
    return Promise.all(items.map((item) => namedFile(item, inSession, source)));
  }
}

/** The task with as many of its files as can be found, and what stands in the way of the next. */
async function findFiles(given: RoutineTask, source: FileSource): Promise<{ task: RoutineTask; fault?: Fault }> {
  let task = { ...given, files: given.files ?? {} };
  let parameter: Parameter | undefined;
  try {
    await taughtFiles(task, undefined, source);
    for (parameter of task.parameters.filter(({ name, kind }) => kind === 'file' && !Object.hasOwn(task.files, name))) {
      const { name } = parameter;
      const found = FileRef.array().parse(await filesFor(parameter, task, source));
      const { [name]: taught, ...reused } = task.use.reused;
      const isGiven = Object.hasOwn(task.use.arguments, name);
      const isReused = taught !== undefined && !isGiven && !(await source.inSession()).some(isNewAmong(found));
      const values = { ...task.use.arguments, ...(!task.use.arguments[name]?.trim() && { [name]: namesOf(found) }) };
      const use = isReused ? task.use : { ...task.use, arguments: values, reused };
      task = { ...task, use, files: { ...task.files, [name]: found } };
    }
    return { task };
  } catch (error) {
    if (!(error instanceof ProblemError) || error.code !== 'invalid_arguments') throw error;
    return { task, fault: { parameter, message: error.message } };
  }
}

function isNewAmong(files: FileRef[]): (file: SessionFile) => boolean {
  return ({ id, isNew }) => isNew && files.some((file) => file.id === id);
}

/** For a caller who cannot be asked. Throws `invalid_arguments`. */
export async function withFiles(given: RoutineTask, source: FileSource): Promise<RoutineTask> {
  if (!lacksFiles(given)) return given;
  const { task, fault } = await findFiles(given, source);
  if (fault) throw refusal(fault.parameter ? `${fault.parameter.name}: ${fault.message}` : fault.message);
  return task;
}

export async function settleFiles(given: RoutineTask, source: FileSource): Promise<Progress<RoutineTask>> {
  const { task, fault } = await findFiles(given, source);
  if (!fault) return { status: 'continue', task };
  if (!fault.parameter) return { status: 'failed', error: { code: 'invalid_action', message: fault.message } };
  const { name: parameter, label, multiple = false } = fault.parameter;
  const message = `${fault.message} Which ${multiple ? 'files' : 'file'} should I upload as ${quote(label)}?`;
  return { status: 'waiting', task, waitingFor: { reason: 'value', message, parameter, file: { multiple } } };
}

/** The names of the run's files, by parameter. */
export function fileNames({ files = {} }: RoutineTask): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([name, found]) => [name, namesOf(found)]));
}
