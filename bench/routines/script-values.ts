import type { Values } from '../../test/routines/harness/task.ts';

function asLiteral(text: string): string {
  return JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'");
}

/**
 * A recorded script with new values in place of the taught ones, as its owner would edit it. Nothing if it cannot be
 * given them: a list has another length, or none of the taught values that differ stands in the script.
 */
export function withValues(script: string, taught: Values, values: Values): string | undefined {
  const swaps = new Map<string, string>();
  for (const [name, value] of Object.entries(values)) {
    const [before, after] = [[taught[name]].flat(), [value].flat()];
    if (before.length !== after.length) return undefined;
    for (const [index, old] of before.entries()) {
      if (old !== after[index]) swaps.set(asLiteral(String(old)), asLiteral(String(after[index])));
    }
  }
  if (swaps.size === 0) return script;
  const olds = [...swaps.keys()].sort((one, other) => other.length - one.length).map((old) => RegExp.escape(old));
  const anyOld = new RegExp(`(?<![\\p{L}\\p{N}])(?:${olds.join('|')})(?![\\p{L}\\p{N}])`, 'gu');
  const edited = script.replace(/'(?:[^'\\]|\\.)*'/g, (literal) =>
    literal.replace(anyOld, (old) => swaps.get(old) ?? old),
  );
  return edited === script ? undefined : edited;
}
