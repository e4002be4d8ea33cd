import type { Step, Target } from '@watch-and-learn/contracts';

type Fields = Record<string, unknown>;

export const captionFields = ['name', 'label', 'text'] as const;

/** Each with its path. */
export function targetsOf({ action }: Step): [string, Target][] {
  if (!('target' in action) || !action.target) return [];
  const target: [string, Target] = ['action.target', action.target];
  // Whichever entry is at the end of the list, it is not sought.
  const seeksDestination = action.type === 'drag' && action.side !== 'first' && action.side !== 'last';
  return seeksDestination ? [target, ['action.destination', action.destination]] : [target];
}

/** The target that a path leads into, or else the step's own. */
export function targetAt(steps: Step[], { step, path = '' }: { step: number; path?: string }): Target | undefined {
  const targets = steps[step] ? targetsOf(steps[step]) : [];
  return (targets.find(([root]) => path.startsWith(root)) ?? targets[0])?.[1];
}

/** The text at a slot's path, such as `action.target.name`. */
export function readPath(step: Step, path: string): string | undefined {
  const value = follow(step, path.split('.'));
  return typeof value === 'string' ? value : undefined;
}

/** Replaces text that is there; a path never adds a field. */
export function writePath(step: Step, path: string, text: string): void {
  if (readPath(step, path) === undefined) throw new Error(`A slot leads to ${path}, where its step has no text.`);
  const keys = path.split('.');
  (follow(step, keys.slice(0, -1)) as Fields)[keys.at(-1) as string] = text;
}

function follow(step: Step, keys: string[]): unknown {
  return keys.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined,
    step,
  );
}
