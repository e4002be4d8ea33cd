import type { Target } from '@watch-and-learn/contracts';
import { relateLabels } from './meaning.ts';
import { fold } from './words.ts';

export type Row = NonNullable<Target['row']>;

function shapeOf(text: string): string {
  if (/\S@\S/.test(text)) return 'address';
  if (!/\p{L}/u.test(text)) return /\d/.test(text) ? 'number' : 'sign';
  return 'words';
}

function cellCount(row: Row): string | undefined {
  return row.places?.[0]?.match(/^cell \d+ of (\d+)$/)?.[1];
}

/** Without "Name:" before it, as a card says what a table's header did. */
function valueIn(text: string, column: string | undefined): string {
  const [, label, value] = /^([^:]+):\s*(.+)$/.exec(text) ?? [];
  return label && value && column && relateLabels(column, label).likeness === 'same' ? value : text;
}

/** Where a text of the taught row stands in `row`: under its header, else in its markup, else at its count. */
function placesOf(taught: Row, index: number, row: Row, captions: string[]): number[] {
  const all = [...row.texts.keys()];
  const [column, place] = [taught.columns?.[index], taught.places?.[index]];
  if (column && row.columns?.includes(column)) return all.filter((at) => row.columns?.[at] === column);
  const renamed = all.filter((at) => {
    const now = row.columns?.[at];
    return column && now && !taught.columns?.includes(now) && relateLabels(column, now).likeness === 'same';
  });
  if (renamed.length > 0) return renamed;
  const isFree = (at: number): boolean => {
    const now = row.columns?.[at];
    return !column || !now || !(taught.columns?.includes(now) || relateLabels(column, now).likeness === 'opposed');
  };
  const labelled = all.filter((at) => valueIn(row.texts[at] ?? '', column) !== row.texts[at]);
  if (labelled.length > 0) return labelled;
  if (place && row.places?.includes(place)) return all.filter((at) => row.places?.[at] === place && isFree(at));
  // In a table with as many cells as before, that cell is empty.
  if (cellCount(row) !== undefined && cellCount(row) === cellCount(taught)) return [];
  const shape = shapeOf(taught.texts[index] ?? '');
  const alike = ({ texts }: Row): number[] =>
    [...texts.keys()].filter((at) => shapeOf(texts[at] ?? '') === shape && !captions.includes(texts[at] ?? ''));
  const at = alike(row).filter(isFree)[column && row.columns ? 0 : alike(taught).indexOf(index)];
  return at === undefined ? [] : [at];
}

/** `captions` are those of the row's controls, which may stand anywhere among its texts. */
export function textsInPlace(taught: Row, index: number, row: Row, captions: string[]): string[] {
  const places = index < 0 ? [...row.texts.keys()] : placesOf(taught, index, row, captions);
  return places.map((at) => valueIn(row.texts[at] ?? '', taught.columns?.[index]));
}

function placeAt(row: Row, at: number): string {
  return row.places?.[at] ?? String(at);
}

/** The one place in which the page's rows now have what the sample rows had at `index`. */
function placeBySamples(taught: Row, index: number, rows: Row[]): string | undefined {
  const known = new Set(taught.samples?.flatMap((texts) => (texts[index] ? [fold(texts[index])] : [])));
  const hits = rows.flatMap((row) =>
    row.texts.flatMap((text, at) => (known.has(fold(text)) ? [{ place: placeAt(row, at), text: fold(text) }] : [])),
  );
  const [best, next] = [...Map.groupBy(hits, ({ place }) => place)]
    .map(([place, found]) => ({ place, votes: new Set(found.map(({ text }) => text)).size }))
    .sort((one, other) => other.votes - one.votes);
  // One name that turns up may be somebody's manager.
  return best && best.votes >= Math.min(2, known.size) && best.votes > (next?.votes ?? 0) ? best.place : undefined;
}

/**
 * Gives each row's texts at these taught indexes their taught places back, wherever the rows that were seen in teaching
 * show that they have gone. A header that is still there needs no help.
 */
export function aligner(taught: Row, indexes: number[], rows: Row[]): (row: Row) => Row {
  const moves = indexes.flatMap((index) => {
    const [from, to, column] = [placeBySamples(taught, index, rows), taught.places?.[index], taught.columns?.[index]];
    return from && to && !rows.some((row) => column && row.columns?.includes(column)) ? [{ from, to, column }] : [];
  });
  return (row) => {
    const moveAt = (at: number): (typeof moves)[number] | undefined =>
      moves.find(({ from }) => from === placeAt(row, at));
    if (!row.texts.some((_, at) => moveAt(at))) return row;
    const vacate = (place: string): string => (moves.some(({ to }) => to === place) ? `other ${place}` : place);
    return {
      ...row,
      places: row.texts.map((_, at) => moveAt(at)?.to ?? vacate(placeAt(row, at))),
      columns: row.columns?.map((column, at) => moveAt(at)?.column ?? column),
    };
  };
}
