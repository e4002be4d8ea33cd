import type { ActionOf, Bounds, ReadText } from '@watch-and-learn/contracts';
import { type Age, ageOf } from './changes.ts';
import { type Piece, rangeOf } from './pieces.ts';

export type Read = ActionOf<'read'>;

/** Something on the page, read. */
export interface Reading {
  value: ReadText;
  /** For a value: the whole text that it is cut from. */
  valueIn?: string;
  age: Age;
  bounds: Bounds;
}

/** What one document has for a read step. */
export type Finding = { readings: Reading[] } | { lacking: string };

/** Something that could be read, with how to find it again. */
export interface Offer extends Reading {
  action: Omit<Read, 'type' | 'name'>;
}

export function boundsOfAll(pieces: Piece[]): Bounds {
  const boxes = [pieces[0], pieces.at(-1), ...pieces.slice(0, 20)].flatMap((piece) => {
    const element = piece?.elements.at(-1);
    return piece ? (element ?? rangeOf(piece)).getBoundingClientRect() : [];
  });
  const [x, y] = [Math.min(...boxes.map(({ left }) => left)), Math.min(...boxes.map(({ top }) => top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  return { x, y, width: right - x, height: bottom - y };
}

export function readingOf(piece: Piece, value: ReadText): Reading {
  const valueIn = typeof value === 'string' ? piece.text : undefined;
  return { value, valueIn, age: ageOf(piece, typeof value !== 'string'), bounds: boundsOfAll([piece]) };
}

export function listed(texts: (string | undefined)[]): string {
  const shown = [...new Set(texts)].flatMap((text) => (text ? `"${text.slice(0, 60)}"` : [])).slice(0, 6);
  return shown.join(', ') || 'none';
}
