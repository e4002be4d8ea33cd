import { type DateContext, limits, type Parameter } from '@watch-and-learn/contracts';
import { quote } from '../step-summary.ts';
import { numberWords, readPosition } from './english.ts';
import { readList, writeList } from './lists.ts';
import { readDate, type Reading } from './read-date.ts';
import { dayIn } from './relative-dates.ts';

function readItems(text: string, { example = '' }: Parameter): Reading {
  const items = readList(text, readList(example));
  if (!items) {
    return {
      fault: `${quote(text)} can be split in more than one way: part its items with semicolons, or quote each.`,
    };
  }
  if (items.length === 0 || items.some((item) => !item.trim()))
    return { fault: 'A list or its items cannot be empty.' };
  if (items.length <= limits.listValues) return { value: writeList(items) };
  return { fault: `That list has ${items.length} items, and one run takes at most ${limits.listValues}.` };
}

/** A date as `2027-03-14`, a position as `3` or `last`, a list as `writeList` has it. Each reads as itself again. */
export function readArgument(text: string, parameter: Parameter, dates?: DateContext): Reading {
  switch (parameter.kind) {
    case 'date':
      if (text === '') return { value: text };
      return readDate(text, parameter, dates ?? { today: dayIn(undefined), taughtOn: dayIn(undefined) });
    case 'list':
      return readItems(text, parameter);
    case 'position': {
      const value = readPosition(text);
      return value ? { value } : { fault: `${quote(text)} is not a position, such as 3, third or last.` };
    }
    default: {
      // The slots have the sign of “#1042” already if the taught value lacks it.
      const [taught, given] = [parameter.example ?? '', text].map((each) => /^(#?)(\d+)$/.exec(each));
      if (taught && given) return { value: `${taught[1]}${given[2]}` };
      const count = /^\d+$/.test(parameter.example ?? '') ? numberWords.indexOf(text.toLowerCase()) : -1;
      return { value: count < 0 ? text : String(count) };
    }
  }
}

/** What cannot be read stays as it was written, so that the run can say what is wrong with it. */
export function settleArgument(text: string, parameter: Parameter, dates?: DateContext): string {
  const reading = readArgument(text, parameter, dates);
  return 'value' in reading ? reading.value : text;
}
