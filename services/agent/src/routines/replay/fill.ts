import type { RoutineTask, Step } from '@watch-and-learn/contracts';
import { writePath } from '../learning/paths.ts';
import { fillTemplate, parametersIn } from '../wording/template.ts';

/** The step with the run's values in its slots. A secret's slot gets the name under which the value is held. */
export function fillStep(step: Step, task: RoutineTask): Step {
  const values = new Map(Object.entries({ ...task.use.reused, ...task.use.arguments, ...task.secretNames }));
  const taught = new Map(task.parameters.map(({ name, example }) => [name, example]));
  const filled = structuredClone(step);
  for (const { path, template } of step.slots ?? []) {
    // The page may spell a taught value its own way, and the step already holds that spelling.
    if (parametersIn(template).every((name) => values.get(name) === taught.get(name))) continue;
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
  return task.steps.map((step) => fillStep(step, task));
}
