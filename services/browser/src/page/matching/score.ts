import type { Target } from '@watch-and-learn/contracts';
import { isWordingSlotted, rowConditions, type Sought, wordingsOf } from './conditions.ts';
import { kindOf } from './kinds.ts';
import { essence, fold, overlap, similarity, withoutNumbers, wordsOf } from './words.ts';

const testIds = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const drasticWords = new Set(
  'delete remove discard cancel reject decline stop disable reset clear pay buy all not no'.split(' '),
);

/** Numbered or random ids name a place in a list, or one page load. */
function isGenerated(id: string): boolean {
  return /[\d:«]/.test(id);
}

/** Attributes by which the page's authors name this one element. */
function anchorsOf(target: Target): string[] {
  const { id, name, value, href } = target.attributes;
  return [
    id && !isGenerated(id) && `id=${id}`,
    name && `name=${name}=${value ?? ''}`,
    href && !/^(#?$|javascript:)/.test(href) && `href=${href}`,
    ...testIds.map((attribute) => target.attributes[attribute] && `test=${target.attributes[attribute]}`),
  ].filter((anchor) => typeof anchor === 'string' && anchor !== '') as string[];
}

function withoutCounter(text: string): string {
  return text.replace(/\s*\(\d+\)$/, '');
}

function captionOf(target: Target): string {
  return withoutCounter(wordingsOf(target)[0] ?? '');
}

/** "Follow" that has become "Unfollow", or "Save" that has become "Save and delete". */
function turnsMeaning(taught: string[], found: string[]): boolean {
  const changed = new Set(taught).symmetricDifference(new Set(found));
  return [...changed].some((word) => drasticWords.has(word) || /\d/.test(word) || isOpposite(word, changed));
}

function isOpposite(word: string, others: Set<string>): boolean {
  return ['un', 'de', 'dis'].some((prefix) => others.has(prefix + word));
}

/** "Pay $25" that has become "Pay $40", unlike "Invoice 17" with "Invoice 18" beside it. */
export function isRenumbered(target: Target, candidate: Target): boolean {
  const [taught, found] = [withoutNumbers(captionOf(target)), withoutNumbers(captionOf(candidate))];
  return target.soleCaption === true && candidate.soleCaption === true && taught === found && /\p{L}/u.test(taught);
}

/** By all that its authors call it, or for a button that they call nothing, by its place outside any list. */
function isSameElement(target: Target, candidate: Target): boolean {
  const anchors = anchorsOf(target);
  if (overlap(anchors, anchorsOf(candidate)) < 1) return false;
  if (anchors.length > 0) return true;
  return (
    kindOf(target) === 'button' &&
    !/(^| )(li|tr)(:| )/.test(target.path ?? '') &&
    target.path === candidate.path &&
    target.attributes.id === candidate.attributes.id &&
    target.neighbours?.heading === candidate.neighbours?.heading
  );
}

/** `same`: it says what the taught element said. `reworded`: it does not, but something else ties it to it. */
export type Agreement = 'same' | 'reworded';

export function agreement(sought: Sought, candidate: Target): Agreement | undefined {
  if (isWordingSlotted(sought)) return 'same';
  const { target } = sought;
  const [taught, found] = [captionOf(target), captionOf(candidate)];
  const anchored = anchorsOf(target).some((anchor) => anchorsOf(candidate).includes(anchor));
  if (!taught) {
    if (anchored) return 'same';
    const renamed = target.attributes.name !== candidate.attributes.name;
    return found || renamed || target.tag !== candidate.tag ? undefined : 'same';
  }
  if (fold(taught) === fold(found) || (essence(taught) && essence(taught) === essence(found) && !/\d/.test(taught))) {
    return 'same';
  }
  if (isRenumbered(target, candidate) && isSameElement(target, candidate)) return 'reworded';
  if (kindOf(target) !== 'field' && turnsMeaning(wordsOf(taught), wordsOf(found))) return undefined;
  const inList = (target.position?.count ?? 1) > 1 || target.row?.identity === taught;
  return anchored && !inList ? 'reworded' : undefined;
}

type Evidence = [weight: number, fit: number] | undefined;

function compare(weight: number, taught: string | undefined, found: string | undefined): Evidence {
  return taught === undefined ? undefined : [weight, found === undefined ? 0 : similarity(taught, found)];
}

function equal(weight: number, taught: string | undefined, found: string | undefined): Evidence {
  return taught === undefined ? undefined : [weight, Number(taught === found)];
}

function framesOf(target: Target): string[] {
  return ['top', ...(target.frames ?? []).flatMap((frame) => [frame.name ?? '', frame.path ?? '', frame.url])];
}

/** What stays true when a parameter picks another element of the same sort. */
function sortEvidence({ target }: Sought, candidate: Target): Evidence[] {
  return [
    equal(1, target.tag, candidate.tag),
    equal(1, target.role, candidate.role),
    equal(0.5, target.attributes.type, candidate.attributes.type),
    target.classes && [1.5, overlap(target.classes, candidate.classes ?? [])],
    (target.frames ?? candidate.frames) && [2, overlap(framesOf(target), framesOf(candidate))],
  ];
}

/** What tells the taught element from others of its sort. */
function ownEvidence({ target }: Sought, candidate: Target): Evidence[] {
  const anchors = anchorsOf(target);
  // Its place says which one it is only among as many twins as it had.
  const sameTwins = target.position?.count === candidate.position?.count;
  const place = (each: Target): string => [...(each.shadowHosts ?? []), each.path].join(' >> ');
  return [
    anchors.length > 0 ? [4, overlap(anchors, anchorsOf(candidate))] : undefined,
    compare(1, target.placeholder, candidate.placeholder),
    compare(captionOf(target) ? 0.5 : 4, target.neighbours?.before, candidate.neighbours?.before),
    compare(captionOf(target) ? 0.25 : 1, target.neighbours?.after, candidate.neighbours?.after),
    compare(2, target.neighbours?.heading, candidate.neighbours?.heading),
    sameTwins && target.path ? equal(1, place(target), place(candidate)) : undefined,
    sameTwins && (target.position?.count ?? 1) > 1
      ? [1.5, Number(target.position?.index === candidate.position?.index)]
      : undefined,
  ];
}

/** With a parameter, the section and the column still tell a menu's link from a list's, or one cell from the next. */
function parameterEvidence(sought: Sought, candidate: Target): Evidence[] {
  const { target } = sought;
  const outline = (each: Target): string | undefined => each.path?.replace(/:nth-of-type\(\d+\)/g, '');
  const group = kindOf(target) === 'radio' || kindOf(target) === 'checkbox' ? target.attributes.name : undefined;
  const cell = (each: Target): string | undefined => each.path?.match(/.*\btr\b\S* > (.*)/)?.[1];
  return [
    equal(1.5, outline(target), outline(candidate)),
    equal(2, group, candidate.attributes.name),
    isWordingSlotted(sought) ? undefined : equal(2, cell(target), cell(candidate)),
    target.row ? undefined : compare(1.5, target.neighbours?.heading, candidate.neighbours?.heading),
  ];
}

/** From 0 to 1, for an element that meets the hard conditions. */
export function score(sought: Sought, candidate: Target): number {
  const caption = captionOf(sought.target);
  const conditions = rowConditions(sought);
  const pickedByValue = sought.slotted.length > 0 || conditions.length > 0;
  const evidence: Evidence[] = [
    ...sortEvidence(sought, candidate),
    caption ? [4, isWordingSlotted(sought) ? 1 : similarity(caption, captionOf(candidate))] : undefined,
    ...conditions.map(({ text, index }): Evidence => {
      const sameCell = index < 0 || fold(candidate.row?.texts[index] ?? '') === fold(text);
      return [4, sameCell ? 1 : 0.5];
    }),
    ...(pickedByValue ? parameterEvidence(sought, candidate) : ownEvidence(sought, candidate)),
  ];
  const known = evidence.filter((each) => each !== undefined);
  const total = known.reduce((sum, [weight]) => sum + weight, 0);
  return known.reduce((sum, [weight, fit]) => sum + weight * fit, 0) / total;
}
