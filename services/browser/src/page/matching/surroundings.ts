import type { Target } from '@watch-and-learn/contracts';
import { addressOf, isTelling, sentAs, sharedAnchors } from './anchors.ts';
import { captionOf, isRowSlotted, isWordingSlotted, rowConditions, type Sought } from './conditions.ts';
import { isInput } from './kinds.ts';
import { actsIn, areOtherSections, isWeighty, otherActs, relateCommands, relateLabels } from './meaning.ts';
import { outlineOf } from './score.ts';
import { essence, overlap, withoutNumbers } from './words.ts';

function headingOf(target: Target): string {
  return target.neighbours?.heading ?? '';
}

function hasLikeHeading(target: Target, candidate: Target): boolean {
  const [taught, found] = [withoutNumbers(headingOf(target)), withoutNumbers(headingOf(candidate))];
  return taught === found || ['same', 'wider'].includes(relateLabels(taught, found).likeness);
}

/** From 0 to 1, or nothing if either has no fields around it. */
function fieldsKept({ group: taught }: Target, { group: found }: Target): number | undefined {
  if (!taught?.fields.length || !found?.fields.length) return undefined;
  const isKept = (one: string): boolean =>
    found.fields.includes(one) || found.fields.some((other) => relateLabels(one, other).likeness === 'same');
  return taught.fields.filter(isKept).length / taught.fields.length;
}

/** A path may name the record that a value picked, so one of several parts may differ. */
function isSamePath(taught: string, found: string): boolean {
  const [before = [], after = []] = [taught, found].map((path) => withoutNumbers(path).split(/[/?&]/).filter(Boolean));
  const changed = before.filter((part, index) => part !== after[index]).length;
  return before.length === after.length && changed <= (before.length > 1 ? 1 : 0) && !leadsElsewhere(taught, found);
}

/** `/posts/7/save` that has become `/posts/7/publish`. */
function leadsElsewhere(taught: string | undefined, found: string | undefined): boolean {
  const [before = [], after = []] = [taught, found].map((path) =>
    actsIn(path?.split(/[/=]/).findLast((part) => /^[a-z_.-]+$/i.test(part)) ?? ''),
  );
  return before.length > 0 && otherActs(after, before).some(isWeighty);
}

export function hasSameAction({ group: taught }: Target, { group: found }: Target): boolean {
  return taught?.action === undefined || found?.action === undefined
    ? taught?.action === found?.action
    : isSamePath(taught.action, found.action);
}

function relate(target: Target, taught: string, found: string): ReturnType<typeof relateLabels> {
  return (isInput(target) ? relateLabels : relateCommands)(taught, found);
}

/** Whether the candidate stood beside the target in teaching, and so is not the target. */
export function wasCompanion(target: Target, candidate: Target): boolean {
  const caption = isInput(target) && captionOf(target) === '' ? '' : essence(captionOf(candidate));
  const isNamed = isInput(target) && isTelling(sentAs(candidate)) && sentAs(candidate) !== sentAs(target);
  return (
    (caption !== '' && (target.group?.companions ?? []).some((each) => essence(each) === caption)) ||
    (isNamed && (target.group?.fields ?? []).includes(sentAs(candidate) ?? ''))
  );
}

/** Everything else of its kind around it was there in teaching, and nothing of that is missing. */
export function isLeftOver(target: Target, candidate: Target): boolean {
  // A row's other links may be its own data.
  const isLasting = (caption: string): boolean =>
    target.row?.identity === undefined || isInput(target) || actsIn(caption).length > 0;
  const [taught, found] = [target, candidate].map(({ group }) => group?.companions.filter(isLasting));
  if (!taught || !found || taught.length !== found.length) return false;
  const isAmong = (one: string, others: string[]): boolean =>
    others.some((other) => one === other || ['same', 'wider'].includes(relate(target, one, other).likeness));
  const sameNames =
    isInput(target) &&
    isTelling(sentAs(target)) &&
    overlap(target.group?.fields ?? [], candidate.group?.fields ?? []) === 1;
  return sameNames || (taught.every((one) => isAmong(one, found)) && found.every((one) => isAmong(one, taught)));
}

/** It is in the form, row, dialog or toolbar that the target was in. */
export function isInSameGroup(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (!target.group || !candidate.group || (target.area === 'dialog') !== (candidate.area === 'dialog')) return false;
  if (rowConditions(sought).length > 0) return true;
  if (hasSameFields(target, candidate)) return true;
  const isSameTopic = hasLikeHeading(target, candidate);
  if (!isSameTopic && target.group.action && candidate.group.action && !hasSameAction(target, candidate)) return false;
  if ((fieldsKept(target, candidate) ?? 0) >= 0.5) return true;
  const sameForm = target.group.action !== undefined && hasSameAction(target, candidate);
  const sameCompany = overlap(target.group.companions, candidate.group.companions) >= 0.5;
  const sameSort = target.group.fields.length > 0 === candidate.group.fields.length > 0 || target.area === 'dialog';
  const isNear = target.group.companions.length > 0 || target.area === 'dialog' || isSameTopic;
  return sameForm || (sameSort && sameCompany && isNear && target.area === candidate.area);
}

function hasSameFields(target: Target, candidate: Target): boolean {
  return fieldsKept(target, candidate) === 1 && fieldsKept(candidate, target) === 1;
}

