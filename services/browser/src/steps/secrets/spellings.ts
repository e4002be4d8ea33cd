import type { Template } from '@watch-and-learn/contracts';

export const mask = '[secret]';

/** A shorter secret is also part of ordinary words, so it is hidden only where it stands alone. */
const distinctive = 6;
/** A shorter one is also an ordinary word or number, so it is hidden only as a field's value in a snapshot. */
const wordLike = 3;

const plainWord = /^[a-z]{1,10}$/;
const hostAndPath = /(https?:\/\/(?![^\s/]*@)[^\s?#"]*)/;

function spellingsOf(value: string): string[] {
  const wellFormed = value.toWellFormed();
  const inForm = new URLSearchParams({ '': wellFormed }).toString().slice(1);
  const inJson = JSON.stringify(value).slice(1, -1);
  const escaped = [encodeURIComponent(wellFormed), encodeURI(wellFormed), inForm, inJson, value.replaceAll("'", "''")];
  return [...new Set([value, value.replace(/\s+/g, ' ').trim() || value, ...escaped])];
}

function alone(pattern: string): string {
  return `(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`;
}

function patternFor(spelling: string): string {
  const pattern = RegExp.escape(spelling);
  if (spelling.length >= distinctive) return pattern;
  return spelling.length >= wordLike ? alone(pattern) : `(?<=[\\]"]: "?)${pattern}(?="?$)`;
}

function longestFirst(one: string, other: string): number {
  return other.length - one.length;
}

function masker(values: string[]): (text: string) => string {
  const spellings = values.filter(Boolean).flatMap(spellingsOf).sort(longestFirst);
  if (spellings.length === 0) return (text) => text;
  // The mask comes first so that a secret such as "secret" leaves it whole.
  const pattern = new RegExp([RegExp.escape(mask), ...spellings.map(patternFor)].join('|'), 'gmu');
  return (text) => text.replace(pattern, mask);
}

/** A secret that is a plain word is left in an address's host and path: `/admin/` is not there because of it. */
export function redactor(values: Iterable<string>): (text: string) => string {
  const all = [...values];
  const notWords = all.filter((value) => !plainWord.test(value));
  const inText = masker(all);
  if (notWords.length === all.length) return inText;
  const inAddress = masker(notWords);
  return (text) =>
    text
      .split(hostAndPath)
      .map((part, index) => (index % 2 === 1 ? inAddress(part) : inText(part)))
      .join('');
}

/** `names` gives each secret value's parameter. */
export function withSecretSlots(text: string, names: Map<string, string>): Template {
  const values = [...names.keys()].filter(Boolean).sort(longestFirst);
  if (values.length === 0) return text ? [text] : [];
  const patterns = values.map((value) =>
    value.length >= distinctive ? RegExp.escape(value) : alone(RegExp.escape(value)),
  );
  return text
    .split(new RegExp(`(${patterns.join('|')})`, 'u'))
    .map((part, index) => (index % 2 === 1 ? { parameter: names.get(part) ?? '' } : part))
    .filter((part) => part !== '');
}
