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

/**
 * The step with the run's values in its slots, and `item` in those of its list. A secret's slot gets the name under
 * which the value is held.
 */
export function fillStep(step: Step, task: RoutineTask, item?: string): Step {
  const values = new Map(
    Object.entries({
      ...task.use.reused,
      ...task.use.arguments,
      ...fileNames(task),
      ...task.secretNames,
      ...readValues(task),
    }),
  );
  const taught = new Map(task.parameters.map(({ name, example }) => [name, example]));
  if (step.each !== undefined && item !== undefined) {
    values.set(step.each, item);
    taught.delete(step.each);
  }
  const filled = structuredClone(step);
  for (const { path, template } of step.slots ?? []) {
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

/** The steps that the run plays, with its values in them. The task's `position` counts these. */
export function playedSteps(task: RoutineTask): Step[] {
  return task.steps.flatMap((step, index, steps) => {
    const { each } = step;
    if (each === undefined) return [fillStep(step, task)];
    if (steps[index - 1]?.each === each) return [];
    const end = steps.findIndex((other, at) => at > index && other.each !== each);
    const round = steps.slice(index, end < 0 ? undefined : end);
    return itemsOf(each, task).flatMap((item, turn) =>
      round.filter((own) => own.round !== (turn === 0 ? 'later' : 'first')).map((own) => fillStep(own, task, item)),
    );
  });
}
