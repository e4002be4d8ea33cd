import type { Step, Target } from '@watch-and-learn/contracts';
import { functionWords, wordSet } from '../wording/english.ts';

const prompts = wordSet('please enter type choose select pick write here required optional e g');
const mostWords = 4;

/** What the page calls a field, and the names to try for its parameter, best first. */
export function fieldNames(target: Target, fallback: string): { label: string; hints: string[] } {
  const { label, name, placeholder, attributes, neighbours, row } = target;
  // A name such as “[F]” only tells an access key.
  const captions = [label, name === placeholder || /^\[.\]$/.test(name ?? '') ? undefined : name];
  // A placeholder is often an example or a sentence, and an id is often generated.
  const prompt = placeholder && !/[@\d]|^e\.?g\b/i.test(placeholder) ? placeholder : undefined;
  const id = attributes.id && !/\d/.test(attributes.id) ? attributes.id : undefined;
  const type = attributes.type === 'text' ? undefined : attributes.type;
  // What names the taught record does not name the field.
  const general = (text: string | undefined): string | undefined =>
    row?.columns && row.identity && text?.includes(row.identity) ? undefined : text;
  const beside = /^[\p{L} ]{1,25}:?$/u.test(neighbours?.before ?? '') ? general(neighbours?.before) : undefined;
  const sentAs = general(attributes.name);
  const hints = [
    ...captions,
    prompt,
    target.nearLabel,
    sentAs,
    id,
    beside,
    attributes.autocomplete?.replace(/^(on|off)$/, ''),
    type,
  ];
  const shown = label || name || placeholder || target.nearLabel || sentAs || beside || fallback;
  return { label: shown.replace(/[\s:*]+$/, '') || fallback, hints: hints.flatMap((hint) => hint || []) };
}

export function isDropdown({ role, attributes }: Target): boolean {
  return role === 'combobox' || attributes['aria-haspopup'] === 'listbox';
}

/** What the page calls the dropdown that the step before opened, where this one makes a choice. */
export function openerLabel(steps: Step[], step: number): string | undefined {
  const [opening, choosing] = [steps[step - 1]?.action, steps[step]?.action];
  if (opening?.type !== 'click' || choosing?.type !== 'click') return undefined;
  if (![undefined, 'option', 'menuitemradio', 'listitem'].includes(choosing.target.role)) return undefined;
  if (!isDropdown(opening.target)) return undefined;
  const { label, nearLabel, name, text } = opening.target;
  return (label ?? nearLabel ?? (name === text ? undefined : name))?.replace(/[\s:*]+$/, '');
}

/** The first hint that makes a short name, such as `first_name`, numbered if that is taken. */
export function uniqueName(hints: string[], taken: ReadonlySet<string>): string {
  const spelled = hints.map(nameWords).filter((words) => words.length > 0);
  const words = spelled.find((each) => each.length <= mostWords) ?? spelled[0]?.slice(0, mostWords - 1) ?? ['value'];
  const base = words.join('_').slice(0, 50);
  return freeName(base.replace(/^(?=\d)/, 'field_'), taken);
}

/** The name, with a number if it is taken. */
export function freeName(name: string, taken: Iterable<string>): string {
  const used = new Set(taken);
  let free = name;
  for (let number = 2; used.has(free); number++) free = `${name}_${number}`;
  return free;
}

/** A prompt such as “Type the text for this note” makes a poor label; the parameter's name says it better. */
export function labelFor(name: string, caption: string): string {
  const words = caption.toLowerCase().split(' ');
  const label = words.length > 2 && prompts.has(words[0] ?? '') ? name.replaceAll('_', ' ') : caption;
  return label.charAt(0).toUpperCase() + label.slice(1);
}

function nameWords(hint: string): string[] {
  const plain = hint
    .normalize('NFKD')
    .replace(/\p{M}|['’]|\(.*?\)/gu, '')
    .replaceAll('ß', 'ss');
  if (/[^\P{L}\p{sc=Latin}]/u.test(plain)) return [];
  const spaced = plain
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\be-mail/, 'email');
  const words: string[] = spaced.match(/[a-z\d]+/g) ?? [];
  const telling = (word: string): boolean => !prompts.has(word) && !functionWords.has(word);
  if (!words.some(telling)) return words;
  const core = words.slice(words.findIndex(telling), words.findLastIndex(telling) + 1);
  const trimmed = core.slice(0, core.includes('for') ? core.indexOf('for') : undefined);
  // “Account type” keeps its last word, and “Date of birth” its middle one.
  return words.length <= 2 && telling(words[0] ?? '') ? words : trimmed;
}
