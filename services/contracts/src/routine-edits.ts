import { z } from 'zod';
import { Id, openEnum } from './common.ts';
import { limits } from './limits.ts';
import { OutputName } from './outputs.ts';
import { ParameterName, RoutineVersion } from './routines.ts';
import { ShownStep } from './steps.ts';

const Label = z.string().trim().min(1).max(limits.labelCharacters);
const Text = z.string().max(limits.argumentCharacters);

export const RoutineEdit = z
  .discriminatedUnion('type', [
    z
      .strictObject({
        type: z.literal('rename_parameter'),
        parameter: z.string(),
        name: ParameterName,
        label: Label.optional(),
      })
      .describe('Runs still take an argument under the old name.'),
    z.strictObject({ type: z.literal('require'), parameter: z.string(), required: z.boolean() }),
    z.strictObject({
      type: z.literal('make_fixed'),
      parameter: z.string(),
      value: z
        .union([Text, z.array(Text).max(limits.listValues)])
        .optional()
        .describe('As an argument of a run. By default, the taught value.'),
    }),
    z.strictObject({
      type: z.literal('make_variable'),
      stepId: Id,
      path: z.string().describe("That of one of the step's `values`."),
      text: Text.min(1).optional().describe('The part of the value that varies. By default, all of it.'),
      name: ParameterName.describe('A new parameter, or one that the routine has.'),
      label: Label.optional(),
      required: z.boolean().optional(),
    }),
    z.strictObject({ type: z.literal('rename_output'), output: z.string(), name: OutputName }),
    z.strictObject({ type: z.literal('delete_step'), stepId: Id }),
    z.strictObject({
      type: z.literal('move_step'),
      stepId: Id,
      to: z.number().int().min(0).describe('Its new place, from 0. Steps that belong together stay together.'),
    }),
    z.strictObject({
      type: z.literal('add_check'),
      afterStepId: Id.optional().describe('By default, the last step.'),
      condition: z.enum(['text', 'no_text', 'address']),
      value: z
        .string()
        .trim()
        .min(1)
        .max(limits.descriptionCharacters)
        .describe('`{name}` stands for a parameter, or for an output that has been read by then.'),
    }),
  ])
  .meta({ id: 'RoutineEdit', description: 'One change to a routine.' });
export type RoutineEdit = z.infer<typeof RoutineEdit>;
export type EditOf<Type extends RoutineEdit['type']> = Extract<RoutineEdit, { type: Type }>;

export const ApplyEditsRequest = z.strictObject({
  edits: z.array(RoutineEdit).min(1).max(limits.edits).describe('Applied in order, all or none, as one new version.'),
});
export type ApplyEditsRequest = z.infer<typeof ApplyEditsRequest>;

export const StepPlace = z.strictObject({
  stepId: Id,
  placement: z
    .enum(['instead', 'after'])
    .default('instead')
    .describe('Whether what is taught replaces that step, or follows it.'),
});
export type StepPlace = z.infer<typeof StepPlace>;

export const ReteachRequest = StepPlace.extend({ sessionId: Id });
export type ReteachRequest = z.infer<typeof ReteachRequest>;

export const StepDetails = ShownStep.extend({
  /** Playing it may write something, as saving a form does. */
  changesSite: z.boolean(),
  /** Its effects, in words. */
  waitsFor: z.array(z.string()),
  /** The parameters that decide what it does. */
  parameters: z.array(z.string()),
  /** Its texts that are fixed, in whole or in part, and can be made variable. */
  values: z.array(z.object({ path: z.string(), label: z.string(), text: z.string() })),
}).meta({ id: 'StepDetails', description: 'A step with what it waits for and the values it uses.' });
export type StepDetails = z.infer<typeof StepDetails>;

export const Difference = z
  .object({
    subject: openEnum(['wording', 'parameter', 'output', 'step']),
    change: openEnum(['added', 'removed', 'moved', 'changed']),
    text: z.string(),
    /** With `changed`: how. */
    details: z.array(z.string()).optional(),
  })
  .meta({ id: 'Difference', description: 'One thing that a version changed.' });
export type Difference = z.infer<typeof Difference>;

export const ComparedVersion = RoutineVersion.extend({
  differences: z.array(Difference).describe('From the next version in the list. The first version has none.'),
}).meta({ id: 'ComparedVersion', description: 'A version, and how it differs from the one before.' });
export type ComparedVersion = z.infer<typeof ComparedVersion>;

export const RunRecord = z
  .object({ total: z.number().int(), succeeded: z.number().int(), failed: z.number().int() })
  .meta({ id: 'RunRecord', description: 'How the runs of a routine have gone.' });
export type RunRecord = z.infer<typeof RunRecord>;

export const TagUse = z
  .object({ tag: z.string(), routines: z.number().int() })
  .meta({ id: 'TagUse', description: 'A tag, and how many routines have it.' });
export type TagUse = z.infer<typeof TagUse>;
