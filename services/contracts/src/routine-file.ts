/**
 * Routines as files.
 *
 *   GET  /routines/:id/export   ExportQuery; a Playwright script, or a RoutineFile
 *   POST /routines/import       ImportQuery; a RoutineFile or a RecorderFile; 201 ImportedRoutine
 */
import { z } from 'zod';
import { openEnum } from './common.ts';
import { limits } from './limits.ts';
import { Lesson, Routine } from './routines.ts';
import { Step } from './steps.ts';

export const routineFileFormat = 'watch-and-learn-routine';
export const routineFileVersion = 1;

const Description = z.string().trim().min(1).max(limits.descriptionCharacters);

export const RoutineFile = Lesson.extend({
  format: z.literal(routineFileFormat),
  formatVersion: z.number().int().min(1).describe('A file in a newer format than the service knows is refused.'),
  description: Description,
  tags: z.array(z.string().trim().min(1).max(limits.tagCharacters)).max(limits.tags).optional(),
  steps: z
    .array(
      Step.extend({
        summary: z.string().optional().describe('For a reader. An import writes it anew from the action.'),
        picture: z.string().optional().describe('The screen just before the step: a JPEG in base64.'),
      }),
    )
    .min(1),
}).meta({ id: 'RoutineFile', description: 'A routine as it is exported and imported.' });
export type RoutineFile = z.infer<typeof RoutineFile>;

const Selector = z.string().max(5000);

export const RecorderStep = z.object({
  type: z.string(),
  /** `main`, or the address of another tab. */
  target: z.string().optional(),
  frame: z.array(z.number().int().min(0)).max(20).optional(),
  selectors: z
    .array(z.union([Selector, z.array(Selector).max(20)]))
    .max(20)
    .optional(),
  assertedEvents: z.array(z.object({ type: z.string(), url: z.string().optional() })).optional(),
  url: z.string().optional(),
  value: z.string().max(limits.argumentCharacters).optional(),
  key: z.string().max(50).optional(),
  button: z.string().optional(),
  operator: z.string().optional(),
  count: z.number().optional(),
  visible: z.boolean().optional(),
  properties: z.record(z.string(), z.unknown()).optional(),
  attributes: z.record(z.string(), z.unknown()).optional(),
});
export type RecorderStep = z.infer<typeof RecorderStep>;

export const RecorderFile = z
  .object({ title: z.string().max(limits.descriptionCharacters), steps: z.array(RecorderStep) })
  .meta({ id: 'RecorderFile', description: 'What the Recorder in Chrome DevTools exports as JSON.' });
export type RecorderFile = z.infer<typeof RecorderFile>;

export const ExportQuery = z.object({ format: openEnum(['json', 'playwright']).default('json') });
export type ExportQuery = z.infer<typeof ExportQuery>;

export const ImportQuery = z.object({
  description: Description.optional().describe("In place of the file's own description or title."),
});

export const ImportedRoutine = Routine.extend({
  warnings: z.array(z.string()).describe('What could not be carried over, and what to check before running it.'),
}).meta({ id: 'ImportedRoutine', description: 'The routine that an import made, with any warnings.' });
export type ImportedRoutine = z.infer<typeof ImportedRoutine>;
