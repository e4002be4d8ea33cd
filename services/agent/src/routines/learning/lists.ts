/** Values that the description names one after the other, and that had the same steps, become one list. */
import type { Slot, Step } from '@watch-and-learn/contracts';
import { isPlural, singularOf } from '../wording/english.ts';
import { listJoint, writeList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';
import { wordsOf } from '../wording/tokens.ts';
import type { Description, Mention } from './description.ts';
import { uniqueName } from './names.ts';
import { foldRounds, keepEffects, renamed } from './rounds.ts';
import type { NamedValue } from './slots.ts';

export interface Learned {
  steps: Step[];
  values: NamedValue[];
}

/** Runs of neighbouring values in the description, longest first. */
function enumerations(values: NamedValue[], description: Description): NamedValue[][] {
  const mentioned = values
    .flatMap((value) => (value.kind || value.mentions.length !== 1 ? [] : { value, ...(value.mentions[0] as Mention) }))
    .sort((a, b) => a.start - b.start);
  const runs: NamedValue[][] = [];
  for (const [index, { value, start }] of mentioned.entries()) {
    const isJoined = index > 0 && listJoint.test(description.text.slice(mentioned[index - 1]?.end, start));
    if (isJoined) runs.at(-1)?.push(value);
    else runs.push([value]);
  }
  // In “Add Ann to Red and Blue, urgent”, a value of another sort may stand at either end.
  return runs.flatMap((run) => [run, run.slice(1), run.slice(0, -1)]).filter((run) => run.length > 1);
}

function pluralBeside({ before, after }: Mention): string | undefined {
  return [before[0], after].find((word) => word !== undefined && isPlural(word));
}

/** A slot that holds every item holds the list. With only some of them, nothing says what it will hold next time. */
function wholeListSlot({ path, template }: Slot, names: string[], list: string): Slot | undefined {
  const places = template.flatMap((part, index) =>
    typeof part !== 'string' && names.includes(part.parameter) ? index : [],
  );
  const [first = 0, last = 0] = [places[0], places.at(-1)];
  if (places.length === 0) return { path, template };
  const [slot, joint] = template.slice(first);
  if (places.length !== names.length || last - first >= names.length * 2 || typeof slot !== 'object') return undefined;
  const separator = typeof joint === 'string' && places.length > 1 && !/\p{L}/u.test(joint) ? joint : ', ';
  return { path, template: template.toSpliced(first, last - first + 1, { ...slot, parameter: list, separator }) };
}

/** A step outside the rounds, or nothing if it acts on some of the items. */
function outsideRounds(step: Step, names: string[], list: string): Step | undefined {
  const isLost = (slot: Slot): boolean => !wholeListSlot(slot, names, list);
  const lost = (step.slots ?? []).filter(isLost).map(({ path }) => path);
  if (lost.some((path) => path.startsWith('action.') && path !== 'action.message')) return undefined;
  const kept = keepEffects(step, (_, index) => !lost.includes(`effects.${index}.text`));
  return {
    ...kept,
    ...(kept.slots && { slots: kept.slots.flatMap((slot) => wholeListSlot(slot, names, list) ?? []) }),
  };
}

/** With one item there is no repetition to learn from, so only a tick, or a tag and Enter, counts as a round. */
function loneRound({ origins, label }: NamedValue, noun: string, steps: Step[]): [number, number] | undefined {
  const places = [...new Set(origins.map(({ step }) => step))];
  const [from = 0] = places;
  const [step, next] = steps.slice(from);
  if (places.length !== 1 || !step || step.each) return undefined;
  if (step.action.type === 'check') return step.action.target.role === 'radio' ? undefined : [from, from + 1];
  const isEntered = step.action.type === 'type' && next?.action.type === 'press' && next.action.key === 'Enter';
  const isItsField = wordsOf(label).map(singularOf).includes(singularOf(noun)) && !/search|find|filter/i.test(label);
  return isEntered && isItsField && !next.effects.some(({ type }) => type === 'navigation')
    ? [from, from + 2]
    : undefined;
}

/** `taught` are the steps as the values' origins count them. */
function withList(
  learned: Learned,
  items: NamedValue[],
  taught: Step[],
  description: Description,
): Learned | undefined {
  const { steps, values } = learned;
  const [first] = items;
  const [mention] = description.spanning(items.flatMap(({ mentions }) => mentions));
  if (!first || !mention || !items.every((item) => values.includes(item))) return undefined;
  const others = values.filter((value) => !items.includes(value));
  const noun = pluralBeside(mention);
  const taken = new Set(others.map(({ name }) => name));
  const name = noun ? uniqueName([noun], taken) : uniqueName([first.name.replace(/_\d+$/, '')], taken);
  const names = items.map((item) => item.name);

  const placed = items.map((item) => ({
    ...item,
    origins: item.origins.map((origin) => ({
      ...origin,
      step: steps.findIndex(({ id }) => id === taught[origin.step]?.id),
    })),
  }));
  const lone = items.length === 1 && noun ? loneRound(placed[0] as NamedValue, noun, steps) : undefined;
  const fold = lone
    ? {
        from: lone[0],
        to: lone[1],
        round: steps.slice(...lone).map((step) => ({ ...renamed(step, names, name), each: name })),
      }
    : items.length > 1 &&
      foldRounds(
        steps,
        placed.map((item) => ({ name: item.name, steps: item.origins.map(({ step }) => step) })),
        name,
      );
  if (!fold) return undefined;

  const usesItem = ({ slots = [] }: Step): boolean =>
    slots.some(({ path, template }) => path.startsWith('action.') && parametersIn(template).includes(first.name));
  if (lone && steps.slice(fold.to).some(usesItem)) return undefined;
  const folded = steps.flatMap((step, index) => {
    if (index === fold.from) return fold.round;
    return index > fold.from && index < fold.to ? [] : [outsideRounds(step, names, name)];
  });
  if (!folded.every((step) => step !== undefined)) return undefined;
  const example = writeList(items.map((item) => item.example));
  const list: NamedValue = { ...first, name, label: noun ?? first.label, kind: 'list', example, mentions: [mention] };
  return { steps: folded, values: [...others, list] };
}

export function withLists(learned: Learned, description: Description): Learned {
  const alone = learned.values.filter(({ kind, mentions }) => !kind && mentions.length === 1).map((value) => [value]);
  const runs = enumerations(learned.values, description);
  const unjoined = alone.filter(([value]) => !runs.some((run) => value && run.includes(value)));
  return [...runs, ...unjoined].reduce((so, items) => withList(so, items, learned.steps, description) ?? so, learned);
}
