import type { Target } from '@watch-and-learn/contracts';
import { addressOf, anchorsOf, isTelling, sentAs, sharedAnchors } from './anchors.ts';
import {
  captionOf,
  captionRepeatsRow,
  hasSlottedWording,
  isOwnRow,
  isRowSlotted,
  isWordingSlotted,
  rowConditions,
  type Sought,
  wordingsOf,
} from './conditions.ts';
import { compareIcons, hasMarks } from './icons.ts';
import { recordWords } from './lexicon.ts';
import { isInput, isPressable, kindOf, showsChoice } from './kinds.ts';
import {
  actsIn,
  isWeighty,
  namesAField,
  namesAnotherThing,
  onlyOpensMenu,
  otherActs,
  type Relation,
  relateCommands,
  relateLabels,
  unsaidIn,
} from './meaning.ts';
import { isRecordsOwnLink } from './record-links.ts';
import {
  hasSameAction,
  isContradicted,
  isInSameGroup,
  isLeftOver,
  isOnSamePage,
  wasCompanion,
} from './surroundings.ts';
import { essence, fold, overlap, withoutNumbers } from './words.ts';

/** `same`: it says what the taught element said. `reworded`: it does not, but the rest ties it to it. */
export type Agreement = 'same' | 'reworded';

function readsTheSame(taught: string, found: string): boolean {
  return (
    fold(taught) === fold(found) || (essence(taught) !== '' && essence(taught) === essence(found) && !/\d/.test(taught))
  );
}

/** A label may have become a placeholder, or the words beside a field its label. */
function labelsOf(target: Target): string[] {
  const isLabelled = target.name ?? target.label;
  return isLabelled ? [captionOf(target)] : [target.nearLabel ?? [], target.placeholder ?? []].flat();
}

/** How the words beside two fields differ, where that outweighs a placeholder or a choice that they share. */
function relationBeside(target: Target, candidate: Target): Relation | undefined {
  const [taught, found] = [target.nearLabel, candidate.nearLabel];
  if (!taught || !found || readsTheSame(taught, found)) return undefined;
  if ((target.position?.count ?? 1) > 1) return relateLabels(taught, found);
  const relation = relateLabels(withoutNumbers(taught), withoutNumbers(found));
  return relation.likeness === 'opposed' ? relation : undefined;
}

/** The words beside a page's one such field may be no label at all, as in "Reply to Ann" or "3 left". */
function hadNoRealLabel(target: Target, candidate: Target): boolean {
  const isBare = ({ name, nearLabel = '', position }: Target): boolean =>
    name === undefined && position?.count === 1 && !namesAField(nearLabel);
  const isSameField = target.path === candidate.path && target.attributes.name === candidate.attributes.name;
  return isBare(target) && isBare(candidate) && isSameField;
}

export function hasSameCaption(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (isWordingSlotted(sought)) return hasSlottedWording(sought, candidate);
  const bare = (text: string): string => fold(text).replace(/ (?:this|the|a|an)(?= )/g, '');
  const isCommand = kindOf(target) === 'button' && actsIn(captionOf(target)).length > 0;
  if (isCommand && bare(captionOf(target)) === bare(captionOf(candidate))) return true;
  if (relationBeside(target, candidate)) return false;
  // An icon may show its words only under the pointer, and go by its tooltip until then.
  const { title } = target.attributes;
  if (title && isPressable(target) && !candidate.text && bare(candidate.name ?? '') === bare(title)) return true;
  if (!isInput(target) || showsChoice(target)) {
    return captionOf(target) !== '' && readsTheSame(captionOf(target), captionOf(candidate));
  }
  return labelsOf(target).some((one) => labelsOf(candidate).some((other) => readsTheSame(one, other)));
}

/** "Pay $25" that has become "Pay $40", unlike "Invoice 17" with "Invoice 18" beside it. */
function isRenumbered(target: Target, candidate: Target): boolean {
  const [taught, found] = [withoutNumbers(captionOf(target)), withoutNumbers(captionOf(candidate))];
  return target.soleCaption === true && candidate.soleCaption === true && taught === found && /\p{L}/u.test(taught);
}

/** By all that its authors call it, or for a button that they call nothing, by its form or its place outside any list. */
function isSameElement(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (isSameSubmit(sought, candidate)) return true;
  const anchors = anchorsOf(target);
  if (overlap(anchors, anchorsOf(candidate)) < 1) return false;
  if (anchors.length > 0) return true;
  return (
    kindOf(target) === 'button' &&
    !/(^| )(li|tr)(:| )/.test(target.path ?? '') &&
    target.path === candidate.path &&
    target.attributes.id === candidate.attributes.id &&
    target.neighbours?.heading === candidate.neighbours?.heading
  );
}

