import type { Lesson, Parameter, ShownStep } from '@watch-and-learn/contracts';
import type { KnownSecrets } from '../../secrets/known-secrets.ts';
import { fieldNames, uniqueName } from '../learning/names.ts';

/** Only the lesson, without the ids of pictures and files, which mean nothing elsewhere. Each upload asks for its file. */
export function portable({ description, wordings, outputs, ...lesson }: Lesson): Lesson {
  const parameters = lesson.parameters.map((each): Parameter =>
    each.kind === 'file' ? { ...each, required: true } : each,
  );
  const steps = lesson.steps.map(({ frameId, ...step }): ShownStep => {
    const { action, slots = [] } = step;
    if (action.type !== 'upload') return step;
    const path = 'action.files.0.id';
    const blank = { ...step, action: { ...action, files: action.files.map(({ name }) => ({ id: '', name })) } };
    if (action.files.length === 0 || slots.some((slot) => slot.path === path)) return blank;
    const { label, hints } = fieldNames(action.target, 'File');
    const name = uniqueName([...hints, 'file'], new Set(parameters.map((each) => each.name)));
    const example = action.files.map((file) => file.name).join(', ');
    const several = action.files.length > 1 && { multiple: true };
    parameters.push({ name, label, secret: false, kind: 'file', required: true, example, ...several });
    return { ...blank, slots: [...slots, { path, template: [{ parameter: name }] }] };
  });
  return { description, wordings, parameters, ...(outputs && { outputs }), steps };
}

/** A value may have been saved as a secret only after it was taught. Names stay, since slots refer to them. */
export function withoutSecrets(lesson: Lesson, known: KnownSecrets): Lesson {
  return {
    ...known.conceal(lesson),
    parameters: lesson.parameters.map((each) => ({ ...known.conceal(each), name: each.name })),
    steps: lesson.steps.map((step) => ({ ...known.conceal(step), id: step.id, ...(step.each && { each: step.each }) })),
  };
}
