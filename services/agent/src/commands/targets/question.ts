import type { PageElement, Target } from '@watch-and-learn/contracts';
import { captionOf, describeTarget, quote } from '../../routines/step-summary.ts';
import { functionWords, parseOrdinal, wordSet } from '../../routines/wording/english.ts';
import { wordsOf } from '../../routines/wording/tokens.ts';

const mostListed = 8;
const fillers = wordSet('one number no option please click press use choose pick i mean meant row under next');

/** One of several elements that look the same is spoken of by its row. */
export function withRowName(element: PageElement): PageElement {
  const { target } = element;
  if (!target.row || target.row.identity || (target.position?.count ?? 1) < 2) return element;
  const identity = target.row.texts.find((text) => text !== captionOf(target) && /\p{L}/u.test(text));
  return { ...element, target: { ...target, row: { ...target.row, identity } } };
}

export function askWhich(sought: string, targets: Target[]): string {
  const plain = targets.map(describeTarget);
  const lines = targets.slice(0, mostListed).map((target, index) => {
    const twin = plain.some((other, position) => position !== index && other === plain[index]);
    const heading = target.neighbours?.heading;
    return `${index + 1}. ${plain[index]}${twin && heading ? ` under ${quote(heading)}` : ''}`;
  });
  if (targets.length > mostListed) lines.push(`… and ${targets.length - mostListed} more`);
  return [
    `${targets.length} things on the page fit ${sought} equally well, so I have touched none of them:`,
    ...lines,
    'Tell me which, such as “the second one”, or do it in Control and press Resume.',
  ].join('\n');
}

/** The candidates that an answer such as “the second one”, “2” or “Ann's” leaves. */
export function narrowByAnswer<Candidate extends { target: Target }>(
  answer: string,
  candidates: Candidate[],
): Candidate[] {
  const words = wordsOf(answer.replace(/['’]s\b/g, '')).filter(
    (word) => !functionWords.has(word) && !fillers.has(word),
  );
  const [first] = words;
  if (first === undefined) return [];
  const place = /^[1-9]\d*$/.test(first) ? Number(first) - 1 : parseOrdinal(first);
  const counted = place === undefined ? undefined : candidates.at(place);
  if (counted && words.slice(1).every((word) => ownWords(counted.target).includes(word))) return [counted];

  // What every row says, such as the caption of another button, picks none of them.
  const tellsApart = (cell: string): boolean => !candidates.every(({ target }) => target.row?.texts.includes(cell));
  const fitting = candidates.filter(({ target }) => {
    const around = [target.neighbours?.heading, ...(target.row?.texts.filter(tellsApart) ?? [])];
    const own = [...ownWords(target), ...wordsOf(around.join(' '))];
    return words.every((word) => own.includes(word));
  });
  const exact = fitting.filter(({ target }) =>
    [captionOf(target), target.row?.identity].some((text) => wordsOf(text ?? '').join() === words.join()),
  );
  return exact.length > 0 ? exact : fitting;
}

function ownWords(target: Target): string[] {
  return wordsOf([captionOf(target), target.role, target.role === 'textbox' ? 'field box' : ''].join(' '));
}
