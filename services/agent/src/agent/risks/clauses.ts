/** Which parts of a sentence are orders. In “Show the customer and order date”, only the first is. */
import { withoutPoliteOpening } from '../../routines/wording/english.ts';

const pressing = /^(?:click|press|tap|hit|choose|select)(?: on)?(?: the)? /i;
const lookingUp =
  /^(?:look|search|find|locate|check(?! ?out)|track|show|list|view|see|get(?! rid)|fetch|tell (?:me|us))\b/i;
const alsoNoun =
  /^(?:also )?(?:e-?mail|mail|message|text|reply|answer|forward|share|comment|contact|post|tweet|invite|(?:pre-?)?order|book|purchase|transfer|charge|bid|rent|upgrade|reserve|trash)\b/i;
/** Seldom nouns, except among things to look up. */
const rarelyNoun = /^(?:also )?(?:pay|checkout)\b/i;
/** As a caption, these lead to a page. */
const placeName = /^(?:e-?mail|mail|message|text|contact)\b/i;
const compound = /^\S+ (?:address|date|time|number|id|details|info\w*|status|history|count|title|total)(?:e?s)?\b/i;
/** An article, a pronoun, a quotation, an amount or a mail address. */
const object =
  /^ (?:(?:an?|the|this|these|those|my|our|his|her|their|its?|him|them|me|us|all|both|each|every\w*|some|another|one|two|three)\b|that\W*$|…|\p{Sc}?\d|\S+@)/iu;
const withPreposition =
  /^(?:reply (?:to|with)|forward to|share with|comment on|post (?:to|on)|bid on|upgrade to|pay (?:for|with|by))\b/i;
const withName = /^[a-z-]+ \p{Lu}\p{Ll}/u;

export function looksUp(clause: string): boolean {
  return lookingUp.test(clause);
}

export function clausesOf(sentence: string): string[] {
  return sentence.split(/,|\b(?:and|then|or)\b/i).map(withoutPoliteOpening);
}

function isOrder(clause: string, opens: boolean, amongLookUps: boolean): boolean {
  const caption = clause.replace(pressing, '');
  const noun = alsoNoun.exec(caption) ?? (amongLookUps ? rarelyNoun.exec(caption) : null);
  if (!noun) return true;
  if (compound.test(caption)) return false;
  if (caption !== clause) return !placeName.test(caption);
  return opens || object.test(clause.slice(noun[0].length)) || withPreposition.test(clause) || withName.test(clause);
}

/** Each from its verb on, or from the caption that it says to click. */
export function ordersIn(sentence: string): string[] {
  return sentence.split(/\bthen\b/i).flatMap((stretch) => {
    const clauses = clausesOf(stretch).filter((clause) => clause.trim());
    return clauses
      .filter((clause, index) => isOrder(clause, index === 0, clauses.slice(0, index).some(looksUp)))
      .map((clause) => clause.replace(pressing, ''));
  });
}
