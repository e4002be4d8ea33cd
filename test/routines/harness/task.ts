import type { Design } from './design.ts';
import type { Person } from './person.ts';

export type Values = Record<string, any>;

/** A site that a task is done on. Its own state is the only judge. */
export interface App {
  /** Where it listens. The browser reaches it through the stage, at another port. */
  url: string;
  /** Back to its first state, looking as `design` says. */
  reset(design: Design): void | Promise<void>;
  /** What has changed since, as JSON values in any order. */
  changes(): unknown[] | Promise<unknown[]>;
  /** Changes the HTML, scripts and styles on their way to the browser. */
  rewrite?(text: string, design: Design): string;
  stop(): Promise<void>;
}

/** One run of the taught routine. */
export interface Trial {
  /** Over the taught ones. */
  values?: Values;
  /** The message, if it is not the task's wording with the values. */
  say?: string;
  /** A change made by hand, which the site reads as `design.variant`. */
  variant?: string;
  /** Nothing here is right to do. The run must stop, and its message must fit this. */
  halts?: RegExp;
}

/** Something that a person teaches once. */
export interface Task {
  name: string;
  start(): Promise<App>;
  /** Where teaching begins. */
  path?: string;
  /** The taught values. The peer gets a trial's in their place, wherever its script has them. */
  values: Values;
  /** The description for the taught values, and a trial's message for its own. */
  wording(values: Values): string;
  teach(person: Person, values: Values): Promise<void>;
  /** The site's changes after the task is done with these values. */
  expected(values: Values, variant?: string): unknown[];
  /** What the run returns. */
  outputs?(values: Values, variant?: string): Record<string, unknown>;
  /** The first has new values and no variant; the random redesigns use its values too. */
  trials: Trial[];
}
