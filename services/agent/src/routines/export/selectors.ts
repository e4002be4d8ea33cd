/** CSS from what a target says about its markup. */
import type { Target } from '@watch-and-learn/contracts';
import { withAttribute } from './source-text.ts';

const testIds = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const passingClass = /active|hover|focus|select|highlight|open|show|current|first|last|odd|even|drag|chosen|^css-/i;
const place = /:nth-of-type\(\d+\)/g;

export function isPlainName(name: string): boolean {
  return /^[A-Za-z][\w-]*$/.test(name);
}

/** A name that the site's authors gave it. One with digits is often made anew for each page. */
export function anchorOf({ attributes, role }: Target): string | undefined {
  const { id = '', name = '', value } = attributes;
  const testId = testIds.find((each) => attributes[each]);
  if (testId) return withAttribute(testId, attributes[testId] ?? '');
  if (isPlainName(id) && !/\d/.test(id)) return `#${id}`;
  if (!name) return undefined;
  const isOneOfGroup = value !== undefined && ['radio', 'checkbox', 'button'].includes(role ?? '');
  return withAttribute('name', name) + (isOneOfGroup ? withAttribute('value', value) : '');
}

/** The markup around an element, from the nearest tag that means something, whichever entry of a list it is in. */
export function outlineOf(path: string): string {
  const tags = path.replace(place, '').split(' > ');
  const start = tags.findLastIndex((tag, index) => index < tags.length - 1 && !['div', 'span', 'g'].includes(tag));
  return tags.at(-1) === 'tr' ? 'tr' : tags.slice(Math.max(0, start)).join(' > ');
}

/** Its sort of element. */
export function kindSelector({ tag, classes = [], path }: Target): string {
  const [name = ''] = classes;
  if (isPlainName(name) && !/\d/.test(name) && !passingClass.test(name)) return `${tag}.${name}`;
  return path ? outlineOf(path) : tag;
}

/** A stored path leaves out the number of a first child, and so would fit its siblings too. */
export function exactPath(path: string): string {
  const isPlaced = (part: string): boolean => part === 'body' || part.includes(':');
  return path
    .split(' > ')
    .map((part) => (isPlaced(part) ? part : `${part}:first-of-type`))
    .join(' > ');
}

/** From a row or entry down to an element in it; empty for the row itself, and nothing for one outside it. */
export function pathWithin(outer: string | undefined, path: string | undefined): string | undefined {
  if (outer === undefined || !`${path} > `.startsWith(`${outer} > `)) return undefined;
  return path === outer ? '' : `:scope > ${exactPath(path?.slice(outer.length + 3) ?? '')}`;
}

/** The entry of a list that the target is in, and a selector for all the entries of that list. */
export function entriesAround({ path = '', row, item }: Target): { entry: string; all: string } {
  const parts = path.split(' > ');
  const depthOf = (fits: (part: string) => boolean): number => parts.findLastIndex(fits) + 1;
  const depth =
    (pathWithin(row?.path, path) !== undefined && row?.path?.split(' > ').length) ||
    depthOf((part) => /^(?:li|tr|article)\b/.test(part)) ||
    depthOf((part) => part.endsWith(`(${item?.position})`)) ||
    parts.length;
  const tag = (parts[depth - 1] ?? '').replace(place, '');
  const list = exactPath(parts.slice(0, depth - 1).join(' > '));
  const inner = parts[depth]?.replace(place, '');
  // A header is no entry.
  const all = `${depth > 1 ? `${list} > ` : ''}${tag}${tag === 'tr' ? ':has(> td)' : inner ? `:has(${inner})` : ''}`;
  return { entry: parts.slice(0, depth).join(' > '), all };
}
