import type { EventEmitter } from 'node:events';
import type { Site } from '../site.ts';
import type { Stack } from '../stacks/stack.ts';

export interface Effort {
  /** How long a new browser is left to finish its own start-up work. */
  settleSeconds: number;
  /** How long CPU time is counted. */
  windowSeconds: number;
  /** Changes of the screen in each round. */
  changes: number;
}

/** One stack's turn in a round. */
export interface Turn {
  stack: Stack;
  site: Site;
  effort: Effort;
  /** Emits `frame` with a JPEG and the `performance.now()` of its arrival. */
  viewer: EventEmitter<{ frame: [jpeg: Buffer, arrivedAt: number] }>;
}

/** For each measure, less is better. */
export interface Measure {
  name: string;
  unit: string;
  take(turn: Turn): Promise<number[]>;
}
