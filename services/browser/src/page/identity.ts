import type { Target } from '@watch-and-learn/contracts';
import { isShown } from './controls.ts';
import { closest, headings, lineage } from './dom.ts';
import { dialogAround } from './groups.ts';
import { tellingMarks } from './marks.ts';
import { addressOf, keysOf } from './matching/anchors.ts';
import { wordingsOf } from './matching/conditions.ts';
import { isInput, kindOf } from './matching/kinds.ts';
import { actsIn, namesAField } from './matching/meaning.ts';
import type { Row } from './matching/rows.ts';
import { overlap } from './matching/words.ts';
import { headingAbove, headingOver } from './neighbours.ts';
import { outline } from './outline.ts';
import { cellOf, headingRow, isCard, isListRow, readRow, rowAround, textFields } from './rows.ts';
import { atElements, textOf, textRuns } from './texts.ts';

const mostOthers = 200;
const mostSamples = 4;

/** An element that is being taught, with what a replay must be able to tell it from. */
export interface Taught {
  element: Element;
  target: Target;
  row: Element;
  twins: Element[];
  /** A twin as `target` describes the element, with its group. */
  withGroup: (twin: Element) => Target;
}

function otherRows({ element, row, twins }: Taught): Element[] {
  const siblings = [...(row.parentElement?.children ?? [])].filter((other) => other.localName === row.localName);
  const others = twins.length > 1 && siblings.length === 1 ? twins.slice(0, 20) : [];
  const rows = [...siblings, ...others.flatMap((twin) => (twin === element ? [] : (rowAround(twin, others) ?? [])))];
  return rows.filter((other) => other !== row && !other.querySelector('th + th')).slice(0, mostOthers);
}

function textsLike(taught: Row, other: Row): string[] {
  const isAlike = String(taught.places) === String(other.places);
  return taught.texts.map(
    (_, at) => other.texts[isAlike ? at : (other.places?.indexOf(taught.places?.[at] ?? '') ?? -1)] ?? '',
  );
}

/** A title before other texts that no other row has, and words before numbers, which count rows or change. */
function tellingText({ element, target, row }: Taught, read: Row, others: string[][]): string | undefined {
  const buttons = [...row.querySelectorAll('button, [role=button]')].filter((each) => each !== row).map(textOf);
  const own = kindOf(target) === 'button' && actsIn(target.text ?? '').length > 0 && element !== row;
  const telling = read.texts.filter(
    (text, at) => /[\p{L}\p{N}]/u.test(text) && !others.some((other) => other[at] === text),
  );
  const plain = telling.filter((text) => !buttons.includes(text) && !(own && text === target.text));
  const title = read.cell === undefined ? row.querySelector(headings) : null;
  const titles = [
    title && textRuns(title, atElements, 1)[0]?.text,
    read.cell === undefined && target.role === 'link' && target.text,
  ];
  // A name may itself be a button, which then is the first thing in its row.
  const named = telling[0] === read.texts[0] && telling[0] !== target.text && read.texts.length > buttons.length;
  const usable = named ? [...new Set([...telling.slice(0, 1), ...plain])] : plain;
  const worded = usable.filter((text) => /\p{L}/u.test(text));
  return titles.map((each) => usable.find((text) => text === each)).find(Boolean) ?? worded[0] ?? usable[0];
}

