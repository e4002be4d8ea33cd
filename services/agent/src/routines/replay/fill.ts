import type { FileRef, RoutineTask, Step } from '@watch-and-learn/contracts';
import { writePath } from '../learning/paths.ts';
import { uploadPath } from '../learning/uploads.ts';
import { readList } from '../wording/lists.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';
import { fileNames } from './file-arguments.ts';
import { readValues, slotName } from './reads.ts';

export function itemsOf(list: string, { use }: RoutineTask): string[] {
  return readList(use.arguments[list] ?? use.reused[list] ?? '') ?? [];
}

function filesIn(parameter: string, { files, downloads }: RoutineTask): FileRef[] | undefined {
  const downloaded = downloads?.findLast(({ output }) => slotName(output) === parameter);
  return downloaded ? [downloaded.file] : files?.[parameter];
}

/** What each slot gets, and what it had in teaching. A secret's gets the name under which the value is held. */
interface Values {
  values: Map<string, string>;
  taught: Map<string, string | undefined>;
}

function valuesOf(task: RoutineTask): Values {
  const { use, secretNames, parameters } = task;
  const all = { ...use.reused, ...use.arguments, ...fileNames(task), ...secretNames, ...readValues(task) };
  return {
    values: new Map(Object.entries(all)),
    taught: new Map(parameters.map(({ name, example }) => [name, example])),
  };
}

function withItem({ values, taught }: Values, list: string, item: string): Values {
  return { values: new Map(values).set(list, item), taught: new Map(taught).set(list, undefined) };
}

export function fillStep(step: Step, task: RoutineTask, { values, taught }: Values = valuesOf(task)): Step {
  if (!step.slots) return step;
  const filled = structuredClone(step);
  for (const { path, template } of step.slots) {
    if (path === uploadPath && filled.action.type === 'upload') {
      const files = filesIn(parametersIn(template)[0] ?? '', task);
      // Until the run's own are known, the taught ones only lend their names.
      filled.action.files = (files ?? filled.action.files).map(({ id, name }) => ({ id: files ? id : '', name }));
      continue;
    }
    // The page may spell a taught value its own way, and the step already holds that spelling.
    if (parametersIn(template).every((name) => values.get(name) === taught.get(name))) continue;
    const list = task.parameters.find(({ name, kind }) => kind === 'list' && parametersIn(template).includes(name));
    if (list && !step.each && filled.action.type === 'select' && path === 'action.values.0') {
      filled.action.values = itemsOf(list.name, task);
      continue;
    }
    writePath(
      filled,
      path,
      fillTemplate(template, (name) => values.get(name) ?? ''),
    );
  }
  return filled;
}

function fillSteps(task: RoutineTask): Step[] {
  const values = valuesOf(task);
  return task.steps.flatMap((step, index, steps) => {
    const { each } = step;
    if (each === undefined) return [fillStep(step, task, values)];
    if (steps[index - 1]?.each === each) return [];
    const end = steps.findIndex((other, at) => at > index && other.each !== each);
    const round = steps.slice(index, end < 0 ? undefined : end);
    return itemsOf(each, task).flatMap((item, turn) =>
      round
        .filter((own) => own.round !== (turn === 0 ? 'later' : 'first'))
        .map((own) => fillStep(own, task, withItem(values, each, item))),
    );
  });
}

/** One step asks for them several times, and a task is never changed in place. */
const played = new WeakMap<RoutineTask, Step[]>();

/** The steps that the run plays, with its values in them. The task's `position` counts these. */
export function playedSteps(task: RoutineTask): Step[] {
  const steps = played.get(task) ?? fillSteps(task);
  played.set(task, steps);
  return steps;
}
