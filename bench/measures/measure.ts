import type { EventEmitter } from 'node:events';
import type { Effort, Goal } from '../contest.ts';
import type { Site } from '../site.ts';
import type { Stack } from '../stacks/stack.ts';

/** Emits `frame` with a JPEG and the `performance.now()` of its arrival. */
export type Viewer = EventEmitter<{ frame: [jpeg: Buffer, arrivedAt: number] }>;

/** One stack's turn in a round. */
export interface Turn {
  stack: Stack;
  site: Site;
  effort: Effort;
  viewer: Viewer;
}

export interface Measure extends Goal {
  name: string;
  take(turn: Turn): Promise<number[]>;
}

/** CPU time is counted in ticks of 10 ms. Only `idle_cpu`, a ratio of few of them, needs the whole window. */
export function busyWindowSeconds({ windowSeconds }: Effort): number {
  return Math.max(2, Math.round(windowSeconds / 2.5));
}