/** It was and is the one button that sends the same fields to the same place. */
function isSameSubmit(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  const sends = ({ attributes: { name, value }, tag }: Target): string | undefined =>
    name && tag === 'button' ? `${name}=${value ?? ''}` : undefined;
  return (
    target.group?.submits === true &&
    candidate.group?.submits === true &&
    (sends(target) === undefined || sends(candidate) === undefined || sends(target) === sends(candidate)) &&
    hasSameAction(target, candidate) &&
    isInSameGroup(sought, candidate) &&
    isOnSamePage(sought, candidate)
  );
}

/** Whether added words only name what the page was about anyway, as in "Supplier name" under "New supplier". */
function saysNothingNew({ extras }: Relation, target: Target, candidate: Target): boolean {
  const { neighbours, group, row, attributes } = target;
  const around = [
    neighbours?.heading,
    candidate.neighbours?.title,
    row?.identity && recordWords,
    group?.action,
    attributes.name,
    attributes.id,
    attributes.href,
    captionOf(target),
  ];
  const known = [...around, ...(row?.columns ?? []), ...(group?.companions ?? []), ...(candidate.row?.texts ?? [])];
  const said = known.filter((text) => text !== captionOf(candidate)).join(' ');
  return unsaidIn(`${said} name`, extras).length === 0;
}

const likenesses: Relation['likeness'][] = ['same', 'wider', 'opposed', 'neutral', 'unknown'];

function without(caption: string, sought: Sought): string {
  const names = captionRepeatsRow(sought) ? rowConditions(sought) : [];
  return names.reduce((rest, { text }) => ` ${rest} `.replace(` ${fold(text)} `, ' '), fold(caption));
}

function relationOf(sought: Sought, candidate: Target): Relation {
  const { target } = sought;
  const relations = isInput(target)
    ? labelsOf(target).flatMap((one) =>
        labelsOf(candidate).map((other) => relateLabels(without(one, sought), without(other, sought))),
      )
    : [relateCommands(without(captionOf(target), sought), without(captionOf(candidate), sought))];
  const byLikeness = relations.sort(
    (one, other) => likenesses.indexOf(one.likeness) - likenesses.indexOf(other.likeness),
  );
  return relationBeside(target, candidate) ?? byLikeness[0] ?? { likeness: 'unknown', extras: [] };
}

function isRewordedInput(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (hadNoRealLabel(target, candidate)) return true;
  const relation = relationOf(sought, candidate);
  const shared = sharedAnchors(target, candidate);
  const [taughtName, name] = [sentAs(target), sentAs(candidate)];
  const isOwnName = !target.group?.fields.includes(name ?? '');
  const keepsName = isTelling(name) && isOwnName && shared.some((anchor) => anchor.startsWith('name='));
  if (relation.likeness === 'opposed') return keepsName && relateLabels(name, captionOf(candidate)).likeness === 'same';
  const isChoice = kindOf(target) === 'checkbox' || kindOf(target) === 'radio';
  // A site may give an old field's name to a new question. A placeholder may be only an example.
  const isLabelled = [target, candidate].every((each) => captionOf(each) !== each.placeholder);
  const isInDoubt = relation.likeness === 'unknown' && isLabelled && !isChoice;
  if (isInDoubt && namesAnotherThing(captionOf(target), captionOf(candidate), name)) return false;
  const typeOf = ({ attributes: { type = 'text' } }: Target): string => type;
  const sameType = typeOf(target) === typeOf(candidate);
  if (keepsName || shared.some((anchor) => anchor.startsWith('test='))) {
    return sameType || relation.likeness !== 'unknown' || [typeOf(target), typeOf(candidate)].includes('text');
  }
  const inGroup = isInSameGroup(sought, candidate);
  if (relation.likeness === 'same') return inGroup || shared.length > 0;
  if (isTelling(taughtName) && isTelling(name) && relateLabels(taughtName, name).likeness !== 'same') return false;
  const { autocomplete = 'off' } = target.attributes;
  const keepsPurpose = !/^(on|off)$/.test(autocomplete) && autocomplete === candidate.attributes.autocomplete;
  if (inGroup && keepsPurpose) return true;
  const isTied = inGroup && sameType && (shared.length > 0 || isLeftOver(target, candidate));
  return isTied && !isChoice && relation.likeness === 'wider' && saysNothingNew(relation, target, candidate);
}

