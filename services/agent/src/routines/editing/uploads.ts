/** An upload's one slot stands for all its files, so a file is made fixed or variable in its own way. */
import type { FileRef, Parameter, ShownStep, Step } from '@watch-and-learn/contracts';
import { uploadPath } from '../learning/uploads.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { writeList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';

export type NamedFile = Pick<FileRef, 'id' | 'name'>;

export function namesOf(files: NamedFile[]): string {
  return files.length === 1 ? (files[0] as NamedFile).name : writeList(files.map(({ name }) => name));
}

/** Those that every run of the step uploads. */
export function fixedFilesOf({ action, slots = [] }: Step): NamedFile[] {
  return action.type === 'upload' && !slots.some(({ path }) => path === uploadPath) ? action.files : [];
}

/** Without `files`, it keeps those that it was taught with. */
export function withFixedFiles(step: ShownStep, name: string, files?: NamedFile[]): ShownStep {
  const slot = step.slots?.find(({ path, template }) => path === uploadPath && parametersIn(template).includes(name));
  if (!slot || step.action.type !== 'upload') return step;
  const action = { ...step.action, files: files ?? step.action.files };
  const fixed = { ...step, action, slots: step.slots?.filter((each) => each !== slot) };
  return { ...fixed, summary: summarizeRoutineStep(fixed) };
}

export function fileKindOf(step: Step): Pick<Parameter, 'kind' | 'multiple'> {
  return { kind: 'file', ...(fixedFilesOf(step).length > 1 && { multiple: true }) };
}
