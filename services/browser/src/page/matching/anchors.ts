import type { Target } from '@watch-and-learn/contracts';

export const testIds = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

/** Numbered or random ids name a place in a list, or one page load. */
function isGenerated(id: string): boolean {
  return /[\d:«]/.test(id);
}

export function addressOf({ attributes: { href } }: Target): string | undefined {
  return href && !/^(#!?$|javascript:)/.test(href) ? href : undefined;
}

/** Attributes by which the page's authors name this one element. */
export function anchorsOf(target: Target): string[] {
  const { id, name, value, 'data-action': action } = target.attributes;
  return [
    id && !isGenerated(id) && `id=${id}`,
    name && `name=${name}=${target.tag === 'input' && target.role === 'button' ? '' : (value ?? '')}`,
    addressOf(target) && `href=${addressOf(target)}`,
    action && `action=${action}`,
    ...testIds.map((attribute) => target.attributes[attribute] && `test=${target.attributes[attribute]}`),
  ].filter((anchor) => typeof anchor === 'string' && anchor !== '') as string[];
}

export function sharedAnchors(one: Target, other: Target): string[] {
  const others = anchorsOf(other);
  return anchorsOf(one).filter((anchor) => others.includes(anchor));
}

/** What may tell an element from its like in other parts of the page, wherever those move. */
export function keysOf(target: Target): string[] {
  const form = target.group?.action ? [`form=${target.group.action}`] : [];
  return [...anchorsOf(target), ...form].filter((key) => !/\d/.test(key));
}

/** The name under which a field is sent, without what only counts or nests it: `city` in `user[0][city]`. */
export function sentAs({ attributes: { name, value }, role }: Target): string | undefined {
  const isChoice = (role === 'radio' || role === 'checkbox') && value && !/^(on|yes|true|1)$/i.test(value);
  return (isChoice ? value : name?.split(/[[\].$:]+/).findLast((part) => /\p{L}/u.test(part))) || undefined;
}

/** A name such as `field3` or `q_7` says where a field stands, and nothing of what it is for. */
export function isTelling(name: string | undefined): name is string {
  return name !== undefined && /\p{L}/u.test(name) && !/\d|^(field|input|value|text|answer|data)$/i.test(name);
}