function looksDangerous({ classes = [] }: Target): boolean {
  return classes.some((name) => /danger|destructive/i.test(name));
}

function leadsToSamePage({ target, slotted }: Sought, candidate: Target): boolean {
  const [taught, found] = [addressOf(target), addressOf(candidate)];
  if (taught === undefined || found === undefined) return false;
  return slotted.length > 0 ? withoutNumbers(taught) === withoutNumbers(found) : taught === found;
}

/** "Edit this item" and "Edit this entry" are about the thing that they stand in, whatever they call it. */
function bothSayThis(target: Target, candidate: Target): boolean {
  return [target, candidate].every((each) => / this \p{L}+$/u.test(fold(captionOf(each))));
}

function isRewordedCommand(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  const relation = relationOf(sought, candidate);
  const { likeness } = relation;
  const shared = sharedAnchors(target, candidate);
  const [inGroup, submits] = [isInSameGroup(sought, candidate), isSameSubmit(sought, candidate)];
  const samePage = leadsToSamePage(sought, candidate);
  const leadsAway =
    sought.slotted.length === 0 && addressOf(target) !== undefined && addressOf(candidate) !== undefined && !samePage;
  const acts = actsIn(captionOf(target));
  if (likeness === 'opposed') return false;
  if ([target, candidate].every((each) => onlyOpensMenu(without(captionOf(each), sought))) && inGroup && !leadsAway)
    return true;
  const keepsPicture = target.drawing !== undefined && overlap(target.drawing, candidate.drawing ?? []) === 1;
  if (keepsPicture && bothSayThis(target, candidate) && inGroup && !leadsAway) return true;
  // With no verb it is a name, and a name that is nearly the same is another's.
  if (acts.length === 0 && (target.item !== undefined || likeness === 'wider')) return samePage || submits;
  if (likeness === 'same')
    return samePage || shared.length > 0 || (inGroup && (!leadsAway || isLeftOver(target, candidate)));
  if (isWordingSlotted(sought) || (looksDangerous(candidate) && !looksDangerous(target))) return false;
  if (samePage) return true;
  const isTied = !leadsAway && (submits || (inGroup && (shared.length > 0 || isLeftOver(target, candidate))));
  if (likeness === 'wider') {
    // "Delete" is not "Delete account", nor "Edit" "Edit permissions".
    const isHarmless = otherActs(acts, ['save', 'add', 'search', 'next']).length === 0;
    const keepsName = shared.length > 0 && !leadsAway;
    return (isTied || keepsName) && (submits || isHarmless || saysNothingNew(relation, target, candidate));
  }
  if (likeness === 'neutral') {
    const isSameForm = isTied && hasSameAction(target, candidate) && isOnSamePage(sought, candidate);
    return submits || (isSameForm && (target.area === 'dialog' || !acts.some(isWeighty)));
  }
  const isNamed = shared.some((anchor) => /^(test|action)=/.test(anchor));
  return isNamed || (submits && !acts.some(isWeighty) && (target.group?.fields.length ?? 0) > 0);
}

/** Its words are the record's own: a cell of the row, or a dropdown's choice. */
function showsData(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  const isPicked = rowConditions(sought).length > 0;
  if (isOwnRow(target) || isWordingSlotted(sought)) return false;
  if (isRecordsOwnLink(sought, candidate)) return true;
  if (showsChoice(target) && showsChoice(candidate)) {
    const [taught, found] = [target.label ?? target.nearLabel, candidate.label ?? candidate.nearLabel];
    const likeness = taught && found ? relateLabels(taught, found).likeness : 'unknown';
    if (likeness === 'same') return true;
    const isTied =
      sharedAnchors(target, candidate).length > 0 || (isPicked && target.row?.cell === candidate.row?.cell);
    const isChoice = target.role !== 'button' || relationOf(sought, candidate).likeness !== 'opposed';
    return likeness !== 'opposed' && isTied && (isChoice || target.attributes['aria-haspopup'] === 'listbox');
  }
  if (!isPicked || kindOf(target) !== 'other' || target.tag !== candidate.tag || isInput(target)) return false;
  const isCommand = (each: Target): boolean => actsIn(captionOf(each)).includes(fold(captionOf(each)));
  if (isPressable(target) && (isCommand(target) || isCommand(candidate))) return false;
  const placeOf = ({ row, text }: Target): string | undefined =>
    row?.cell ?? row?.places?.[row.texts.indexOf(text ?? '')];
  return placeOf(target) !== undefined && placeOf(target) === placeOf(candidate);
}

