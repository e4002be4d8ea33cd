import { z } from 'zod';
import { Id } from './common.ts';
import { Routine } from './routines.ts';

export const StoredRoutine = Routine.extend({ embeddedWith: Id.optional() });
export type StoredRoutine = z.infer<typeof StoredRoutine>;
