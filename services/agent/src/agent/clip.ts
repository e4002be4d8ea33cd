/** Says where it cut, so that the model does not take a part for the whole. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}… [${text.length - length} more characters left out]`;
}

/** The longest end of `items` whose JSON fits in `budget` characters; never less than the last one. */
export function latestWithin<Item>(items: Item[], budget: number): Item[] {
  let size = 0;
  const firstLeftOut = items.findLastIndex((item) => (size += JSON.stringify(item).length) > budget);
  return items.slice(Math.min(firstLeftOut + 1, items.length - 1));
}
