/** A target as a Playwright locator. Locators are strict, so one that fits several elements fails its step. */
import type { Target } from '@watch-and-learn/contracts';
import { piecesOf, type Scene, slotAt, textAt } from './scene.ts';
import { anchorOf, entriesAround, exactPath, isPlainName, kindSelector, outlineOf, pathWithin } from './selectors.ts';
import { call, joined, objectOf, quoted, withAttribute } from './source-text.ts';

/** The roles whose name Playwright reads as we do. */
const namedRoles = new Set(
  `button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem heading img
  textbox searchbox combobox listbox spinbutton slider cell gridcell columnheader`.split(/\s+/),
);
const fieldTags = ['input', 'textarea', 'select'];

/** A target, and the path that leads to it in its step. */
export interface Aim {
  scene: Scene;
  root: 'action.target' | 'action.destination';
  target: Target;
}

function isSlotted({ scene, root }: Aim, ...fields: string[]): boolean {
  return fields.some((field) => slotAt(scene, `${root}.${field}`));
}

function fieldOf({ scene, root }: Aim, field: string): string {
  return textAt(scene, `${root}.${field}`);
}

function isCaptionSlotted(aim: Aim): boolean {
  return isSlotted(aim, 'name', 'label', 'text');
}

function css(scope: string, selector: string): string {
  return call(`${scope}.locator`, quoted(selector));
}

function visible(scope: string, selector: string): string {
  return `${css(scope, selector)}.filter({ visible: true })`;
}

/** The page, or the frame that the target is in. */
export function scopeOf({ frames = [], recorded }: Target): string {
  const byIndex = (recorded?.frame ?? []).map((index) => `.locator('iframe, frame').nth(${index}).contentFrame()`);
  const byName = frames.map(({ name, path }) => {
    const tag = /\bframe(?::\S+)?$/.test(path ?? '') ? 'frame' : 'iframe';
    const selector = name ? tag + withAttribute('name', name) : path ? exactPath(path) : tag;
    return call('.frameLocator', quoted(selector));
  });
  return ['page', ...byIndex, ...byName].join('');
}

/** Our recorder calls any editable element a textbox, and any handle a slider, whatever its markup says. */
function hasOwnRole({ role = '', tag, name }: Target): boolean {
  const isImplied = ['textbox', 'slider'].includes(role) && !fieldTags.includes(tag) && !name;
  return namedRoles.has(role) && !isImplied;
}

/** By what it says, if it says anything. */
function byCaption(aim: Aim, scope: string): string | undefined {
  const { target } = aim;
  const { role = '', name, placeholder, text, lead, detailed, nearLabel } = target;
  const matching = (field: string): string => call(detailed ? 'withDetail' : 'exactly', fieldOf(aim, field));
  const isField = fieldTags.includes(target.tag) || aim.scene.step.action.type === 'type';
  if (detailed && lead && !name) {
    const has = call(`${scopeOf(target)}.getByText`, call('exactly', fieldOf(aim, 'text')));
    return `${css(scope, kindSelector(target))}.filter({ visible: true, has: ${has} })`;
  }
  if (target.attributes.type === 'file')
    return target.label ? call(`${scope}.getByLabel`, matching('label')) : undefined;
  // A custom dropdown often keeps a select, whose options have the same role and names.
  if (name && role === 'option')
    return `${scope}.getByRole('option', { name: ${matching('name')} }).and(${css(scopeOf(target), target.tag)})`;
  if (name && hasOwnRole(target)) return call(`${scope}.getByRole`, quoted(role), objectOf({ name: matching('name') }));
  if (placeholder) return call(`${scope}.getByPlaceholder`, matching('placeholder'));
  // A dropdown's own words are whatever is chosen in it.
  if (!text || isField || nearLabel) return undefined;
  if (lead && !isCaptionSlotted(aim))
    return `${css(scope, kindSelector(target))}.filter({ visible: true, has: ${scopeOf(target)}.getByText(${matching('lead')}) })`;
  return `${css(scope, kindSelector(target))}.filter({ visible: true, hasText: ${matching('text')} })`;
}

