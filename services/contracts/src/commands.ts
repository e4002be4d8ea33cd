import { z } from 'zod';
import { Action, ScrollAmount, ScrollDirection, Target } from './steps.ts';

/** `target` and `field` are the person's own words; what they mean is settled on the page. */
export const Command = z.discriminatedUnion('type', [
  z.object({ type: z.literal('navigate'), url: z.string() }),
  z.object({ type: z.literal('history'), move: z.enum(['back', 'forward', 'reload']) }),
  z.object({ type: z.literal('scroll'), direction: ScrollDirection, amount: ScrollAmount }),
  z.object({ type: z.literal('tab'), operation: z.literal('open') }),
  z.object({ type: z.literal('dialog'), accept: z.boolean() }),
  z.object({ type: z.literal('press'), key: z.string() }),
  z.object({ type: z.literal('click'), target: z.string(), manner: z.enum(['double', 'right', 'hover']).optional() }),
  z.object({
    type: z.literal('type'),
    /** The field in focus, when absent. */
    field: z.string().optional(),
    /** Empty for a secret. */
    value: z.string(),
    /** The name under which the browser process holds the value. */
    secret: z.string().optional(),
    /** In place of a value: the name of a saved secret. */
    saved: z.string().optional(),
  }),
  z.object({ type: z.literal('select'), option: z.string(), field: z.string().optional() }),
  z.object({ type: z.literal('check'), target: z.string(), checked: z.boolean() }),
  /** In the page's search box. `fallbackUrl` gives results when the page has none. */
  z.object({ type: z.literal('search'), query: z.string(), fallbackUrl: z.string().optional() }),
]);
export type Command = z.infer<typeof Command>;

/** A run's progress through the plain commands of one message. */
export const CommandTask = z.object({
  kind: z.literal('command'),
  id: z.string(),
  /** The message, with its secrets hidden. */
  text: z.string(),
  commands: z.array(Command),
  position: z.number().int(),
  /** How often the command at `position` has been tried and left the page alone. */
  attempt: z.number().int(),
  /** Saved before it is sent, since a page that has been acted on may no longer show the target. */
  chosen: z.object({ action: Action, summary: z.string(), handle: z.string().optional() }).optional(),
  /** The targets that the person was asked to choose between. */
  candidates: z.array(z.object({ handle: z.string(), target: Target })).optional(),
  /** What the person said when the run went on. */
  answer: z.string().optional(),
  /** What the person did meanwhile, not yet weighed against the commands. */
  handActions: z.array(Action),
  /** A sentence for each thing done so far. */
  done: z.array(z.string()),
});
export type CommandTask = z.infer<typeof CommandTask>;
