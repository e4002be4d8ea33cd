import type { Target } from '@watch-and-learn/contracts';
import { controlSelector } from '../controls.ts';
import { outline } from '../outline.ts';
import { allElements, closest, lineage, pathOf } from '../dom.ts';
import { kindOf } from '../matching/kinds.ts';
import { overlap, similarity, wordsOf } from '../matching/words.ts';
import { tableRows } from '../tables.ts';
import { descendantsOf, isMenu, type List, listAround, nameOfList } from './entries.ts';

const floor = 0.4;
const mostLists = 40;

/** The tags on the way to an element, without those that a redesign adds freely. */
function skeletonOf(path = ''): string[] {
  const tags = path.split(' > ').map((part) => part.replace(/:.*/, ''));
  return tags.filter((tag) => !['body', 'div', 'span'].includes(tag));
}

function addressShape(target: Target): string | undefined {
  return target.attributes.href
    ?.replace(/\d+/g, '')
    .replace(/=[^&]*/g, '')
    .replace(/(?<=.\/)[^/?]*(?=$|\?)/, '');
}

/** From 0 to 1: how far an element is of the taught one's sort, whichever entry it is in. */
export function likeness(taught: Target, element: Element): number {
  const found = outline(element);
  if (kindOf(found) !== kindOf(taught)) return 0;
  const evidence: [weight: number, fit: number][] = [
    [1, Number(found.tag === taught.tag)],
    [1, Number(found.role === taught.role)],
    [2, overlap(taught.classes ?? [], found.classes ?? [])],
    [3, overlap(skeletonOf(taught.path), skeletonOf(pathOf(element)))],
    [taught.icon ? 2 : 0, overlap(taught.icon ?? [], found.icon ?? [])],
    [addressShape(taught) ? 2 : 0, Number(addressShape(taught) === addressShape(found))],
    [taught.attributes.name ? 2 : 0, Number(taught.attributes.name === found.attributes.name)],
    [
      (taught.position?.count ?? 1) > 1 ? 2 : 0,
      similarity(taught.name ?? taught.text ?? '', found.name ?? found.text ?? ''),
    ],
  ];
  const total = evidence.reduce((sum, [weight]) => sum + weight, 0);
  return evidence.reduce((sum, [weight, fit]) => sum + weight * fit, 0) / total;
}

function mayBeKin(taught: Target, element: Element): boolean {
  return kindOf(taught) === 'other' ? element.localName === taught.tag : element.matches(controlSelector);
}

/** Hidden ones too, since a row may show its buttons only under the pointer. */
export function kinIn(entry: Element, taught: Target): Element[] {
  return [entry, ...descendantsOf(entry)].filter((each) => mayBeKin(taught, each));
}

/** Each list that holds such elements. A long one is worked out once, not for each of its rows. */
export function listsHolding(elements: Element[]): List[] {
  const lists: List[] = [];
  const sorts = Map.groupBy(elements, (element) =>
    lineage(element)
      .map((each) => each.localName)
      .join(),
  );
  for (const sort of sorts.values()) {
    const covered = new Set<Element>();
    let misses = 0;
    for (const element of sort) {
      if (misses > 10 || lists.length >= mostLists) break;
      if (lineage(element).some((each) => covered.has(each))) continue;
      const list = listAround(element);
      if (!list) misses += 1;
      for (const entry of list?.entries ?? []) covered.add(entry);
      if (list && !lists.some(({ entries }) => entries.includes(list.entry))) lists.push(list);
    }
  }
  return lists;
}

function fitOf(list: List, taught: Target): number {
  const kin = list.entries.slice(0, 4).flatMap((entry) => kinIn(entry, taught).slice(0, 12));
  const [best] = kin
    .map((element) => ({ element, fit: likeness(taught, element) }))
    .sort((one, other) => other.fit - one.fit);
  // Sections that each hold a list are alike too.
  const sort = best && listAround(best.element)?.container === list.container ? best.fit : 0;
  if (!taught.item?.list) return sort;
  const named = overlap(wordsOf(taught.item.list).slice(1), wordsOf(nameOfList(list)).slice(1));
  const inTable = /(^| )tr(:| |$)/.test(taught.path ?? '');
  const misplaced = isMenu(list) || (inTable && !closest(list.entries[0]!, tableRows));
  return (0.75 * sort + 0.25 * named) * (misplaced ? 0.5 : 1);
}

/** The lists that the target could be in, likeliest first. */
export function listsLike(taught: Target): (List & { fit: number })[] {
  return listsHolding(allElements().filter((element) => mayBeKin(taught, element)))
    .map((list) => ({ ...list, fit: fitOf(list, taught) }))
    .filter(({ fit }) => fit >= floor)
    .sort((one, other) => other.fit - one.fit);
}
