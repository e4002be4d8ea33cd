import { z } from 'zod';
import { Id, ListQuery, openEnum, Timestamp } from './common.ts';
import { ProfileName } from './profiles.ts';
import { limits } from './limits.ts';
import { Output } from './outputs.ts';
import { SecretName } from './secrets.ts';
import { ShownStep, Template } from './steps.ts';

export const ParameterName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, 'must be at most 64 letters, digits or _, and not begin with a digit');

export const Parameter = z
  .object({
    name: ParameterName,
    formerNames: z
      .array(z.string())
      .optional()
      .describe('What it was called before, oldest first. A run takes an argument under any of these too.'),
    label: z.string().describe('What the page calls it.'),
    secret: z.boolean(),
    kind: openEnum(['date', 'list', 'position', 'file']).optional().describe('Absent for plain text.'),
    /**
     * For a date: how to read 03/04/2027, if the demonstration showed that. With `unknown`, even the taught date could
     * be read both ways, so a date is taken only in the form of `example`, and typed as it is given.
     */
    dateOrder: openEnum(['dmy', 'mdy', 'unknown']).optional(),
    multiple: z.boolean().optional().describe('For a file: it takes any number of them.'),
    required: z.boolean().describe('One that is not required takes its `example` when a run leaves it out.'),
    example: z.string().optional().describe('The taught value. A secret has none.'),
    origin: z.string().optional().describe('For a secret: the only place where it is typed.'),
    savedAs: z
      .string()
      .optional()
      .describe("For a secret: the name under which a runner's saved secret is sought. Absent for a one-time code."),
  })
  .meta({ id: 'Parameter', description: 'A value that a routine takes.' });
export type Parameter = z.infer<typeof Parameter>;

/** What is learned from one demonstration. */
export const Lesson = z.object({
  description: z.string(),
  wordings: z.array(Template).describe('The messages that run it. The first is the description with slots.'),
  parameters: z.array(Parameter),
  outputs: z.array(Output).optional().describe('What a run returns. Absent when there is nothing.'),
  steps: z.array(ShownStep),
});
export type Lesson = z.infer<typeof Lesson>;

/** With `team`, every user can read and run it. Its pictures stay its owner's. */
const Visibility = openEnum(['private', 'team']);

/** How a version came about. */
export const Revision = z.object({
  reason: openEnum(['taught', 'reworded', 'repaired', 'restored', 'edited', 'imported']),
  at: Timestamp,
  /** With `restored`: the version that it repeats. */
  from: z.number().int().optional(),
});
export type Revision = z.infer<typeof Revision>;

export const RoutineVersion = Lesson.extend({ version: z.number().int(), revision: Revision }).meta({
  id: 'RoutineVersion',
  description: 'A routine as it was at one version.',
});
export type RoutineVersion = z.infer<typeof RoutineVersion>;

export const Routine = Lesson.extend({
  id: Id,
  ownerId: Id,
  ownerEmail: z.string().optional().describe("Present on a teammate's routine."),
  visibility: Visibility.optional().describe('Absent means private.'),
  version: z.number().int(),
  revision: Revision.optional().describe('Absent until it is first changed.'),
  tags: z.array(z.string()),
  createdAt: Timestamp,
  updatedAt: Timestamp,
}).meta({ id: 'Routine', description: 'A taught task, which runs again with new values.' });
export type Routine = z.infer<typeof Routine>;

export const Recording = z
  .object({ id: Id, startUrl: z.string(), startedAt: Timestamp, steps: z.array(ShownStep) })
  .meta({ id: 'Recording', description: 'What has been taught so far, before it is saved.' });
export type Recording = z.infer<typeof Recording>;

const Description = z.string().trim().min(1).max(limits.descriptionCharacters);
const Tags = z.array(z.string().trim().min(1).max(limits.tagCharacters)).max(limits.tags);
const RequiredNames = z.array(z.string()).describe('Parameters to require although the description leaves them out.');

export const PreviewRecordingRequest = z.strictObject({
  description: z.string().trim().max(limits.descriptionCharacters),
  required: RequiredNames.optional(),
});
export type PreviewRecordingRequest = z.infer<typeof PreviewRecordingRequest>;

export const SaveRecordingRequest = z.strictObject({
  description: Description,
  tags: Tags.optional(),
  saveSecrets: z
    .array(z.strictObject({ parameter: z.string(), name: SecretName.optional() }))
    .max(limits.recordedSteps)
    .optional()
    .describe(
      'Secret parameters whose taught values to keep as saved secrets, by default under their `savedAs`. One with the same name and origin is replaced.',
    ),
  required: RequiredNames.optional(),
});
export type SaveRecordingRequest = z.infer<typeof SaveRecordingRequest>;

export const SaveRunRequest = z.strictObject({
  description: Description.optional().describe("By default, the run's own message."),
  tags: Tags.optional(),
});
export type SaveRunRequest = z.infer<typeof SaveRunRequest>;

export const EditRoutineRequest = z.strictObject({
  description: Description.optional(),
  tags: Tags.optional(),
  visibility: Visibility.optional(),
  required: RequiredNames.optional(),
  forgetWordings: z
    .array(z.number().int().min(1))
    .max(limits.rememberedWordings)
    .optional()
    .describe('Places in `wordings` of remembered ones to drop. The first, at 0, is the description and stays.'),
});
export type EditRoutineRequest = z.infer<typeof EditRoutineRequest>;

export const RestoreRoutineRequest = z.strictObject({ version: z.number().int().min(1) });
export type RestoreRoutineRequest = z.infer<typeof RestoreRoutineRequest>;

export const RoutineQuery = ListQuery.extend({
  owner: z.enum(['me', 'others']).optional().describe('Without it: yours, and those that others share.'),
  tag: z.string().max(limits.tagCharacters).optional().describe('Only those with this tag, in any letter case.'),
  q: z
    .string()
    .max(limits.descriptionCharacters)
    .optional()
    .describe('Words to search for; the best match comes first.'),
});
export type RoutineQuery = z.infer<typeof RoutineQuery>;

const Argument = z.union([z.string().max(limits.argumentCharacters), z.number()]);

export const RunArguments = z
  .record(z.string(), z.union([Argument, z.array(Argument).max(limits.listValues)]))
  .describe(
    'A list takes an array. A date is best given as 2027-03-14, a position as a number or `last`, and a file by its id or name.',
  );
export type RunArguments = z.infer<typeof RunArguments>;

export const RunRoutineRequest = z
  .strictObject({
    arguments: RunArguments.default({}),
    sessionId: Id.optional(),
    profile: ProfileName.optional().describe('For a run with a session of its own.'),
  })
  .refine(({ sessionId, profile }) => !sessionId || !profile, {
    path: ['profile'],
    error: 'A session already has its sign-ins. Give a profile or a sessionId, not both.',
  });
export type RunRoutineRequest = z.infer<typeof RunRoutineRequest>;

/** Its `ETag`. Every change moves `updatedAt` forward. */
export function routineTag({ updatedAt }: Pick<Routine, 'updatedAt'>): string {
  return `"${Date.parse(updatedAt)}"`;
}
