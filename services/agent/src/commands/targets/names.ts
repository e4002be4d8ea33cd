import type { Target } from '@watch-and-learn/contracts';
import { actionVerbs, wordSet } from '../../routines/wording/english.ts';
import { compact, isSameName, nameWords, wordsAround } from './words.ts';

/** How well an element answers to a name; a higher one wins outright. */
export const likeness = { none: 0, part: 1, synonym: 2, hint: 3, exact: 4 } as const;

const synonyms = [
  'login signin logon',
  'logout signout logoff',
  'signup register createaccount createanaccount',
  'email emailaddress',
  'phone telephone phonenumber',
  'cart basket shoppingcart',
  'zip zipcode postcode postalcode',
].map(wordSet);

/** “Login” names a field for the user, but a button called “User” logs nobody in. */
const fieldSynonyms = [...synonyms, wordSet('username user userid login')];

/** These turn a caption into its opposite: Don't save, Opt out of the newsletter. */
const reversing = wordSet(`
  not don never no without un out off stop undo cancel delete remove disable decline unsubscribe forgot
`);
const widening = wordSet('all everything permanently forever');
/** These only lead to what follows: View cart, Proceed to checkout. */
const leading = wordSet('view show see open go proceed continue to toggle main');
/** “Cancel” is not “Cancel order”, nor “Close” “Close account”. */
const needsItsObject = wordSet('cancel clear close deactivate delete discard end erase leave remove reset stop');
const emptyObjects = wordSet('now this it dialog window popup banner menu');

export function likenessTo(name: string, target: Target, isField: boolean): number {
  const wanted = compact(name);
  const { attributes } = target;
  const captions = present([target.name, target.label, isField ? undefined : target.text]);
  const hints = present([target.placeholder, attributes.title, attributes.alt]);
  // What a button shows outweighs what its markup calls it.
  if (isField || captions.length === 0)
    hints.push(...present([attributes.name, attributes.id, attributes.autocomplete]));
  if (isField)
    hints.push(
      ...present([
        attributes.type?.replace(/^text$/, ''),
        captions.length === 0 ? target.neighbours?.before : undefined,
      ]),
    );

  if (captions.some((caption) => compact(caption) === wanted)) return likeness.exact;
  if (hints.some((hint) => compact(hint) === wanted)) return likeness.hint;
  const texts = [...captions, ...hints];
  const alike = (isField ? fieldSynonyms : synonyms).filter((group) => group.has(wanted));
  if (texts.some((text) => alike.some((group) => group.has(compact(text))))) return likeness.synonym;
  const isPart = (text: string): boolean =>
    isField ? wordsAround(text, name) !== undefined : isShortFor(name, text, target);
  return texts.some(isPart) ? likeness.part : likeness.none;
}

/** Whether the name is a part of the caption that still means the same thing to do. */
function isShortFor(name: string, caption: string, { role, row }: Target): boolean {
  const around = wordsAround(caption, name);
  if (!around) return false;
  const { before, after } = around;
  const rest = [...before, ...after];
  if (['checkbox', 'radio', 'switch'].includes(role ?? '')) return !rest.some((word) => reversing.has(word));
  // “Delete Ann” is what Delete is called in Ann's row.
  if (isSameName(caption, `${name} ${row?.identity ?? ''}`)) return true;

  const [verb = ''] = nameWords(caption);
  const opensAsAction = actionVerbs.has(verb) || reversing.has(verb) || ['i', 'do', 'yes'].includes(verb);
  // A headline or a person's name may hold any word.
  if (role !== 'button' && role !== 'menuitem' && !opensAsAction) return true;
  if (rest.some((word) => reversing.has(word) || widening.has(word))) return false;
  if (before.length > 0)
    return before.at(-1) === 'with' || before.every((word) => leading.has(word) || /^\d+$/.test(word));
  if (needsItsObject.has(verb) && nameWords(name).length === 1) return after.every((word) => emptyObjects.has(word));
  return !(actionVerbs.has(verb) && after.includes('and'));
}

function present(texts: (string | undefined)[]): string[] {
  return texts.flatMap((text) => text || []);
}