function agreementWithoutWords(sought: Sought, candidate: Target): Agreement | undefined {
  const { target } = sought;
  const icons = isInput(target) ? undefined : compareIcons(target, candidate);
  if (icons === 'other') return undefined;
  if (icons === 'same') return 'same';
  const isAnchored = sharedAnchors(target, candidate).length > 0;
  if (icons === 'alike') return isAnchored || isInSameGroup(sought, candidate) ? 'reworded' : undefined;
  if (captionOf(target) !== '') return leadsToSamePage(sought, candidate) ? 'reworded' : undefined;
  const isPicked = rowConditions(sought).length > 0;
  if (wordingsOf(candidate).length > 0) {
    return (isInput(target) && (isAnchored || isPicked)) || leadsToSamePage(sought, candidate) ? 'reworded' : undefined;
  }
  if (isAnchored) return 'same';
  const nameOf = ({ attributes: { name = '' } }: Target): string => (isPicked ? withoutNumbers(name) : name);
  const isRenamed = nameOf(target) !== nameOf(candidate) && !(isPicked && isInput(target));
  if (isRenamed || target.tag !== candidate.tag) return undefined;
  // Some of its picture's names stayed and others did not, so it is another of one set of pictures.
  const kept = overlap(target.icon ?? [], candidate.icon ?? []);
  return kindOf(target) === 'button' && !isPicked && kept > 0 && kept < 1 ? undefined : 'same';
}

/** A row's field is often named after its record, as `delete[bob]` is. */
function nameStem({ attributes: { name } }: Target): string | undefined {
  return name?.replace(/\[[^\]]*\]$/, '');
}

function agreementOfCaption(sought: Sought, candidate: Target): Agreement | undefined {
  const { target } = sought;
  if (hasSameCaption(sought, candidate)) return 'same';
  if (isOwnRow(target) && isOwnRow(candidate) && rowConditions(sought).length > 0) return 'same';
  if (showsData(sought, candidate)) return 'reworded';
  if (isWordingSlotted(sought) && !captionRepeatsRow(sought)) return undefined;
  // The same column's box in another row is what a value asks for, though it stood beside the taught one.
  const isRowsOwn = isRowSlotted(sought) && isInput(target) && target.row?.cell === candidate.row?.cell;
  const isByHeader = target.row?.cell?.startsWith('column ') === true && wordingsOf(target).length === 0;
  const isSameBox = isByHeader || nameStem(target) === nameStem(candidate);
  if (!(isRowsOwn && isSameBox) && wasCompanion(target, candidate)) return undefined;
  if (!essence(captionOf(target)) || !essence(captionOf(candidate))) return agreementWithoutWords(sought, candidate);
  if (isRenumbered(target, candidate) && isSameElement(sought, candidate)) return 'reworded';
  // A record's own name is never reworded, and one of several twins has more to prove.
  if (!isInput(target) && target.row?.identity === captionOf(target)) return undefined;
  if (isInput(target) && isWordingSlotted(sought)) {
    return relationOf(sought, candidate).likeness === 'same' ? 'reworded' : undefined;
  }
  return (isInput(target) ? isRewordedInput : isRewordedCommand)(sought, candidate) ? 'reworded' : undefined;
}

/** Whether an element with another caption could agree at all, by its outline alone. */
export function isWorthALook(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (isInput(target) || sharedAnchors(target, candidate).length > 0) return true;
  if (rowConditions(sought).length > 0 && captionOf(target) !== '') return true;
  if (showsChoice(target)) return showsChoice(candidate);
  if (!essence(captionOf(target)) || !essence(captionOf(candidate))) {
    return captionOf(target) === captionOf(candidate) || compareIcons(target, candidate) === 'alike';
  }
  const { likeness } = relationOf(sought, candidate);
  if (likeness === 'opposed') return isRenumbered(target, candidate);
  if (bothSayThis(target, candidate)) return true;
  return likeness !== 'unknown' || (target.group?.submits === true && addressOf(candidate) === undefined);
}

export function agreement(sought: Sought, candidate: Target): Agreement | undefined {
  const agrees = agreementOfCaption(sought, candidate);
  return agrees && hasMarks(sought.target, candidate) && !isContradicted(sought, candidate) ? agrees : undefined;
}
