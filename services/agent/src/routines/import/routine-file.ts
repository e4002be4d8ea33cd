import { randomUUID } from 'node:crypto';
import type { Lesson, RoutineFile } from '@watch-and-learn/contracts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { unusable } from './recognize.ts';

export interface Imported {
  lesson: Lesson;
  tags: string[];
  /** A base64 JPEG by step id. */
  pictures: Map<string, string | undefined>;
  warnings: string[];
}

const jpegStart = '/9j/';
const longestPicture = 4 * 1024 * 1024;

/** Ids and summaries are made anew, so that a step is shown as what it does. */
export function readRoutineFile({ description, wordings, parameters, outputs, ...file }: RoutineFile): Imported {
  const pictures = new Map<string, string | undefined>();
  const steps = file.steps.map(({ picture, ...step }, index) => {
    if (picture !== undefined && (!picture.startsWith(jpegStart) || picture.length > longestPicture))
      throw unusable(`The picture of step ${index + 1} is not a JPEG of up to 3 MB.`);
    const id = randomUUID();
    pictures.set(id, picture);
    return { ...step, id, summary: summarizeRoutineStep(step) };
  });
  return {
    lesson: { description, wordings, parameters, outputs, steps },
    tags: file.tags ?? [],
    pictures,
    warnings: [],
  };
}
