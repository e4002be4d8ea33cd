import type { Step } from '@watch-and-learn/contracts';
import { functionWords } from '../wording/english.ts';
import { fold, overlaps, tokenize } from '../wording/tokens.ts';
import type { Description } from './description.ts';
import { isDropdown } from './names.ts';
import { captionFields, targetAt } from './paths.ts';
import { positionMentions, standsAt } from './positions.ts';
import type { Origin, Value } from './values.ts';

const mostWords = 20;

/** The longest run of the suggestion's words that the description has, as “Paris” of “Paris, France (CDG)”. */
function describedPart(text: string, typed: string, description: Description): string | undefined {
  const words = tokenize(text)
    .filter(({ kind }) => kind === 'word')
    .slice(0, mostWords);
  const runs = words.flatMap((first, index) =>
    words
      .slice(index)
      .filter((last) => !functionWords.has(first.key) && !functionWords.has(last.key))
      .map((last) => ({ run: text.slice(first.start, last.end), isOpening: index === 0 })),
  );
  // A word such as “Airport” may be in the description for another reason.
  const related = runs.filter(
    ({ run, isOpening }) => isOpening || /^\S+@\S+$/.test(run) || fold(run).includes(fold(typed).trim()),
  );
  return [text, ...related.map(({ run }) => run).sort((a, b) => b.length - a.length)].find(
    (run) => description.mentions(run).length > 0,
  );
}

/** An option of a dropdown that was opened after the typing was not offered for what was typed. */
export function withoutFalseSuggestion(step: Step, index: number, steps: Step[]): Step {
  const { action } = step;
  const opening = steps[index - 1]?.action;
  if (action.type !== 'click' || opening?.type !== 'click' || !isDropdown(opening.target)) return step;
  const typing = steps.slice(0, index).findLast((each) => each.action.type === 'type')?.action;
  const { suggestion, ...target } = action.target;
  if (!suggestion || typing?.type !== 'type' || typing.target.path === opening.target.path) return step;
  const holdsTyped = captionFields.some((field) => fold(target[field] ?? '').includes(fold(typing.value)));
  return holdsTyped ? step : { ...step, action: { ...action, target } };
}

/** What was typed, and the suggestion then chosen, are one value. A run types all of it. */
export function withSuggestions(entered: Value[], steps: Step[], description: Description): Value[] {
  return steps.reduce((values, _, step) => {
    const target = targetAt(steps, { step });
    const text = target?.suggestion && (target.name || target.label || target.text);
    const typedAt = steps.findLastIndex(({ action }, index) => index < step && action.type === 'type');
    const typed = values.find(({ origins }) => origins.some((origin) => origin.step === typedAt));
    if (!text || !typed) return values;

    const described = describedPart(text, typed.example, description);
    const isTypedText = fold(described ?? typed.example) === fold(typed.example);
    if (isTypedText && positionMentions(description).some((mention) => standsAt(target, mention))) return values;
    const typedMentions = description.mentions(typed.example);
    const said = described ?? (typedMentions.length > 0 ? typed.example : text);
    const isApart = typedMentions.some(
      (mention) => !description.mentions(said).some((other) => overlaps(mention, other)),
    );

    const origins = captionFields
      .filter((field) => target[field])
      .map((field): Origin => ({ step, path: `action.target.${field}`, how: 'chosen' }));
    const others = values.filter((value) => value.origins.every((origin) => origin.step !== step));
    // “Search for Lon and choose London” names each.
    if (isApart) return [...others, { example: said, label: 'Option', hints: ['option'], origins, mentions: [] }];
    const joined = { ...typed, example: said, origins: [...typed.origins, ...origins] };
    return others.map((value) => (value === typed ? joined : value));
  }, entered);
}