/** The fields of the target that name its row. */
function rowNames(aim: Aim): string[] {
  const { row, name, text, position } = aim.target;
  if (!row) return [];
  const given = row.texts.flatMap((_, index) => (isSlotted(aim, `row.texts.${index}`) ? `row.texts.${index}` : []));
  const fields = given.length === 0 && isSlotted(aim, 'row.identity') ? ['row.identity'] : given;
  // What a value names outright needs no row, unless the same name may stand in another column.
  const isRepeat = (field: string): boolean =>
    isCaptionSlotted(aim) && fieldOf(aim, field) === fieldOf(aim, isSlotted(aim, 'text') || !name ? 'text' : 'name');
  if (fields.length > 0) return row.columns && fields.length === 1 ? fields : fields.filter((each) => !isRepeat(each));
  const isAmongLikes = (position?.count ?? 1) > 1 || (row.samples !== undefined && !isCaptionSlotted(aim));
  return row.identity !== undefined && row.identity !== (name ?? text) && !row.loose && isAmongLikes
    ? ['row.identity']
    : [];
}

/** Which cell of a table's row has this one of its texts, from 1. A row that is read from lacks the target's own. */
function cellOf({ row, path = '' }: Target, index: number): number | undefined {
  if (row?.places) return Number(/^cell (\d+) of/.exec(row.places[index] ?? '')?.[1]) || undefined;
  const own = /\btd(?::nth-of-type\((\d+)\))?(?!.*\btd\b)/.exec(path);
  return own && row?.columns && index >= 0 ? index + (index + 1 < Number(own[1] ?? 1) ? 1 : 2) : undefined;
}

/** The row that the target is in, if it is told by one. */
export function rowOf(aim: Aim): string | undefined {
  const { row } = aim.target;
  const path = row?.path ?? (['td', 'th'].includes(aim.target.tag) || row?.columns ? 'tr' : undefined);
  if (!row || !path || row.places?.[0] === 'heading') return undefined;
  const [first, ...others] = rowNames(aim).map((field) => {
    const index = field === 'row.identity' ? row.texts.indexOf(row.identity ?? '') : Number(field.split('.').at(-1));
    const selector = quoted(outlineOf(path));
    return call('row', scopeOf(aim.target), selector, fieldOf(aim, field), cellOf(aim.target, index));
  });
  if (first)
    aim.scene.limits.add('It fails on a row that is not on show, and does not page or scroll through a list for it.');
  return first && [first, ...others.map((other) => `.and(${other})`)].join('');
}

/** Its words are the taught record's own, as a subject is beside a ticket's number. */
function showsData(aim: Aim): boolean {
  const { row, name, text, role, position } = aim.target;
  const caption = name ?? text ?? '';
  if (isCaptionSlotted(aim) || role === 'button' || !row?.texts.includes(caption)) return false;
  const isShared = row.samples?.filter((texts) => texts.includes(caption)).length;
  return role === 'link' ? position?.count === 1 && row.samples !== undefined && (isShared ?? 0) < 2 : true;
}

/** Within a row or entry, where `inner` leads to it. */
function within(aim: Aim, outer: string, inner: string | undefined, byWords: boolean): string {
  const { row, role = '', tag, classes = [], icon = [] } = aim.target;
  if (inner === '') return outer;
  const column = row?.cell?.startsWith('column ') && (isSlotted(aim, 'row.cell') || row.marks?.includes(row.cell));
  const scope = column ? `(await inColumn(${outer}, ${fieldOf(aim, 'row.cell')}.replace('column ', '')))` : outer;
  if (column && ['td', 'th'].includes(tag)) return scope;
  const captioned = byWords && !/cell$/.test(role) ? byCaption(aim, scope) : undefined;
  if (captioned) return captioned;
  const mark = row?.marks?.find((each) => isPlainName(each) && [...classes, ...icon].includes(each));
  if (mark) return css(scope, classes.includes(mark) ? `${tag}.${mark}` : `${tag}:has(.${mark})`);
  if (column || role === 'checkbox' || role === 'radio') return visible(scope, tag);
  return css(scope, inner ?? tag);
}

