import type { Target } from '@watch-and-learn/contracts';
import { anchorsOf } from './anchors.ts';
import { captionOf, isWordingSlotted, rowConditions, type Sought } from './conditions.ts';
import { kindOf } from './kinds.ts';
import { overlap, similarity } from './words.ts';

type Evidence = [weight: number, fit: number] | undefined;

/** Each from 0 to 1, or nothing where the description has no such signs. */
export interface Score {
  /** What the element is and which part of the page it belongs to. */
  telling: number;
  /** Its looks and the text that happens to stand beside it. */
  slight: number | undefined;
  place: number | undefined;
}

function compare(weight: number, taught: string | undefined, found: string | undefined): Evidence {
  return taught === undefined ? undefined : [weight, found === undefined ? 0 : similarity(taught, found)];
}

function equal(weight: number, taught: string | undefined, found: string | undefined): Evidence {
  return taught === undefined ? undefined : [weight, Number(taught === found)];
}

function share(weight: number, taught: string[] | undefined, found: string[] | undefined): Evidence {
  return taught?.length ? [weight, overlap(taught, found ?? [])] : undefined;
}

function mean(evidence: Evidence[]): number | undefined {
  const known = evidence.filter((each) => each !== undefined);
  const total = known.reduce((sum, [weight]) => sum + weight, 0);
  return total > 0 ? known.reduce((sum, [weight, fit]) => sum + weight * fit, 0) / total : undefined;
}

function framesOf(target: Target): string[] {
  return ['top', ...(target.frames ?? []).flatMap((frame) => [frame.name ?? '', frame.path ?? '', frame.url])];
}

/** The markup around an element, whichever entry of a list it is in. */
export function outlineOf({ path }: Target): string | undefined {
  return path?.replace(/:nth-of-type\(\d+\)/g, '');
}

function placeOf({ shadowHosts = [], path }: Target): string {
  return [...shadowHosts, path].join(' >> ');
}

/** What stays true when a parameter picks another element of the same sort. */
function sortEvidence(target: Target, candidate: Target): Evidence[] {
  return [
    equal(1, target.tag, candidate.tag),
    equal(1, target.role, candidate.role),
    equal(0.5, target.attributes.type, candidate.attributes.type),
    target.group && [2, Number(target.area === candidate.area)],
    (target.frames ?? candidate.frames) && [2, overlap(framesOf(target), framesOf(candidate))],
  ];
}

function ownScore({ target }: Sought, candidate: Target): Score {
  const telling = [
    ...sortEvidence(target, candidate),
    share(4, anchorsOf(target), anchorsOf(candidate)),
    compare(1, target.placeholder, candidate.placeholder),
    compare(3, target.nearLabel, candidate.nearLabel ?? candidate.label),
    compare(2, target.neighbours?.heading, candidate.neighbours?.heading),
    equal(2, target.group?.action, candidate.group?.action),
    share(2, target.group?.fields, candidate.group?.fields),
    captionOf(target) ? undefined : share(3, target.drawing, candidate.drawing),
  ];
  const slight = [
    share(3, target.classes, candidate.classes),
    share(3, target.icon, candidate.icon),
    compare(captionOf(target) ? 1 : 4, target.neighbours?.before, candidate.neighbours?.before),
    compare(1, target.neighbours?.after, candidate.neighbours?.after),
  ];
  // Its place says which one it is only among as many twins as it had.
  const sameTwins = target.position?.count === candidate.position?.count;
  const place = [
    target.path ? equal(1, placeOf(target), placeOf(candidate)) : undefined,
    (target.position?.count ?? 1) > 1
      ? equal(1.5, `${target.position?.index}`, `${candidate.position?.index}`)
      : undefined,
  ];
  return { telling: mean(telling) ?? 0, slight: mean(slight), place: sameTwins ? mean(place) : undefined };
}

/** With a parameter, the section and the column still tell a menu's link from a list's, or one cell from the next. */
function pickedScore(sought: Sought, candidate: Target): Score {
  const { target } = sought;
  const isChoice = kindOf(target) === 'radio' || kindOf(target) === 'checkbox';
  const isNamed = isChoice || (!isWordingSlotted(sought) && kindOf(target) !== 'button');
  const inCell = (each: Target): string | undefined => each.path?.match(/.*\btr\b\S* > (.*)/)?.[1];
  const telling = [
    ...sortEvidence(target, candidate),
    equal(1.5, outlineOf(target), outlineOf(candidate)),
    isNamed ? equal(2, target.attributes.name, candidate.attributes.name) : undefined,
    target.row?.cell?.startsWith('column ') ? equal(3, target.row.cell, candidate.row?.cell) : undefined,
    target.row ? undefined : compare(1.5, target.neighbours?.heading, candidate.neighbours?.heading),
    captionOf(target) ? undefined : share(3, target.drawing, candidate.drawing),
  ];
  const slight = [share(1, target.classes, candidate.classes), share(1, target.icon, candidate.icon)];
  const place = isWordingSlotted(sought) ? undefined : equal(1, inCell(target), inCell(candidate));
  return { telling: mean(telling) ?? 0, slight: mean(slight), place: mean([place]) };
}

/** For an element that meets the hard conditions. */
export function score(sought: Sought, candidate: Target): Score {
  const isPicked = sought.slotted.length > 0 || rowConditions(sought).length > 0;
  return (isPicked ? pickedScore : ownScore)(sought, candidate);
}
