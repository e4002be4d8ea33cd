import { isDeepStrictEqual } from 'node:util';

/** All that an application has stored, each record under a key that lasts. */
export type Records = Record<string, object>;

/** Each record that is new or different, whole, and `{ deleted }` for each that is gone. */
export function changesBetween(before: Records, after: Records) {
  const saved = Object.entries(after).filter(([key, record]) => !isDeepStrictEqual(before[key], record));
  const gone = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  return [...saved.map(([, record]) => record), ...gone.map((deleted) => ({ deleted }))];
}
