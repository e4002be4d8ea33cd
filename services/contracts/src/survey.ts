import { z } from 'zod';
import { Id } from './common.ts';
import { Step } from './steps.ts';

/** What only a person can get past. */
export const Gate = z.enum(['sign-in', 'captcha']);
export type Gate = z.infer<typeof Gate>;

/** Questions about the page, and about what has happened in it. Nothing is done. */
export const SurveyRequest = z.object({
  /** First wait until the page has been at rest for so many milliseconds. */
  rest: z.number().optional(),
  /** Steps whose targets to look for. */
  targets: z.array(Step).optional(),
  texts: z.array(z.string()).optional(),
  /** Steps whose effects to look for. */
  effects: z.array(Step).optional(),
  /** The `now` of an earlier survey. Without it, the end of the last step that was played. */
  since: z.number().optional(),
  /** Whatever happened until the last secret was sent belongs to a sign-in, and does not count. */
  afterSignIn: z.boolean().optional(),
});
export type SurveyRequest = z.infer<typeof SurveyRequest>;

export const Survey = z.object({
  /** By the browser process's own clock. */
  now: z.number(),
  url: z.string(),
  gate: Gate.optional(),
  /** It has a form or a link for signing in, if only at its edge. */
  offersSignIn: z.boolean(),
  /** `similar`: it has another caption, or stands in another form. `filled`: it holds what its step enters. */
  targets: z.array(z.enum(['absent', 'similar', 'shown', 'filled'])),
  /** `whole`: a cell, caption or line says just that. */
  texts: z.array(z.enum(['absent', 'part', 'whole'])),
  /** No `came` for a step with no effect that would tell. `handStepId` is the person's step that caused them. */
  effects: z.array(z.object({ came: z.boolean().optional(), handStepId: Id.optional() })),
  wrote: z.boolean(),
  navigated: z.boolean(),
});
export type Survey = z.infer<typeof Survey>;
