import type { Target } from '@watch-and-learn/contracts';
import { wordSet } from '../../routines/wording/english.ts';
import { fold } from '../../routines/wording/tokens.ts';

/** How well an element answers to a name; a higher one wins outright. */
export const likeness = { none: 0, part: 1, synonym: 2, hint: 3, exact: 4 } as const;

const synonyms = [
  'login signin logon',
  'logout signout logoff',
  'signup register createaccount createanaccount',
  'username user userid login',
  'email emailaddress',
  'phone telephone phonenumber',
  'cart basket shoppingcart',
  'zip zipcode postcode postalcode',
].map(wordSet);

/** With one of these, a few words more or less make another action: Delete all, Don't save. */
const weightyWords = wordSet(`
  all everything not don never no without undo cancel delete remove erase clear discard reset pay buy send
  unsubscribe deactivate forgot
`);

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
  const alike = synonyms.filter((group) => group.has(wanted));
  if (texts.some((text) => alike.some((group) => group.has(compact(text))))) return likeness.synonym;
  const isPart = (text: string): boolean => holdsWords(text, name) && (isField || !isWeighty(text, name, target));
  return texts.some(isPart) ? likeness.part : likeness.none;
}

export function isSameName(a: string, b: string): boolean {
  return compact(a) === compact(b);
}

/** Whether some run of the text's whole words spells the name. */
export function holdsWords(text: string, name: string): boolean {
  const [words, wanted] = [nameWords(text), compact(name)];
  return words.some((_, start) => {
    let spelled = '';
    for (let index = start; index < words.length && spelled.length < wanted.length; index++) spelled += words[index];
    return spelled === wanted;
  });
}

function isWeighty(text: string, name: string, target: Target): boolean {
  const words = nameWords(text);
  // A headline may hold any word; a short caption is an action. “Delete Ann” is what Delete is called in Ann's row.
  if (words.length > 6 || isSameName(text, `${name} ${target.row?.identity ?? ''}`)) return false;
  return words.some((word) => weightyWords.has(word));
}

function nameWords(text: string): string[] {
  return (
    fold(text)
      .normalize('NFD')
      .replace(/(?<=[a-z])\p{M}+/gu, '')
      .replaceAll('&', ' and ')
      .match(/(?:\d[.,](?=\d)|[\p{L}\p{N}\p{M}])+[+#]*/gu) ?? []
  );
}

/** “Log in” and “login” are the same. A name with no letters, such as ×, stays as it is. */
function compact(text: string): string {
  return nameWords(text).join('') || text.trim();
}

function present(texts: (string | undefined)[]): string[] {
  return texts.flatMap((text) => text || []);
}
