import type { Parameter, Step } from '@watch-and-learn/contracts';
import { isPlural, readPosition } from '../wording/english.ts';
import { parametersIn } from '../wording/template.ts';
import { fold, overlaps } from '../wording/tokens.ts';
import { nounBeside } from './candidates.ts';
import { withDates } from './dates.ts';
import type { Description, Mention } from './description.ts';
import { openerLabel, uniqueName } from './names.ts';
import { readPath, targetAt } from './paths.ts';
import { pickedValues } from './picks.ts';
import { positionMentions, positionValues } from './positions.ts';
import type { NamedValue } from './slots.ts';
import { withDescribedSpellings } from './spellings.ts';
import { withSuggestions } from './suggestions.ts';
import { withTypedLists } from './typed-lists.ts';
import { uploadedValues, uploadPath } from './uploads.ts';
import {
  bestMentions,
  enteredValues,
  isCommonplace,
  mentionsOf,
  mergeRepeats,
  type Origin,
  servedToFind,
  type Value,
} from './values.ts';

const impliedNames = new Map(Object.entries({ titled: 'title', named: 'name', called: 'name', tagged: 'tag' }));

/**
 * The values of a demonstration, named, with their mentions in the description.
 * `kept` are values that an earlier description found; `taken` are the names of secrets.
 */
export function findValues(steps: Step[], description: Description, kept: NamedValue[], taken: string[]): NamedValue[] {
  const entered = kept.length > 0 ? kept : typedAndChosen(steps, description);
  const values: (Value & { name?: string })[] = [...entered];
  for (const pick of pickedValues(steps, description)) {
    if (pick.origins.some((origin) => entered.some((value) => hasChosen(value, origin)))) continue;
    const same = values.findLast(
      ({ kind, example }) =>
        (kind === 'file' ? !pick.kind : kind === pick.kind) && fold(example) === fold(pick.example),
    );
    // In “Set item 12 to 12”, each is named.
    const isApart =
      same && entered.includes(same) && isCommonplace(pick.example) && description.mentions(pick.example).length > 1;
    if (!same || isApart) values.push(pick);
    else if (!entered.includes(same) || !isChance(same, pick, steps)) same.origins.push(...pick.origins);
  }

  const claimed: Mention[] = [];
  const isFree = (mention: Mention): boolean => !claimed.some((other) => overlaps(mention, other));
  const candidates = (value: Value): Mention[] => {
    if (value.kind === 'position')
      return positionMentions(description).filter(({ text }) => readPosition(text) === value.example);
    return entered.includes(value) ? mentionsOf(value, description) : value.mentions;
  };
  const lengths = new Map(
    values.map((value) => [value, Math.max(0, ...candidates(value).map(({ text }) => text.length))]),
  );
  const waiting = values.toSorted((a, b) => (lengths.get(b) ?? 0) - (lengths.get(a) ?? 0));
  for (let value = waiting.shift(); value; value = waiting.shift()) {
    const { example } = value;
    const rivals = waiting.filter((other) => fold(other.example) === fold(example));
    value.mentions = bestMentions(value, candidates(value).filter(isFree), rivals);
    claimed.push(...value.mentions);
  }

  const names = new Set([...taken, ...kept.map(({ name }) => name)]);
  const described: typeof values = values.filter(
    (value) =>
      entered.includes(value) || (value.mentions.length > 0 && !namesAnother(value, values, steps, description)),
  );
  const positions = positionValues(steps, description, described, positionMentions(description).filter(isFree));
  // An option that the description picks by its place, or by part of its name, is no value by its whole name.
  const isTakenOver = (origin: Origin): boolean =>
    positions.some((position) => hasChosen(position, origin)) ||
    described.some(
      ({ mentions, origins }) =>
        mentions.length > 0 && origins.some(({ step, path }) => step === origin.step && path === origin.path),
    );
  const isReplaced = ({ mentions, origins }: Value): boolean =>
    mentions.length === 0 && origins.every((origin) => origin.how === 'picked' && isTakenOver(origin));
  const meant: typeof values = [...described.filter((value) => value.name || !isReplaced(value)), ...positions];
  return foldSearches(meant)
    .sort((a, b) => firstStep(a) - firstStep(b))
    .map((value) => {
      const beside = value.mentions.flatMap(
        (mention) => impliedNames.get(mention.before[0] ?? '') ?? nounBeside(mention) ?? [],
      );
      const [origin] = value.origins;
      const opener = !value.name && origin?.how === 'picked' ? openerLabel(steps, origin.step) : undefined;
      const fallbacks = origin?.how === 'picked' ? ['option'] : value.mentions.flatMap(unitOf);
      const name = value.name ?? uniqueName([opener ?? '', ...value.hints, ...beside, ...fallbacks], names);
      names.add(name);
      return { ...value, name, label: opener || value.label || name };
    });
}

