import type { Parameter, Step } from '@watch-and-learn/contracts';
import { parametersIn } from '../wording/template.ts';
import { fold, overlaps } from '../wording/tokens.ts';
import type { Description, Mention } from './description.ts';
import { uniqueName } from './names.ts';
import { readPath } from './paths.ts';
import { nounBeside, pickedValues } from './picks.ts';
import type { NamedValue } from './slots.ts';
import { bestMentions, enteredValues, isCommonplace, mergeRepeats, servedToFind, type Value } from './values.ts';

const impliedNames = new Map(Object.entries({ titled: 'title', named: 'name', called: 'name', tagged: 'tag' }));

/**
 * The values of a demonstration, named, with their mentions claimed in the description.
 * `kept` are values that an earlier description found; `taken` are the names of secrets.
 */
export function findValues(steps: Step[], description: Description, kept: NamedValue[], taken: string[]): NamedValue[] {
  const entered = kept.length > 0 ? kept : mergeRepeats(enteredValues(steps), description);
  const values: (Value & { name?: string })[] = [...entered];
  for (const pick of pickedValues(steps, description)) {
    const same = values.find((value) => fold(value.example) === fold(pick.example));
    if (!same) values.push(pick);
    else if (!entered.includes(same) || !isChance(same, pick, steps)) same.origins.push(...pick.origins);
  }

  const claimed: Mention[] = [];
  const isFree = (mention: Mention): boolean => !claimed.some((other) => overlaps(mention, other));
  const waiting = values.toSorted((a, b) => b.example.length - a.example.length);
  for (let value = waiting.shift(); value; value = waiting.shift()) {
    const { example } = value;
    const rivals = waiting.filter((other) => fold(other.example) === fold(example));
    const mentions = entered.includes(value) ? description.mentions(example) : value.mentions;
    value.mentions = bestMentions(value, mentions.filter(isFree), rivals);
    claimed.push(...value.mentions);
  }

  const names = new Set([...taken, ...kept.map(({ name }) => name)]);
  const meant = values.filter((value) => entered.includes(value) || value.mentions.length > 0);
  return foldSearches(meant)
    .sort((a, b) => firstStep(a) - firstStep(b))
    .map((value) => {
      const beside = value.mentions.flatMap(
        (mention) => impliedNames.get(mention.before[0] ?? '') ?? nounBeside(mention) ?? [],
      );
      const name = value.name ?? uniqueName([...value.hints, ...beside], names);
      names.add(name);
      for (const mention of value.mentions) description.claim(mention, name);
      return { ...value, name, label: value.label || name };
    });
}

/** A saved routine's parameters as values again, found by their slots. */
export function keptValues(parameters: Parameter[], steps: Step[]): NamedValue[] {
  return parameters.flatMap(({ name, label, example }): NamedValue[] => {
    if (example === undefined) return [];
    const origins = steps.flatMap(({ slots = [] }, step) =>
      slots
        .filter(({ path, template }) => path.startsWith('action.') && parametersIn(template).includes(name))
        .map(({ path }) => ({
          step,
          path,
          how: path.startsWith('action.value') ? ('entered' as const) : ('picked' as const),
        })),
    );
    return [{ name, label, example, hints: [], origins, mentions: [] }];
  });
}

/** A quantity of 12 did not pick the row dated 12 March, nor the link to page 12. */
function isChance(entered: Value, pick: Value, steps: Step[]): boolean {
  const inSideCell = pick.origins.some(({ step, path }) => {
    const read = (at: string): string | undefined => readPath(steps[step] as Step, at);
    return path.includes('.row.') && read(path) !== read('action.target.row.identity');
  });
  return inSideCell || (isCommonplace(entered.example) && !servedToFind(entered, pick));
}

/** Text typed only to bring up a described choice takes that choice's value. */
function foldSearches<Some extends Value & { name?: string }>(values: Some[]): Some[] {
  return values.filter((typed) => {
    if (typed.mentions.length > 0 || typed.name) return true;
    const picked = values.find((other) => other.mentions.length > 0 && servedToFind(typed, other));
    if (!picked) return true;
    Object.assign(picked, { label: typed.label, hints: typed.hints, origins: [...picked.origins, ...typed.origins] });
    return false;
  });
}

function firstStep({ origins }: Value): number {
  return Math.min(...origins.map(({ step }) => step));
}
