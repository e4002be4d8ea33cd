import type { Lesson, ShownStep } from '@watch-and-learn/contracts';
import { redescribeRoutine } from '../learning/index.ts';
import { uniqueName } from '../learning/names.ts';
import { readPath } from '../learning/paths.ts';
import { findPhrase } from '../learning/phrases.ts';
import { parametersIn } from '../wording/template.ts';
import { makeFixed, renameParameter } from './parameters.ts';
import { namesUsedBy } from './pieces.ts';
import { mended } from './soundness.ts';
import { fixedFilesOf, namesOf } from './uploads.ts';

/** A row's own name is pinned by learning too, whenever another of its cells is a value. */
function fixedTexts(step: ShownStep): string[] {
  return (step.slots ?? []).flatMap(({ path, template }) =>
    path.startsWith('action.') &&
    !path.endsWith('.row.identity') &&
    step.action.type !== 'expect' &&
    parametersIn(template).length === 0
      ? (readPath(step, path) ?? [])
      : [],
  );
}

function wasFixed(name: string, example: string, learned: Lesson, before: Lesson): boolean {
  const users = learned.steps.filter((step) => namesUsedBy(step).includes(name)).map(({ id }) => id);
  return before.steps.some((step) =>
    [...fixedTexts(step), namesOf(fixedFilesOf(step))].some((text) =>
      users.includes(step.id) ? findPhrase(text, example).length > 0 : text === example,
    ),
  );
}

/** Learning knows nothing of checks, and would drop their slots or add to them. */
function withOwnChecks(learned: Lesson, before: Lesson): Lesson {
  const checks = new Map(before.steps.flatMap((step) => (step.action.type === 'expect' ? [[step.id, step]] : [])));
  const needed = [...checks.values()].flatMap(namesUsedBy);
  const lost = before.parameters.filter(
    ({ name }) => needed.includes(name) && !learned.parameters.some((each) => each.name === name),
  );
  return {
    ...learned,
    parameters: [...learned.parameters, ...lost],
    steps: learned.steps.map((step) => {
      const check = checks.get(step.id);
      return check ? { ...step, action: check.action, slots: check.slots, summary: check.summary } : step;
    }),
  };
}

/** As `redescribeRoutine`, which finds the parameters again, but what the owner has fixed, renamed or added stays so. */
export function redescribe(before: Lesson, change: Parameters<typeof redescribeRoutine>[1]): Lesson {
  let lesson = withOwnChecks(redescribeRoutine(before, change), before);
  if (change.description === undefined || change.description === before.description) return lesson;

  const old = new Map(before.parameters.map((parameter) => [parameter.name, parameter]));
  const formerNames = before.parameters.flatMap((parameter) => parameter.formerNames ?? []);
  for (const { name, example } of lesson.parameters.filter((parameter) => !old.has(parameter.name))) {
    if (wasFixed(name, example ?? '', lesson, before))
      lesson = makeFixed(lesson, { type: 'make_fixed', parameter: name });
    else if (formerNames.includes(name)) {
      const taken = new Set([...formerNames, ...lesson.parameters.map((each) => each.name)]);
      lesson = renameParameter(lesson, { type: 'rename_parameter', parameter: name, name: uniqueName([name], taken) });
    }
  }
  const parameters = lesson.parameters.map((parameter) => {
    const { label = parameter.label, formerNames } = old.get(parameter.name) ?? {};
    return { ...parameter, label, formerNames };
  });
  return mended({ ...lesson, parameters });
}
