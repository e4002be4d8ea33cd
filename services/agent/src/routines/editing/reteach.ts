/** Putting a short recording into a routine, in the place of one step or after it. */
import type { Demonstration, Lesson, Parameter, ShownStep, StepPlace } from '@watch-and-learn/contracts';
import { learnRoutine } from '../learning/index.ts';
import { freeName, uniqueName } from '../learning/names.ts';
import { keptValues } from '../learning/parameters.ts';
import { isCommonplace } from '../learning/values.ts';
import { slotName } from '../replay/reads.ts';
import { quote } from '../step-summary.ts';
import { readList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';
import { fold } from '../wording/tokens.ts';
import { isDescribed, makeFixed, stepHandedTo, withResultRenamed } from './parameters.ts';
import { examplesOf, namesUsedBy, summarized } from './pieces.ts';
import { outputsOfStep, refusal, settled, tabsOpenedBy } from './soundness.ts';
import { indexOfStep, type Range, unitAround } from './steps.ts';
import { withSlotsFor } from './variables.ts';

/** A parameter, or something that an earlier step reads or downloads. */
type Known = Pick<Parameter, 'name' | 'example' | 'kind' | 'origin'> & { secret?: boolean };

/** The steps that give way. For an insertion there are none, and `start` is its place. */
export function rangeOf(lesson: Lesson, { stepId, placement }: StepPlace): Range {
  const unit = unitAround(lesson.steps, indexOfStep(lesson, stepId));
  return placement === 'after' ? { start: unit.end, end: unit.end } : unit;
}

/** The list whose round the new steps will be part of. */
export function roundAt({ steps }: Lesson, { start, end }: Range): Pick<ShownStep, 'each' | 'round'> {
  const { each, round } = steps[start] ?? {};
  if (start < end) return { each, round };
  return each !== undefined && steps[start - 1]?.each === each ? { each } : {};
}

/** The routine's description, and the values that it leaves out, tell what picked a target. */
function learnPart(lesson: Lesson, demonstration: Demonstration, replaced: ShownStep[], opens: boolean): Lesson {
  const unsaid = lesson.parameters.flatMap(({ name, example }) =>
    example && !isDescribed(lesson, name) && replaced.flatMap(namesUsedBy).includes(name) ? ` with "${example}"` : [],
  );
  const part = learnRoutine({ ...demonstration, description: [lesson.description + unsaid.join('')] });
  const isOpening = part.steps[0]?.id === demonstration.id;
  const keepsOpening = opens && part.steps[1]?.action.type !== 'navigate';
  return isOpening && !keepsOpening ? { ...part, steps: part.steps.slice(1) } : part;
}

function isEntered({ steps }: Lesson, name: string): boolean {
  return steps
    .flatMap(({ slots = [] }) => slots)
    .some(
      ({ path, template }) => /^action\.(?:values?|files|secret)\b/.test(path) && parametersIn(template).includes(name),
    );
}

function holdsSame(known: Known, found: Parameter, list: string | undefined): boolean {
  if (known.secret || found.secret) return Boolean(known.secret) && found.secret && known.origin === found.origin;
  const examples = known.name === list ? (readList(known.example ?? '') ?? []) : [];
  return [known.example, ...examples].some((each) => each !== undefined && fold(each) === fold(found.example ?? ''));
}

/** For each parameter of the new steps, the routine's own that it is: by its value, or as the only one left. */
function matchParameters(part: Lesson, known: Known[], replaced: ShownStep[], list?: string): Map<string, Known> {
  const theirs = known.filter(({ name }) => replaced.flatMap(namesUsedBy).includes(name));
  // A 1 or a “yes” is in many places by chance.
  const others = known.filter(({ example }) => example !== undefined && !isCommonplace(example));
  const matches = new Map<string, Known>();
  const unclaimed = (): Known[] => theirs.filter((each) => ![...matches.values()].includes(each));
  for (const found of part.parameters) {
    const namesake = known.filter(({ name, secret }) => secret && name === found.name);
    const same = [...unclaimed(), ...others, ...namesake].find((each) => holdsSame(each, found, list));
    if (same) matches.set(found.name, same);
  }
  const [lost, another] = unclaimed();
  const [only, second] = part.parameters.filter(({ name }) => !matches.has(name) && isEntered(part, name));
  const kind = lost?.name === list ? undefined : lost?.kind;
  if (lost && only && !another && !second && !lost.secret && !only.secret && kind === only.kind)
    matches.set(only.name, lost);
  return matches;
}

/** What the old step read or downloaded keeps its name, since later steps and programs know it by that. */
function withOldResults(steps: ShownStep[], replaced: ShownStep[], kept: ShownStep[]): ShownStep[] {
  const namesIn = (some: ShownStep[], isFile: boolean): string[] =>
    some.flatMap((step) => {
      if (isFile) return outputsOfStep(step).flatMap(({ name, kind }) => (kind === 'file' ? name : []));
      return step.action.type === 'read' ? step.action.name : [];
    });
  return [false, true].reduce((so, isFile) => {
    const [before, now] = [namesIn(replaced, isFile), namesIn(so, isFile)];
    if (before.length === 1 && now.length === 1) return withResultRenamed(so, now[0] as string, before[0] as string);
    const taken = [...namesIn(kept, false), ...namesIn(kept, true)];
    return now
      .filter((name) => taken.includes(name))
      .reduce((each, name) => withResultRenamed(each, name, freeName(name, [...taken, ...now])), so);
  }, steps);
}

function fetchedBy({ action, effects }: ShownStep): Known[] {
  if (action.type === 'read') return [{ name: slotName(action.name), example: action.example }];
  return effects.flatMap((effect) =>
    effect.type === 'download' && effect.output
      ? [{ name: slotName(effect.output), example: effect.name, kind: 'file' }]
      : [],
  );
}

/** The new steps in the routine's own terms, and the parameters that they bring. */
function adopt(lesson: Lesson, learned: Lesson, range: Range): Pick<Lesson, 'steps' | 'parameters'> {
  const replaced = lesson.steps.slice(range.start, range.end);
  const { each: list } = roundAt(lesson, range);
  const fetched = lesson.steps.slice(0, range.start).flatMap(fetchedBy);
  const matches = matchParameters(learned, [...lesson.parameters, ...fetched], replaced, list);
  // What the old step had as fixed text, and what only the description made a value of, are no parameters.
  const fixed = replaced.flatMap(({ slots = [] }) => slots.flatMap(({ template }) => template));
  const part = learned.parameters
    .filter(({ name, example = '' }) => !matches.has(name) && (!isEntered(learned, name) || fixed.includes(example)))
    .reduce((so, { name }) => makeFixed(so, { type: 'make_fixed', parameter: name }), learned);

  const examples = examplesOf(part);
  const taken = new Set(lesson.parameters.flatMap(({ name, formerNames = [] }) => [name, ...formerNames]));
  const parameters: Parameter[] = [];
  // By way of names that nothing has, since a new parameter may be called what another is about to be.
  let steps = withOldResults(part.steps, replaced, lesson.steps.toSpliced(range.start, replaced.length));
  for (const { name } of part.parameters) steps = steps.map((step) => stepHandedTo(step, name, `?${name}`, examples));
  const interim = (name: string): string => examples(name.replace(/^\?/, ''));
  for (const found of part.parameters) {
    const same = matches.get(found.name);
    const name = same?.name ?? uniqueName([found.name], taken);
    const held =
      same && !holdsSame(same, found, list) && name !== list && same.kind !== 'file' ? same.example : undefined;
    steps = steps.map((step) => stepHandedTo(step, `?${found.name}`, name, interim, held));
    taken.add(name);
    if (!same) parameters.push({ ...found, name, required: found.secret });
  }
  return { steps, parameters };
}

export function reteach(lesson: Lesson, place: StepPlace, demonstration: Demonstration): Lesson {
  const range = rangeOf(lesson, place);
  const { start, end } = range;
  const learned = learnPart(lesson, demonstration, lesson.steps.slice(start, end), start === 0);
  if (learned.steps.length === 0)
    throw refusal('Nothing has been recorded yet. Do the step in the browser, then save.');
  if (tabsOpenedBy(lesson.steps.slice(0, start)) > 0 && learned.steps.some(({ action }) => action.type === 'tab'))
    throw refusal('Earlier steps open tabs, so it is not known which tab this means. Teach the whole routine again.');

  const adopted = adopt(lesson, learned, range);
  const round = roundAt(lesson, range);
  if (round.each && adopted.steps.some(({ each }) => each !== undefined && each !== round.each))
    throw refusal('This step is repeated for each item of a list. Do it for one item only.');
  const parameters = [...lesson.parameters, ...adopted.parameters];
  const added = adopted.steps.map((step) => (round.each ? { ...step, ...round } : step));
  const joined = lesson.steps.toSpliced(start, end - start, ...added);
  // Values from earlier steps come back in these, as the name that was typed does in “Saved Ann”.
  const [values, examples] = [keptValues(parameters, joined), examplesOf({ parameters, steps: joined })];
  const steps = joined.map((step, index) =>
    added.includes(step) ? summarized(withSlotsFor(joined, index, values, examples), examples) : step,
  );

  const result = settled(lesson, { ...lesson, parameters, steps });
  const isLost = ({ name }: Parameter): boolean => isDescribed(lesson, name) && !isDescribed(result, name);
  const lost = lesson.parameters.find(isLost);
  if (!lost) return result;
  const advice = lost.secret ? 'type the secret' : `use ${quote(lost.example ?? '')}`;
  throw refusal(`No step would use ${lost.name} any more. Record it again and ${advice}, or delete the step instead.`);
}
