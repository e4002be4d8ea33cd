import type { Step, Target } from '@watch-and-learn/contracts';
import { functionWords, readPosition, wordSet } from '../wording/english.ts';
import { wordsOf } from '../wording/tokens.ts';
import type { Description, Mention } from './description.ts';
import { targetsOf } from './paths.ts';
import { findPhrase } from './phrases.ts';
import { isCommandCaption } from './candidates.ts';
import type { Value } from './values.ts';

const countingWords = wordSet('number no result row item entry line position');
/** After these, “first” and “last” count nothing on the page. */
const otherUses = wordSet('name names time class aid day week month year quarter floor');

interface Entry {
  step: number;
  root: string;
  target: Target;
}

/** Words that may stand for a place in a list: “the third result”, “row 3”. */
export function positionMentions(description: Description): Mention[] {
  return [...new Set(wordsOf(description.text))]
    .filter((word) => readPosition(word))
    .flatMap((word) => description.mentions(word))
    .filter(({ text, before: [before = ''], after, start }) => {
      if (/^\d+$/.test(text)) return countingWords.has(before) || description.text[start - 1] === '#';
      if (otherUses.has(after ?? '') || readPosition(before) || readPosition(after ?? '') || before === '')
        return false;
      return before === 'the' || (after !== undefined && !functionWords.has(after));
    })
    .sort((a, b) => a.start - b.start);
}

export function standsAt({ item }: Target, { text }: Mention): boolean {
  const position = readPosition(text);
  return item !== undefined && item.position === (position === 'last' ? String(item.count) : position);
}

/** A menu's first link is first too, but what people count is a list of records, most often one just searched for. */
function likelihood({ step, target }: Entry, { after = '' }: Mention, steps: Step[]): number {
  const caption = target.name ?? target.text ?? '';
  return (
    Number(after === target.role) * 4 +
    Number(target.area !== 'navigation') * 4 +
    Number(!isCommandCaption(caption) || (target.position?.count ?? 1) > 1) * 2 +
    Number(target.row !== undefined) * 2 +
    Number(steps.slice(Math.max(0, step - 2), step).some(({ action }) => action.type === 'type'))
  );
}

function isSameEntry({ target }: Entry, { target: other }: Entry): boolean {
  const [identity, otherIdentity] = [target, other].map(({ row, name, text }) => row?.identity ?? name ?? text);
  return (
    target.item?.position === other.item?.position &&
    target.item?.count === other.item?.count &&
    identity === otherIdentity
  );
}

/** `values` have their mentions. A target that one of them names is picked by that name, and not by its place. */
export function positionValues(steps: Step[], description: Description, values: Value[], free: Mention[]): Value[] {
  const named = values.filter(
    ({ mentions, origins }) => mentions.length > 0 && origins.every(({ how }) => how !== 'entered'),
  );
  let entries = steps
    .flatMap((step, index) => targetsOf(step).map(([root, target]): Entry => ({ step: index, root, target })))
    .filter(({ step, root, target }) => {
      const isNamed = named.some(({ origins }) =>
        origins.some((each) => each.step === step && each.path.startsWith(root)),
      );
      return !isNamed && !target.turns;
    });
  return free.flatMap((mention): Value[] => {
    const phrase = description.text.slice(mention.start).split(/\s+/, 2).join(' ');
    // “Last login” is what the page calls something.
    const isCaption = steps
      .flatMap(targetsOf)
      .some(([, { label }]) => mention.after && findPhrase(label ?? '', phrase).length > 0);
    const fitting = isCaption ? [] : entries.filter(({ target }) => standsAt(target, mention));
    const most = Math.max(...fitting.map((entry) => likelihood(entry, mention, steps)));
    const best = fitting.filter((entry) => likelihood(entry, mention, steps) === most);
    const [first] = best;
    const isLastAlike = !free.some((other) => other.start > mention.start && other.text === mention.text);
    if (!first || (isLastAlike && !best.every((entry) => isSameEntry(entry, first)))) return [];

    const taken = fitting.filter((entry) => isSameEntry(entry, first));
    entries = entries.filter((entry) => !taken.includes(entry));
    const origins = taken.map(({ step, root }) => ({ step, path: `${root}.item.position`, how: 'chosen' as const }));
    const example = readPosition(mention.text) ?? '';
    return [{ example, kind: 'position', label: 'Position', hints: ['position'], origins, mentions: [mention] }];
  });
}
