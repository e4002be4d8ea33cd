import type { EventEmitter } from 'node:events';
import type { Effort, Goal } from '../contest.ts';
import type { Site } from '../site.ts';
import type { Stack } from '../stacks/stack.ts';

/** One stack's turn in a round. */
export interface Turn {
  stack: Stack;
  site: Site;
  effort: Effort;
  /** Emits `frame` with a JPEG and the `performance.now()` of its arrival. */
  viewer: EventEmitter<{ frame: [jpeg: Buffer, arrivedAt: number] }>;
}

export interface Measure extends Goal {
  name: string;
  take(turn: Turn): Promise<number[]>;
}
