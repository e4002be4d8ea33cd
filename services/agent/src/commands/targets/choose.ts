import type { PageElement } from '@watch-and-learn/contracts';
import { likeness, likenessTo } from './names.ts';
import { type Kind, type Reading, readingsOf } from './readings.ts';
import { inNamedRow, inNumberedRow } from './rows.ts';
import { wordsAround } from './words.ts';

const aroundContent = ['navigation', 'banner', 'contentinfo', 'complementary', 'search'];

/** The elements that the words fit best: none, the one, or several that are equally good. */
export function chooseTargets(phrase: string, elements: PageElement[]): PageElement[] {
  const readings = readingsOf(phrase);
  for (const floor of [likeness.hint, likeness.synonym, likeness.part]) {
    for (const reading of readings) {
      // A bare kind, such as “the field”, fits too much to come before any name.
      if (reading.name === undefined && reading.ordinal === undefined && floor > likeness.part) continue;
      const fits = fitting(reading, elements, floor);
      const found = reading.rowNumber === undefined ? fits : inNumberedRow(reading.rowNumber, fits, elements);
      if (found.length === 0) continue;
      if (reading.ordinal === undefined) return found;
      const counted = found.at(reading.ordinal);
      return counted ? [counted] : [];
    }
  }
  return [];
}

/** Whether the words are the field's whole name. */
export function isCalled(phrase: string, { target }: PageElement): boolean {
  return readingsOf(phrase).some(({ name }) => name !== undefined && likenessTo(name, target, true) >= likeness.hint);
}

/** Whether the page puts the choice under these words. The options of an open list carry no such sign. */
export function isInGroup(phrase: string, { target }: PageElement): boolean {
  const { role, name, attributes, neighbours, row } = target;
  const signs = [name, attributes.name, neighbours?.heading, neighbours?.before, ...(row?.texts ?? [])];
  const names = readingsOf(phrase).flatMap((reading) => (reading.row === undefined && reading.name) || []);
  return role === 'option' || names.some((each) => signs.some((sign) => wordsAround(sign ?? '', each)));
}

/** Where text goes when the command names no field. */
export function defaultFields(elements: PageElement[]): PageElement[] {
  return prefer(
    prefer(
      elements.filter(({ editable }) => editable),
      ({ focused }) => focused,
    ),
    inDialog,
  );
}

export function searchBoxes(elements: PageElement[]): PageElement[] {
  const fields = elements.filter(({ editable, disabled, secret }) => editable && !disabled && !secret);
  const boxes = fields.filter(({ target, landmarks }) => {
    const { role, name, label, placeholder, attributes } = target;
    const words = [name, label, placeholder, attributes.name, attributes.id].join(' ');
    return (
      role === 'searchbox' ||
      landmarks.includes('search') ||
      /(?<!re)search/i.test(words) ||
      ['q', 'query'].includes(attributes.name ?? '')
    );
  });
  const likely = prefer(prefer(boxes, inDialog), ({ focused }) => focused);
  // A site often repeats its one search box above and below the results.
  return distinct(likely, ({ target }) => target.attributes.name && `${target.attributes.name} ${target.name}`);
}

export function isKind({ target, editable }: PageElement, kind: Kind): boolean {
  switch (kind) {
    case 'any':
      return true;
    case 'field':
      return editable;
    case 'result':
      return target.role === 'link';
    case 'list':
      return target.tag === 'select';
    case 'checkbox':
      return ['checkbox', 'switch', 'menuitemcheckbox'].includes(target.role ?? '');
    default:
      return target.role === kind;
  }
}

function fitting({ name, kind, ordinal, row }: Reading, all: PageElement[], floor: number): PageElement[] {
  const elements = row === undefined ? all : inNamedRow(row, all);
  if (name === undefined) return ofKind(kind ?? 'any', elements, ordinal !== undefined && row === undefined);

  // People call a link a button and the reverse, but neither a field.
  const clickable = kind === 'link' || kind === 'button' || kind === 'tab' || kind === 'result';
  const scored = elements
    .filter((element) => !clickable || !element.editable)
    .map((element) => ({
      element,
      score: likenessTo(name, element.target, element.editable || isKind(element, 'list')),
    }))
    .filter(({ score }) => score >= floor);
  const ofNamedKind = kind && !clickable ? prefer(scored, ({ element }) => isKind(element, kind)) : scored;
  const best = Math.max(...ofNamedKind.map(({ score }) => score));
  let found = ofNamedKind.filter(({ score }) => score === best).map(({ element }) => element);
  if (kind === 'any' && found.some(({ editable }) => editable)) found = found.filter(({ editable }) => editable);
  found = prefer(prefer(found, inDialog), (element) => (kind ? isKind(element, kind) : !element.editable));
  return ordinal === undefined
    ? distinct(
        prefer(found, ({ disabled }) => !disabled),
        sameLink,
      )
    : found;
}

/** “The first link” is counted in what the page is about, not in its menus. */
function ofKind(kind: Kind, elements: PageElement[], counted: boolean): PageElement[] {
  if (kind === 'any' && counted) return [];
  const isMeant = (element: PageElement): boolean => {
    if (kind === 'any') return element.editable || isKind(element, 'checkbox');
    return isKind(element, kind) && (kind !== 'result' || counted || element.target.row !== undefined);
  };
  const found = prefer(elements.filter(isMeant), inDialog);
  if (!counted || (kind !== 'link' && kind !== 'result')) return distinct(found, sameLink);
  const main = prefer(found, ({ landmarks }) => landmarks.includes('main'));
  const content = prefer(main, ({ landmarks }) => !landmarks.some((landmark) => aroundContent.includes(landmark)));
  if (kind === 'link') return content;
  const results = distinct(
    prefer(content, ({ target }) => target.row !== undefined),
    ({ target }) => target.attributes.href,
  );
  return distinct(results, ({ target }) => target.row && JSON.stringify(target.row.texts));
}

/** Links with one name and one address are one target; `#` is no address. */
function sameLink({ target }: PageElement): string | undefined {
  const { href } = target.attributes;
  return href && !/^(?:#!?$|javascript:)/i.test(href) ? href : undefined;
}

function distinct(elements: PageElement[], keyOf: (element: PageElement) => string | undefined): PageElement[] {
  const groups = Map.groupBy(elements, (element) => keyOf(element) || element);
  return Array.from(groups.values(), (group) => group[0] as PageElement);
}

function inDialog({ landmarks }: PageElement): boolean {
  return landmarks.includes('dialog') || landmarks.includes('alertdialog');
}

function prefer<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const preferred = items.filter(test);
  return preferred.length > 0 ? preferred : items;
}
