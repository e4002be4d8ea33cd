import { describeTool, SecretName, type Tool } from '@watch-and-learn/contracts';
import { z } from 'zod';

export const Finish = z
  .object({
    outcome: z.enum(['done', 'could_not']),
    message: z.string().trim().min(1),
    evidence: z
      .string()
      .optional()
      .describe('If you acted: a few words, copied exactly from the newest snapshot, that show the task is done.'),
  })
  .describe('End the run with your reply, once you have seen the page that your last action led to.');
export type Finish = z.infer<typeof Finish>;

export const AskPerson = z
  .object({ question: z.string().trim().min(1) })
  .describe('Pause until the person answers, or does what you ask by hand.');

export const TakeNote = z
  .object({ note: z.string().min(1) })
  .describe('Keep facts from this page. Call it together with your next action.');

export const UseSecret = z.object({
  target: z.string(),
  name: SecretName,
});
export type UseSecret = z.infer<typeof UseSecret>;

const schemas = {
  finish: Finish,
  ask_person: AskPerson,
  take_note: TakeNote,
  type_secret: UseSecret.describe(
    'Type a saved secret, or one that the person gave in this run, into a field or the first of a row of code boxes. A totp secret types the current code.',
  ),
  ask_for_secret: UseSecret.describe(
    'Ask the person for a secret, and type it unseen into a field or the first of a row of code boxes. Give it a short name, such as password.',
  ),
};

export const ownTools: Tool[] = Object.entries(schemas).map(([name, schema]) => describeTool(name, schema));
