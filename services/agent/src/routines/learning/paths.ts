import type { Step } from '@watch-and-learn/contracts';

type Fields = Record<string, unknown>;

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
