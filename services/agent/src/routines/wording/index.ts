import type { Parameter, Routine, Step, Template } from '@watch-and-learn/contracts';
import { bind, type Binding } from './bind.ts';
import { connectingWords, functionWords, withoutPoliteOpening } from './english.ts';
import { outsideQuotes, readList, writeList } from './lists.ts';
import { Message } from './message.ts';
import { compileWording, type Pattern, withAnyArticles } from './pattern.ts';
import { wordsOf } from './tokens.ts';
import { firstClauseOf, shortenings, type Variant, variantsOf } from './variants.ts';

export interface RoutineMatch extends Binding {
  routine: Routine;
  /** The wording has one telling word at most, as `Go to {page}` has. */
  terse: boolean;
}

interface Form extends Variant {
  pattern: Pattern;
  /** It is not quite how the routine is worded, so it gives way to one that is worded so. */
  varied?: boolean;
}

interface Candidate extends Form {
  routine: Routine;
}

const mostMatches = 20;
/** A message that leaves values out is short. */
const longestShortMessage = 500;

/** Kept for as long as the wording itself is, since every message is tried against every wording. */
const compiled = new WeakMap<Template, { parameters: Parameter[]; forms: Form[] }>();

function formsOf(wording: Template, parameters: Parameter[]): Form[] {
  const known = compiled.get(wording);
  if (known?.parameters === parameters) return known.forms;
  const forms = variantsOf(wording, parameters).map((variant) => ({
    ...variant,
    varied: variant.wording !== wording,
    pattern: compileWording(variant.wording),
  }));
  compiled.set(wording, { parameters, forms });
  return forms;
}

/** Every distinct best way in which the whole message fits a routine. More than one means: ask. */
export function matchRoutines(text: string, routines: Routine[]): RoutineMatch[] {
  return matchesOf(new Message(text), routines);
}

/** For each routine that the message fits, its best way, whatever the others are. */
export function matchEach(text: string, routines: Routine[]): RoutineMatch[] {
  const message = new Message(text);
  return routines.flatMap((routine) => matchesOf(message, [routine]).slice(0, 1));
}

function matchesOf(message: Message, routines: Routine[]): RoutineMatch[] {
  const candidates = routines.flatMap((routine) =>
    routine.wordings
      .flatMap((wording) => formsOf(wording, routine.parameters))
      .filter(({ pattern }) => pattern.literals.every(({ keys }) => message.hasAll(keys)))
      .map((form) => ({ ...form, routine })),
  );
  const bindingsOf = ({ routine, pattern, singular }: Candidate): Binding[] =>
    bind(message, pattern, routine.parameters).flatMap((binding) => withSingleItem(binding, singular));
  const exact = bestMatches(candidates, bindingsOf);
  if (exact.length > 0) return exact;
  // “Add a supplier to the list” names none.
  const namesEach = ({ unquoted }: Binding): boolean =>
    unquoted.every(
      (value) => !/^(?:please|again|now)\b/.test(value) && !functionWords.has(value.split(' ', 1)[0] ?? ''),
    );
  return bestMatches(
    candidates
      .filter(({ pattern }) => pattern.tellingWords > 1)
      .map((candidate) => ({ ...candidate, pattern: withAnyArticles(candidate.pattern) })),
    (candidate) => bindingsOf(candidate).filter(namesEach),
  );
}

/** As `matchRoutines`, for a message that leaves out the clause of a value, which the run then asks for. */
export function matchShortened(text: string, routines: Routine[]): RoutineMatch[] {
  if (text.length > longestShortMessage) return [];
  const message = new Message(text);
  const opensAlike = ({ wordings }: Routine): boolean => {
    const first = wordings[0]?.[0];
    if (typeof first !== 'string') return false;
    const opening = withoutPoliteOpening(first);
    return wordsOf(opening)[0] === message.tokens[0]?.key && message.hasAll(wordsOf(firstClauseOf(opening)));
  };
  const candidates = routines
    .filter(opensAlike)
    .flatMap((routine) =>
      shortenings(routine.wordings[0] ?? []).map((wording) => ({ wording, routine, pattern: compileWording(wording) })),
    )
    .filter(({ pattern }) => pattern.tellingWords > 1);
  return bestMatches(candidates, ({ routine, pattern }) =>
    bind(message, pattern, routine.parameters).filter((binding) => hidesNoClause(binding, routine)),
  );
}

/** In “titled Trip saying hello”, the missing value is there in other words, and is no part of the title. */
function hidesNoClause({ values, unquoted }: Binding, { parameters }: Routine): boolean {
  const lacksSecret = parameters.some(({ name, secret }) => secret && !Object.hasOwn(values, name));
  return parameters.every(({ name, kind, example = '' }) => {
    const value = values[name];
    if (value === undefined || !unquoted.includes(value)) return true;
    const items = kind === 'list' ? (readList(outsideQuotes(value)) ?? [value]) : [value];
    const mostWords = wordsOf(example).length + (lacksSecret ? 0 : 2);
    return items.every(
      (item) =>
        wordsOf(item).length <= mostWords &&
        !/[,;:] |\s[-–—"“]|\s\p{Ll}+ing\s/u.test(item) &&
        !wordsOf(item).some((word) => connectingWords.has(word)),
    );
  });
}

/** “The tag salt and pepper” may be one tag, or two said carelessly. */
function withSingleItem(binding: Binding, list: string | undefined): Binding[] {
  const value = list === undefined ? undefined : binding.values[list];
  if (list === undefined || value === undefined || /[,;"“]/.test(value) || readList(value)?.length === 1)
    return [binding];
  return [{ ...binding, values: { ...binding.values, [list]: writeList([value]) } }, binding];
}

function fitOf({ pattern, varied }: Candidate): number {
  return pattern.words - (varied ? 0.5 : 0);
}

function bestMatches(candidates: Candidate[], bindingsOf: (candidate: Candidate) => Binding[]): RoutineMatch[] {
  candidates.sort((a, b) => fitOf(b) - fitOf(a) || b.routine.createdAt.localeCompare(a.routine.createdAt));
  const matches = new Map<string, RoutineMatch>();
  const newest = new Map<string, RoutineMatch>();
  let bestFit = -1;
  for (const candidate of candidates) {
    const { routine, pattern } = candidate;
    if (fitOf(candidate) < bestFit || matches.size >= mostMatches) break;
    // Worded alike and begun on the same site, the newer routine is the older one taught again.
    const task = `${startOrigin(routine)} ${pattern.identity}`;
    for (const binding of bindingsOf(candidate)) {
      const newer = newest.get(task);
      if (newer && newer.routine !== routine && (newer.asTaught || !binding.asTaught)) continue;
      const match = { ...binding, routine, terse: pattern.tellingWords <= 1 };
      matches.set(JSON.stringify([routine.id, Object.entries(binding.values).sort()]), match);
      if (!newer?.asTaught) newest.set(task, match);
      bestFit = fitOf(candidate);
    }
  }
  const all = [...matches.values()];
  return all.some(({ asTaught }) => asTaught) ? all.filter(({ asTaught }) => asTaught) : all;
}

export function startOrigin({ steps }: { steps: Step[] }): string | undefined {
  const action = steps[0]?.action;
  return action?.type === 'navigate' ? URL.parse(action.url)?.origin : undefined;
}