/** “Hours” in “6.5 hours”. */
function unitOf({ text, after = '' }: Mention): string[] {
  return /^\d[\d.,]*$/.test(text) && isPlural(after) ? [after] : [];
}

function typedAndChosen(steps: Step[], description: Description): Value[] {
  const refinements = [withSuggestions, withDates, withTypedLists, withDescribedSpellings];
  const values = refinements.reduce((so, refine) => refine(so, steps, description), enteredValues(steps));
  return [...mergeRepeats(values, description), ...uploadedValues(steps)];
}

function hasChosen({ origins }: Value, { step, path }: Origin): boolean {
  const rootOf = (each: string): string => each.split('.', 2).join('.');
  return origins.some(
    (origin) => origin.how === 'chosen' && origin.step === step && rootOf(origin.path) === rootOf(path),
  );
}

/** In “Set the priority to high”, the click on Priority only opened the choice. */
function namesAnother(pick: Value, values: Value[], steps: Step[], { text }: Description): boolean {
  const [mention] = pick.mentions;
  const isRecord = pick.origins.some(
    (origin) => !['click', 'hover'].includes(steps[origin.step]?.action.type ?? '') || origin.path.includes('.row.'),
  );
  if (!mention || mention.quoted || isRecord) return false;
  const [before = ''] = mention.before;
  return values.some((other) =>
    other.mentions.some(({ start, end }) => {
      // So it did in “high priority”, which the page has with a capital.
      const isCommonNoun = /^\p{Ll}/u.test(mention.text) && mention.text !== pick.example;
      if (end + 1 === mention.start) return isCommonNoun && firstStep(other) === firstStep(pick) + 1;
      const gap =
        start > mention.end
          ? text
              .slice(mention.end, start)
              .replace(/["'“‘]$/, '')
              .trim()
          : undefined;
      if (gap === '')
        return (
          /^(?:with|the)$/.test(before) && /^\p{Ll}/u.test(mention.text) && firstStep(other) === firstStep(pick) + 1
        );
      const isSet = /^(?:set|change)$/.test(before) || (before === 'the' && /^\p{Ll}/u.test(mention.text));
      return isSet && /^(?:to|of|as|:)$/.test(gap ?? '');
    }),
  );
}

/** A saved routine's parameters as values again, found by their slots. */
export function keptValues(parameters: Parameter[], steps: Step[]): NamedValue[] {
  return parameters.flatMap(({ name, label, example, kind, dateOrder, multiple }): NamedValue[] => {
    if (example === undefined) return [];
    const places = steps.flatMap(({ slots = [] }, step) =>
      slots
        .filter(({ path, template }) => path.startsWith('action.') && parametersIn(template).includes(name))
        .map(({ path, template }): Origin => {
          const { format } = template.find((part) => typeof part !== 'string') ?? {};
          if (path.startsWith('action.value') || path === uploadPath) return { step, path, how: 'entered', format };
          const isChosen = /\.(?:date|item\.position)$/.test(path) || targetAt(steps, { step, path })?.suggestion;
          return { step, path, how: isChosen ? 'chosen' : 'picked', format };
        }),
    );
    const isEntered = places.some(({ how }) => how === 'entered');
    // What was entered and comes back beside a row's name did not pick that row.
    const origins = places.filter((origin) => !isEntered || !isBesideRowName(origin, steps));
    return [{ name, label, example, kind, dateOrder, multiple, hints: [], origins, mentions: [] }];
  });
}

function isBesideRowName(origin: Origin, steps: Step[]): boolean {
  const { step, path } = origin;
  return path.includes('.row.') && readPath(steps[step] as Step, path) !== targetAt(steps, origin)?.row?.identity;
}

/** A quantity of 12 did not pick the row dated 12 March, nor the link to page 12. */
function isChance(entered: Value, pick: Value, steps: Step[]): boolean {
  const [origin] = pick.origins;
  const text = origin && readPath(steps[origin.step] as Step, origin.path);
  const inRow = origin?.path.includes('.row.') ?? false;
  if (origin && isBesideRowName(origin, steps)) return true;
  const isWholeRow = inRow && fold(text ?? '') === fold(entered.example) && firstStep(pick) > firstStep(entered);
  return isCommonplace(entered.example) && !isWholeRow && !servedToFind(entered, pick);
}

/** Text typed only to bring up a described choice takes that choice's value. */
function foldSearches<Some extends Value & { name?: string }>(values: Some[]): Some[] {
  return values.filter((typed) => {
    if (typed.mentions.length > 0 || typed.name || typed.kind) return true;
    const picked = values.find((other) => other.mentions.length > 0 && !other.kind && servedToFind(typed, other));
    if (!picked) return true;
    Object.assign(picked, { label: typed.label, hints: typed.hints, origins: [...picked.origins, ...typed.origins] });
    return false;
  });
}

function firstStep({ origins }: Value): number {
  return Math.min(...origins.map(({ step }) => step));
}