/** Whether the row is a record's, and if so how sure that is. */
function standing({ element, target, row, twins }: Taught, read: Row, others: Row[]): 'firm' | 'loose' | undefined {
  const isTyped = isInput(target) && !['checkbox', 'radio'].includes(kindOf(target));
  const isFooter = row.matches('tfoot > tr, tr:has(> [colspan]:only-child)') && twins.length === 1;
  const isFormLine =
    target.nearLabel === read.texts[0] && read.texts.length <= 3 && namesAField(target.nearLabel ?? '');
  const dialog = dialogAround(element);
  const isDialog = dialog && lineage(dialog).includes(row);
  if (isFooter || (isTyped && isFormLine) || isDialog) return undefined;
  if (twins.length > 1) return 'firm';
  if (isTyped) return undefined;
  if (isListRow(row) || row === element) return 'firm';
  if (row.querySelector(textFields) || dialog) return undefined;
  const isLike = (other: Row): boolean => overlap(read.places ?? [], other.places ?? []) >= 0.6;
  if (others.some(isLike) && read.texts.length > 1)
    return isCard(row) || others.filter(isLike).length > 1 ? 'firm' : 'loose';
  const title = row.querySelector(headings);
  if (!title) return isCard(row) ? 'loose' : undefined;
  return isCard(row) && !title.matches('h1') && !/\p{Sc}|\(\d/u.test(title.textContent) ? 'firm' : 'loose';
}

function marksIn({ element, target, row, twins }: Taught): string[] | undefined {
  const peers = [...row.getElementsByTagName(element.localName)]
    .filter((other) => other !== element && isShown(other) && !other.contains(element) && !element.contains(other))
    .slice(0, 50)
    .map((other) => ({ ...outline(other), row: { texts: [], cell: cellOf(row, other) } }))
    .filter((other) => other.role === target.role && wordingsOf(other)[0] === wordingsOf(target)[0]);
  if (peers.length === 0) return undefined;
  const elsewhere = twins.filter((twin) => !lineage(twin).includes(row));
  return tellingMarks(target, peers, elsewhere.slice(0, 50).map(outline));
}

/** Twins in a page's few parts, such as two forms or a menu and a footer, against those of a list's many rows. */
function amongParts({ element, target, row, twins, withGroup }: Taught): Partial<Row> {
  if (twins.length < 2 || twins.length > 12 || (isListRow(row) && !isInput(target))) return {};
  const others = twins.filter((twin) => twin !== element).map(withGroup);
  if (addressOf(target) && others.every((other) => addressOf(other) === addressOf(target))) return { loose: true };
  const taken = others.flatMap(keysOf);
  // An id may only say "left" or "first".
  const keys = keysOf(target).filter((key) => !taken.includes(key) && !key.startsWith('id='));
  return { keys: keys.length > 0 ? keys : undefined };
}

/** Where like controls follow like headings, with no element around each pair, the heading is the row. */
export function identifyByHeading(taught: Omit<Taught, 'row'>): Row | undefined {
  const { element, target, twins } = taught;
  const [own, row] = [headingOver(element), headingRow(element)];
  if (!own || !row || twins.length < 2 || twins.length > mostOthers || target.area === 'dialog') return undefined;
  const others = twins.flatMap((twin) => (twin === element ? [] : (headingOver(twin) ?? [])));
  const isTelling = others.some((other) => other.localName === own.localName) && !others.includes(own);
  return isTelling && !target.nearLabel
    ? { ...row, identity: row.texts[0], ...amongParts({ ...taught, row: own }) }
    : undefined;
}

/** What a replay needs in order to know the row again. */
export function identify(taught: Taught, read: Row): Partial<Row> {
  const { element, target, row, twins } = taught;
  const others = otherRows(taught).map(readRow);
  const stands = standing(taught, read, others);
  const aligned = others.map((other) => textsLike(read, other));
  const identity = stands && tellingText(taught, read, aligned);
  if (identity === undefined) return {};
  const samples = aligned.filter((texts) => texts.some(Boolean)).slice(0, mostSamples);
  const heading = target.neighbours?.heading;
  const isNamesake = (twin: Element): boolean => {
    const other = twin !== element && headingAbove(twin) !== heading && closest(twin, 'tr, li, [role=row]');
    return Boolean(other && other !== row && readRow(other).texts.includes(identity));
  };
  return {
    identity,
    loose: stands === 'loose' || undefined,
    marks: marksIn(taught),
    samples: samples.length > 0 ? [read.texts, ...samples].map((texts) => texts.slice(0, 10)) : undefined,
    section: heading !== undefined && twins.slice(0, mostOthers).some(isNamesake) ? heading : undefined,
    ...amongParts(taught),
  };
}
