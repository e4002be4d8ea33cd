/** A wording made from a message that the model answered by running a routine. */
import { type DateContext, type Parameter, type Routine, secretMask, type Template } from '@watch-and-learn/contracts';
import { Description } from '../learning/description.ts';
import { positionMentions } from '../learning/positions.ts';
import { mentionsOf } from '../learning/values.ts';
import { settleArgument } from './arguments.ts';
import { readPosition } from './english.ts';
import { matchRoutines } from './index.ts';
import { fold, type Span } from './tokens.ts';

const longestMessage = 300;

/** Words whose meaning lies in what was said before. */
const leansOnEarlier =
  /\b(?:(?<!\b(?:call|name|title|label|tag|save|send|make) )it|them|him|her|this|these|those|that(?! \w+s\b)|ones?|same|again|too|also|instead|as well|other|another|more|previous|earlier|before|above|there|back|undo|what about|how about)\b/i;
/** The model weighed a condition or answered a question, and a replay would do neither. */
const needsJudgement =
  /\b(?:if|unless|whether|when|only|except|or|not|don['’]t|never|what|which|who|why|how|tell me|let me know|check|cheapest|best|any|every|all)\b/i;
const tellsSecret = /\b(?:pass(?:word|code|phrase)?|pwd?|pin|otp|secret|token|key|code|cvv|cvc)\b/i;

function placesOf(parameter: Parameter, value: string, message: Description): Span[] {
  if (parameter.kind === 'position')
    return positionMentions(message).filter(({ text }) => readPosition(text) === value);
  return mentionsOf({ ...parameter, example: value }, message);
}

/** Nothing, unless the message alone would mean the same run whenever it came. `values` are as the run held them. */
export function deriveWording(
  text: string,
  routine: Routine,
  values: Record<string, string>,
  dates?: DateContext,
): Template | undefined {
  if (text.length > longestMessage || text.includes(secretMask)) return undefined;
  const message = new Description([text.trim()], dates?.today);
  const given = routine.parameters
    .flatMap((parameter) =>
      values[parameter.name] === undefined ? [] : { parameter, value: values[parameter.name] ?? '' },
    )
    .sort((a, b) => b.value.length - a.value.length);
  for (const { parameter, value } of given) {
    const [place, another] = placesOf(parameter, value, message);
    // Models often spell out an optional argument with its taught value.
    if (!place && !parameter.required && value === parameter.example) continue;
    if (!place || another) return undefined;
    message.claim(place, parameter.name);
  }

  const wording = message.wording();
  const fixed = wording.filter((part) => typeof part === 'string').join(' … ');
  if ([leansOnEarlier, needsJudgement, tellsSecret].some((words) => words.test(fixed))) return undefined;

  const [match, rival] = matchRoutines(text, [{ ...routine, wordings: [wording] }]);
  const readsBack = given.every(({ parameter, value }) => {
    const bound = match?.values[parameter.name];
    return bound === undefined || fold(settleArgument(bound, parameter, dates)) === fold(value);
  });
  return match && !rival && !match.terse && readsBack ? wording : undefined;
}
