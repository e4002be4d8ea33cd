/** Steps that were done once for each item of a list, folded into one round that is played for any number. */
import type { Effect, Step, Target } from '@watch-and-learn/contracts';
import { fillTemplate, parametersIn } from '../wording/template.ts';
import { readPath, targetsOf } from './paths.ts';

/** An item's parameter, and the steps where it was entered or picked something. */
export interface Item {
  name: string;
  steps: number[];
}

/** Steps that only lead from one item to the next, such as Back, are few. */
const mostBetween = 4;

/** The text at a path with each item's name blanked, so that the same place reads alike in every round. */
function blanked(step: Step, path: string, names: string[]): string | undefined {
  const slot = step.slots?.find((each) => each.path === path);
  return slot
    ? fillTemplate(slot.template, (name) => (names.includes(name) ? '\0' : `{${name}}`))
    : readPath(step, path);
}

function identityOf(step: Step, root: string, target: Target, names: string[]): unknown[] {
  const read = (field: string): string | undefined => blanked(step, `${root}.${field}`, names);
  const { tag, role, attributes, position, row } = target;
  const caption = read('name') ?? read('label') ?? read('text');
  const isPicked = [caption, read('row.identity'), read('neighbours.heading')].some((text) => text?.includes('\0'));
  if (isPicked) return [tag, role, caption?.replace(/\d+/g, ''), row?.marks];
  const isField = tag === 'input' || tag === 'textarea' || tag === 'select' || role === 'textbox';
  // A tag field loses its placeholder, and a dropdown's button comes to show what has been chosen.
  const wording = isField ? target.label : caption?.replace(/\d+/g, '');
  return [tag, role, wording, isField && [attributes.name, attributes.id, position?.index], read('row.identity')];
}

function actionKey(step: Step, names: string[]): string {
  const { action } = step;
  const own = ['value', 'values.0', 'url', 'key', 'move', 'operation'].map((field) =>
    blanked(step, `action.${field}`, names),
  );
  const targets = targetsOf(step).map(([root, target]) => identityOf(step, root, target, names));
  return JSON.stringify([action.type, own, 'checked' in action && action.checked, action.type === 'press' || targets]);
}

function effectOf(step: Step, effect: Effect, index: number, names: string[]): string {
  const text = effect.type === 'text' ? blanked(step, `effects.${index}.text`, names)?.replace(/\d+/g, '') : '';
  return JSON.stringify([effect.type, effect.type === 'request' && effect.method, text]);
}

/** The step with only some of its effects, and their slots renumbered. */
export function keepEffects(step: Step, keeps: (effect: Effect, index: number) => boolean): Step {
  const kept = [...step.effects.entries()].filter(([index, effect]) => keeps(effect, index));
  const slots = step.slots?.flatMap(({ path, template }) => {
    const [root, index, ...rest] = path.split('.');
    const place = kept.findIndex(([each]) => each === Number(index));
    if (root !== 'effects') return [{ path, template }];
    return place < 0 ? [] : [{ path: [root, place, ...rest].join('.'), template }];
  });
  return { ...step, effects: kept.map(([, effect]) => effect), ...(slots && { slots }) };
}

export function renamed(step: Step, names: string[], list: string): Step {
  const slots = step.slots?.map(({ path, template }) => ({
    path,
    template: template.map((part) =>
      typeof part !== 'string' && names.includes(part.parameter) ? { ...part, parameter: list } : part,
    ),
  }));
  return { ...step, ...(slots && { slots }) };
}

/** One step for the same place in every round, or two where the first round differed, as a click does from a Control-click. */
function merged(versions: Step[], names: string[], list: string, round?: Step['round']): Step[] {
  const common = (step: Step): Step =>
    keepEffects(step, (effect, index) =>
      versions.every((other) =>
        other.effects.some((each, at) => effectOf(other, each, at, names) === effectOf(step, effect, index, names)),
      ),
    );
  const manner = (step: Step): string =>
    JSON.stringify([
      ['modifiers', 'placement'].map((field) => Reflect.get(step.action, field) as unknown),
      targetsOf(step).map(([, { placeholder }]) => placeholder),
    ]);
  const [first, second] = versions.map((step) => ({ ...renamed(common(step), names, list), each: list }));
  if (!first) return [];
  if (round || !second || manner(first) === manner(second)) return [{ ...first, ...(round && { round }) }];
  return [
    { ...first, round: 'first' },
    { ...second, round: 'later' },
  ];
}

export interface Fold {
  /** The steps from `from` up to `to` give way to `round`. */
  from: number;
  to: number;
  round: Step[];
}

/** Nothing unless each item had the same steps, one item after the other. */
export function foldRounds(steps: Step[], items: Item[], list: string): Fold | undefined {
  const names = items.map(({ name }) => name);
  const actions = steps.map((step) => (step.each ? undefined : actionKey(step, names)));
  const starts = items.map((item) => Math.min(...item.steps)).sort((a, b) => a - b);
  const [first = 0, second = 0] = starts;
  const [period, last] = [second - first, starts.at(-1) ?? 0];
  const repeats = (index: number, other: number): boolean =>
    actions[index] !== undefined && actions[index] === actions[other];
  if (period === 0 || starts.some((start, index) => start !== first + index * period)) return undefined;
  for (let index = second; index < last; index++) if (!repeats(index, index - period)) return undefined;

  // A round is what leads to the item's first step, that step and what follows it. The rest lies between rounds.
  let after = 0;
  while (after < period && repeats(last + after, first + after)) after++;
  let before = 0;
  while (after + before < period && repeats(first - before - 1, second - before - 1)) before++;
  const between = steps.slice(first + after, second - before);
  const staysInRound = items.every((item) => Math.max(...item.steps) < Math.min(...item.steps) + after);
  const entersMore = between.some(({ slots = [] }) =>
    slots.some(({ path, template }) => path.startsWith('action.') && parametersIn(template).length > 0),
  );
  if (!staysInRound || entersMore || between.length > mostBetween) return undefined;

  const at = (offset: number, rounds: number[]): Step[] => rounds.flatMap((start) => steps[start + offset] ?? []);
  const round = [
    ...between.flatMap((_, index) => merged(at(after + index, starts.slice(0, -1)), names, list, 'later')),
    ...Array.from({ length: before + after }, (_, index) => merged(at(index - before, starts), names, list)).flat(),
  ];
  return { from: first - before, to: last + after, round };
}