function byPosition(aim: Aim, scope: string): string {
  const { target, scene } = aim;
  const { entry, all } = entriesAround(target);
  scene.limits.add('It counts a position among the entries on show, and fails if that is on a later page.');
  const outer = `(await ${call('entry', scope, quoted(all), fieldOf(aim, 'item.position'))})`;
  return within(aim, outer, pathWithin(entry, target.path), (target.position?.count ?? 1) > 1);
}

function bySuggestion({ scene, root, target }: Aim, scope: string): string {
  const slot = slotAt(scene, `${root}.text`) ?? slotAt(scene, `${root}.name`) ?? [];
  const value = joined(piecesOf(scene, slot));
  const offers =
    target.role === 'option' ? visible(scope, `${target.tag}[role=option]`) : visible(scope, kindSelector(target));
  return `(await suggestion(${offers}, ${value}))`;
}

/** For an element with no words of its own. */
function byMarkup(aim: Aim, scope: string): string {
  const { nearLabel, tag, path, shadowHosts = [], attributes, role } = aim.target;
  const anchor = anchorOf(aim.target);
  if (attributes.type === 'file') return css(scope, anchor ?? 'input[type=file]');
  if (anchor) return visible(scope, anchor.startsWith('#') ? anchor : tag + anchor);
  if (nearLabel && role === 'slider' && tag !== 'input') {
    return call('after', scope, quoted(nearLabel), `'*[@aria-valuenow]'`);
  }
  if (nearLabel && [...fieldTags, 'button'].includes(tag)) return call('after', scope, quoted(nearLabel), quoted(tag));
  const hosts = shadowHosts.reduce((outer, host) => css(outer, exactPath(host)), scope);
  return css(hosts, path ? exactPath(path) : tag);
}

function byRecording(aim: Aim, scope: string): string {
  const { name, text, role, recorded } = aim.target;
  const chain = recorded?.selectors.find((parts) => parts.every((part) => !part.startsWith('xpath/')));
  const parts = (chain ?? recorded?.selectors[0] ?? []).map((part) =>
    part.startsWith('xpath/') ? `xpath=${part.slice(6)}` : `css=${part.replace(/^pierce\//, '')}`,
  );
  const recordedOne = parts.reduce(css, scope);
  if (parts.length > 0 && !isCaptionSlotted(aim)) {
    aim.scene.limits.add('It follows the selectors of the Chrome recording, and does not check what is there.');
    return recordedOne;
  }
  const caption = call('exactly', fieldOf(aim, name ? 'name' : 'text'));
  if (name && role) return call(`${scope}.getByRole`, quoted(role), objectOf({ name: caption }));
  const byText = `${scope}.getByText(${caption})`;
  return text ? byText : `${scope}.getByLabel(${caption}).or(${byText}).last()`;
}

export function locatorOf(aim: Aim): string {
  const { target, scene } = aim;
  const { position, row, path } = target;
  const scope = scopeOf(target);
  if (target.recorded) return byRecording(aim, scope);
  if (isSlotted(aim, 'item.position')) return byPosition(aim, scope);
  if (target.date) {
    scene.limits.add('It fails on a calendar whose markup does not state its dates, or if two show the day.');
    return `(await calendarDay(${scope}, ${fieldOf(aim, 'date')}))`;
  }
  if (target.suggestion && isCaptionSlotted(aim)) return bySuggestion(aim, scope);
  const inRow = rowOf(aim);
  if (inRow) return within(aim, inRow, pathWithin(row?.path, path), !showsData(aim));

  const captioned = byCaption(aim, scope);
  const [heading] = isSlotted(aim, 'neighbours.heading') ? ['neighbours.heading'] : rowNames(aim);
  if (heading)
    return `(await underHeading(${captioned ?? visible(scope, kindSelector(target))}, ${fieldOf(aim, heading)}))`;
  if (!captioned) return byMarkup(aim, scope);
  if (isSlotted(aim, 'attributes.title'))
    return `${captioned}.and(${scope}.getByTitle(exactly(${fieldOf(aim, 'attributes.title')})))`;
  if (!position || position.count === 1) return captioned;
  const anchor = isCaptionSlotted(aim) ? kindSelector(target) : anchorOf(target);
  if (anchor) return `${captioned}.and(${css(scope, anchor)})`;
  return `(await ${call('oneOf', captioned, position.index, position.count)})`;
}
