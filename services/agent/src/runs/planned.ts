import type { PodSecret } from '@watch-and-learn/contracts';

export const hiddenSecret = '••••••';

/** A task ready to run, with what must not be stored kept apart from it. */
export interface Planned<SomeTask> {
  task: SomeTask;
  /** Go straight to the browser process; the task refers to them by name. */
  secrets: PodSecret[];
  /** The message as it is stored and shown, each secret replaced by `hiddenSecret`. */
  shownText: string;
}
