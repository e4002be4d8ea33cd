/** The files that were chosen in a demonstration, as its values. */
import type { ActionOf, Step } from '@watch-and-learn/contracts';
import { captionOf } from '../step-summary.ts';
import { writeList } from '../wording/lists.ts';
import { wordSet } from '../wording/english.ts';
import { fold, wordsOf } from '../wording/tokens.ts';
import { fieldNames } from './names.ts';
import { findPhrase } from './phrases.ts';
import { keepEffects } from './rounds.ts';
import type { Value } from './values.ts';

/** A slot here gives the step all of its files, however many. */
export const uploadPath = 'action.files.0.id';

/** What a control says of choosing, as against what is chosen. */
const choosingWords = wordSet(`
  a add an attach browse choose chosen click computer drag drop file files from here input no or pick select selected
  the to upload your and
`);

/** The position of the earlier step whose download this one uploads, or -1. */
export function downloadPassedOn(steps: Step[], index: number): number {
  const action = steps[index]?.action;
  const [file, another] = action?.type === 'upload' ? action.files : [];
  if (!file || another) return -1;
  return steps
    .slice(0, index)
    .findLastIndex(({ effects }) => effects.some((effect) => effect.type === 'download' && effect.name === file.name));
}

/** “Upload contract” is the contract's field, and “Choose file” says nothing. */
function namesFor({ target, files }: ActionOf<'upload'>): Pick<Value, 'label' | 'hints'> {
  const own = fieldNames({ ...target, attributes: { ...target.attributes, type: 'text' } }, '');
  const cores = [own.label, captionOf(target) ?? '', ...own.hints]
    .filter((hint) => !files.some(({ name }) => hint.includes(name)))
    .map((hint) => {
      const words = wordsOf(hint.replace(/\(.*?\)/g, '').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
      const core = words.filter((word) => !choosingWords.has(word));
      return core.length === words.length && words.length > 0 ? hint : core.join(' ');
    })
    .filter(Boolean);
  const fallback = files.length > 1 ? 'files' : 'file';
  return { label: cores[0] ?? fallback, hints: [...cores, fallback] };
}

/** One for each choice. The same files chosen again are the same value. */
export function uploadedValues(steps: Step[]): Value[] {
  const uploads = steps.flatMap(({ action }, step) =>
    action.type === 'upload' && action.files.length > 0 && downloadPassedOn(steps, step) < 0 ? [{ action, step }] : [],
  );
  return [...Map.groupBy(uploads, ({ action }) => action.files.map(({ id }) => id).join()).values()].flatMap((same) => {
    const action = same[0]?.action;
    if (!action) return [];
    const names = action.files.map(({ name }) => name);
    return {
      kind: 'file',
      ...(names.length > 1 ? { example: writeList(names), multiple: true } : { example: names.join() }),
      ...namesFor(action),
      origins: same.map(({ step }) => ({ step, path: uploadPath, how: 'entered' })),
      mentions: [],
    };
  });
}

/** Where several files were chosen, the next run may have any number, so no line that names one can be awaited. */
export function withoutEchoesOfSeveral(steps: Step[]): Step[] {
  const names = steps.flatMap(({ action }) =>
    action.type === 'upload' && action.files.length > 1 ? action.files.map(({ name }) => fold(name)) : [],
  );
  return steps.map((step) =>
    keepEffects(step, (effect) => effect.type !== 'text' || !names.some((name) => findPhrase(effect.text, name)[0])),
  );
}
