import type { Target } from '@watch-and-learn/contracts';
import { addressOf, sharedAnchors } from './anchors.ts';
import { captionOf, marksOf } from './conditions.ts';
import { pictureWords } from './lexicon.ts';
import { actsIn, isWeighty, otherActs, relateLabels, spacedWords } from './meaning.ts';
import { essence, overlap } from './words.ts';

/** Words of styling that are verbs as well. */
const styleWords = new Set('select start end set show hide block flag order clear close open go new'.split(' '));

function actsNamedBy(names: (string | undefined)[]): string[] {
  const words = names.flatMap((name) => spacedWords(name ?? '')).map((word) => word.replace(/(?<=\p{L}{4})\d$/u, ''));
  return words.flatMap((word) => (styleWords.has(word) ? [] : actsIn(pictureWords.get(word) ?? word)));
}

/** What a control does, by its caption, or else by the names of its picture and of itself. */
export function actsOf(target: Target): string[] {
  const caption = captionOf(target);
  if (essence(caption)) return actsIn(caption);
  const sign = pictureWords.get(caption.replaceAll('\ufe0f', ''));
  const { id, name, value, 'data-action': action, 'data-testid': testId } = target.attributes;
  const pictures = (target.icon ?? []).filter((each) => !/^[\d\s.,mlhvcsqtaz-]{12,}$/i.test(each));
  const sources = [
    sign ? [sign] : [],
    actsNamedBy(pictures),
    actsNamedBy([action, testId, name, value, addressOf(target)?.split('/').at(-1)]),
    actsNamedBy(target.classes ?? []),
    actsNamedBy([id]),
  ];
  return sources.find((acts) => acts.length > 0) ?? [];
}

function areEqual(one: string[] | undefined, other: string[] | undefined): boolean {
  return overlap(one ?? [], other ?? []) === 1;
}

/** For a button or link of which one or both have no words. Nothing if the pictures and their names do not tell. */
export function compareIcons(target: Target, candidate: Target): 'same' | 'alike' | 'other' | undefined {
  const [taught, found] = [actsOf(target), actsOf(candidate)];
  const isNamed = taught.length > 0 && found.length > 0;
  const isAlike = isNamed && otherActs(taught, found).length < taught.length;
  if (isNamed && (!isAlike || otherActs(found, taught).some(isWeighty))) return 'other';
  const wordless = captionOf(target) === '' && captionOf(candidate) === '';
  if (wordless && target.drawing && candidate.drawing) {
    if (areEqual(target.drawing, candidate.drawing)) return 'same';
    // A picture may also change under the pointer, or with the state of things.
    const isStyledAlike = areEqual(target.classes, candidate.classes) && areEqual(target.icon, candidate.icon);
    if (isStyledAlike) return undefined;
    const keepsName = sharedAnchors(target, candidate).some((anchor) => !anchor.startsWith('id='));
    return isAlike || keepsName ? 'alike' : 'other';
  }
  if (wordless && target.icon && areEqual(target.icon, candidate.icon)) return 'same';
  return isAlike ? 'alike' : undefined;
}

/** Whether `found` is the class `taught` under a new prefix, in place of one that the rest of its row had too. */
function hasNewPrefix(taught: string, found: string, target: Target, candidate: Target): boolean {
  const wasShared = (prefix: string): boolean => String(target.row?.places).includes(`.${prefix}`);
  const usesOf = (prefix: string): number => marksOf(candidate).filter((mark) => mark.startsWith(prefix)).length;
  return [...taught.matchAll(/[-_]+/g)].some(({ index }) => {
    const ending = taught.slice(index);
    const [before, now] = [taught, found].map((name) => name.slice(0, 1 - ending.length)) as [string, string];
    return found.endsWith(ending) && wasShared(before) && usesOf(now) > 1 && usesOf(before) === 0;
  });
}

/** What told the target from its like in its row. A picture that is known again makes up for new classes. */
export function hasMarks(target: Target, candidate: Target): boolean {
  const marks = target.row?.marks ?? [];
  const missing = marks.filter(
    (mark) => !marksOf(candidate).some((found) => found === mark || hasNewPrefix(mark, found, target, candidate)),
  );
  if (missing.length === 0) return true;
  const [column, now] = [target, candidate].map(({ row }) => /^column (.*)/.exec(row?.cell ?? '')?.[1]);
  if (column && missing.includes(`column ${column}`)) {
    const isRenamed = now !== undefined && relateLabels(column, now).likeness === 'same';
    if (!isRenamed || missing.length === 1) return isRenamed;
  }
  if (sharedAnchors(target, candidate).some((anchor) => /^(name|action|test|href)=/.test(anchor))) return true;
  const isWorded = essence(captionOf(target)) !== '';
  return !isWorded && ['same', 'alike'].includes(compareIcons(target, candidate) ?? '');
}
