import { z } from 'zod';
import { openEnum } from './common.ts';

/** One finding of `watch-and-learn doctor`. */
export const Check = z.object({
  name: openEnum([
    'node',
    'settings',
    'programs',
    'data',
    'port',
    'service',
    'browser',
    'mongodb',
    'redis',
    'model',
    'voyage',
  ]),
  /** `skipped`: it is not set up, or an earlier fault is in the way. */
  status: openEnum(['ok', 'warning', 'fault', 'skipped']),
  detail: z.string(),
  remedy: z.string().optional(),
});
export type Check = z.infer<typeof Check>;
export type Finding = Omit<Check, 'name'>;
