import type { Lesson, RoutineEdit } from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import { type Files, makeFixed, renameOutput, renameParameter, setRequired } from './parameters.ts';
import { settled } from './soundness.ts';
import { addCheck, deleteStep, moveStep } from './steps.ts';
import { makeVariable } from './variables.ts';

function edited(lesson: Lesson, edit: RoutineEdit, files?: Files): Lesson {
  switch (edit.type) {
    case 'rename_parameter':
      return renameParameter(lesson, edit);
    case 'require':
      return setRequired(lesson, edit);
    case 'make_fixed':
      return makeFixed(lesson, edit, files);
    case 'make_variable':
      return makeVariable(lesson, edit);
    case 'rename_output':
      return renameOutput(lesson, edit);
    case 'delete_step':
      return deleteStep(lesson, edit);
    case 'move_step':
      return moveStep(lesson, edit);
    case 'add_check':
      return addCheck(lesson, edit, uuid());
  }
}

/** Throws `invalid_edit`, with the reason, for the first edit that would leave the routine broken. */
export function applyEdits(lesson: Lesson, edits: RoutineEdit[], files?: Files): Lesson {
  return edits.reduce((before, edit) => settled(before, edited(before, edit, files)), lesson);
}