/** The pages of a wizard share a path and their buttons, so a page is known by its fields or its heading. */
export function isOnSamePage(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (rowConditions(sought).length > 0 || hasSameFields(target, candidate)) return true;
  const hadFields = (target.group?.fields.length ?? 0) > 0;
  if (!hadFields) return target.area === 'dialog' || hasLikeHeading(target, candidate);
  return hasLikeHeading(target, candidate) && (fieldsKept(target, candidate) ?? 0) >= 0.5;
}

function isOtherField(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  const [column, now] = [target, candidate].map(({ row }) => /^column (.*)/.exec(row?.cell ?? '')?.[1]);
  if (column && now && !isWordingSlotted(sought) && relateLabels(column, now).likeness === 'opposed') return true;
  // A value that picks the field also picks its name, and one that picks its row may pick its heading.
  if (isRowSlotted(sought)) return false;
  if (isWordingSlotted(sought)) return areOtherSections(headingOf(target), headingOf(candidate));
  const said = (each: Target): string => `${each.attributes.name ?? ''} ${each.attributes.autocomplete ?? ''}`;
  if (areOtherSections(`${headingOf(target)} ${said(target)}`, `${headingOf(candidate)} ${said(candidate)}`))
    return true;
  const [taught, found] = [sentAs(target), sentAs(candidate)];
  if (target.attributes.name === candidate.attributes.name || !isTelling(taught) || !isTelling(found)) return false;
  const { likeness } = relateLabels(taught, found);
  const foundFits = ['same', 'wider'].includes(relateLabels(captionOf(candidate), found).likeness);
  if (likeness === 'opposed' && (!foundFits || relateLabels(captionOf(target), found).likeness === 'opposed'))
    return true;
  if (target.path === candidate.path && hasSameAction(target, candidate)) return false;
  return likeness === 'unknown' && !hasLikeHeading(target, candidate) && (fieldsKept(target, candidate) ?? 0) < 0.5;
}

function isOtherButton(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (target.group?.submits && !isRowSlotted(sought) && areOtherSections(headingOf(target), headingOf(candidate))) {
    if ((fieldsKept(target, candidate) ?? 0) < 1) return true;
  }
  const resets = ({ attributes }: Target): boolean => attributes.type === 'reset';
  const hrefs = sought.slotted.length === 0 && leadsElsewhere(addressOf(target), addressOf(candidate));
  return (
    hrefs || (resets(candidate) && !resets(target)) || leadsElsewhere(target.group?.action, candidate.group?.action)
  );
}

/** It has nothing but its caption in common with the target: a newsletter's "Email", or a menu's "Search". */
function isElsewhere(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (!target.group || !candidate.group || rowConditions(sought).length > 0) return false;
  const hadTwins = (target.position?.count ?? 1) > 1;
  if (target.area === 'dialog' && candidate.area !== 'dialog' && (hadTwins || candidate.row?.columns)) return true;
  if (isWordingSlotted(sought)) return candidate.area === 'navigation' && target.area !== 'navigation';
  if (sharedAnchors(target, candidate).some((anchor) => !anchor.startsWith('name='))) return false;
  const hadForm = target.group.action !== undefined || target.group.submits === true;
  const address = addressOf(target) === undefined ? addressOf(candidate) : undefined;
  // A link to a page cannot send the fields that a button sent.
  if (address !== undefined && !address.startsWith('#') && target.group.submits && target.group.action) return true;
  if (!hadForm || (fieldsKept(target, candidate) ?? 0) > 0) return false;
  if (target.group.action !== undefined && hasSameAction(target, candidate)) return false;
  const hasOtherForm = candidate.group.action !== undefined || candidate.group.fields.length > 0;
  if (address !== undefined) return !isSamePath(target.group.action ?? '', address);
  // The same page of another record has another heading too, and may have another path to send to.
  const isFormless = !isInput(target) && target.group.action === undefined && candidate.group.action === undefined;
  const isAlike = isFormless || overlap(target.group.fields, candidate.group.fields) === 1;
  const isSamePage = isAlike && outlineOf(target) === outlineOf(candidate);
  return hasOtherForm && !isSamePage && !hasLikeHeading(target, candidate);
}

/** Of several twins that no row told apart, fewer are left: the one that is gone may be the target. */
function isAnotherTwin(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (sought.slotted.length > 0 || rowConditions(sought).length > 0) return false;
  if ((candidate.position?.count ?? 1) >= (target.position?.count ?? 1) || captionOf(target) === '') return false;
  if (target.area === 'dialog' || sharedAnchors(target, candidate).length > 0) return false;
  // The words beside a field told it from its twins, and have been compared already.
  if (target.nearLabel !== undefined)
    return (candidate.nearLabel ?? candidate.name ?? candidate.placeholder) === undefined;
  return !target.row?.loose && !(target.group?.action !== undefined && isInSameGroup(sought, candidate));
}

/** Whether what is around the candidate shows it to be another thing, whatever its caption says. */
export function isContradicted(sought: Sought, candidate: Target): boolean {
  const isOther = (isInput(sought.target) ? isOtherField : isOtherButton)(sought, candidate);
  return isOther || isElsewhere(sought, candidate) || isAnotherTwin(sought, candidate);
}
