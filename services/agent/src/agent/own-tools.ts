import { describeTool, SecretName, type Tool } from '@watch-and-learn/contracts';
import { z } from 'zod';

export const Finish = z
  .object({
    outcome: z
      .enum(['done', 'could_not'])
      .describe('done: all of the task is done, or the question is answered. could_not: anything less.'),
    message: z.string().trim().min(1).describe('Your reply to the person: the answer, what was done, or why not.'),
    evidence: z
      .string()
      .optional()
      .describe('If you acted: a few words, copied exactly from the newest snapshot, that show the task is done.'),
  })
  .describe('End the run with your reply. Call it alone, after you have seen the page that your last action led to.');
export type Finish = z.infer<typeof Finish>;

export const AskPerson = z
  .object({ question: z.string().trim().min(1).describe('What you need them to tell you, or to do by hand.') })
  .describe('Pause until the person answers, or takes the controls and hands them back.');

export const TakeNote = z
  .object({ note: z.string().min(1) })
  .describe('Keep facts from this page that you will need after leaving it. Call it together with your next action.');

export const UseSecret = z.object({
  target: z.string().describe('The field: a reference from the newest snapshot. For a row of code boxes, the first.'),
  name: SecretName.describe("The secret's name, such as password."),
});
export type UseSecret = z.infer<typeof UseSecret>;

const schemas = {
  finish: Finish,
  ask_person: AskPerson,
  take_note: TakeNote,
  type_secret: UseSecret.describe(
    'Type a saved secret, or one that the person gave in this run, into a password, one-time code or card field. You never see its value. A totp secret types the current code.',
  ),
  ask_for_secret: UseSecret.describe(
    'Ask the person for a password, one-time code or card number that you lack, and type their answer into this field. You never see it. Choose a short name for it.',
  ),
};

export const ownTools: Tool[] = Object.entries(schemas).map(([name, schema]) => describeTool(name, schema));
