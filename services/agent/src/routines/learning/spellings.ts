/** Entered values that the description spells in its own way. The description's spelling becomes the taught value. */
import type { Step } from '@watch-and-learn/contracts';
import { encode, type TemplateSlot } from '../wording/template.ts';
import type { Description } from './description.ts';
import { captionDetail, type Value } from './values.ts';

type Spelling = Pick<TemplateSlot, 'encoding'> & { said?: string };

function spellingOf({ example }: Value, isOption: boolean, { text }: Description): Spelling {
  if (/^\d\d:\d\d$/.test(example)) {
    const times = text.match(/\b\d\d?(?:[:.]\d\d)? ?[ap]m\b|\b\d:\d\d\b/gi);
    return { encoding: 'clock', said: times?.find((time) => encode(time, 'clock') === example) };
  }
  if (isOption) return { said: example.replace(captionDetail, '') };
  const amounts = /^\d+(?:\.\d+)?$/.test(example) ? text.match(/\d+(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?/g) : [];
  const said = amounts?.find((amount) => Number(encode(amount, 'ungrouped')) === Number(example));
  // Only one who described 1200 as 1,200 is known not to mean a decimal comma.
  if (said?.includes(',')) return { said, encoding: 'ungrouped' };
  return example.includes('.') ? { said } : {};
}

/** “Express” for the option “Express (£5)”, 2:30 pm for 14:30, and 1,200 for 1200. */
export function withDescribedSpellings(values: Value[], steps: Step[], description: Description): Value[] {
  return values.map((value) => {
    if (value.kind || value.origins.some(({ how }) => how !== 'entered')) return value;
    const isOption = value.origins.every(({ step }) => steps[step]?.action.type === 'select');
    const { said = '', encoding } = spellingOf(value, isOption, description);
    const isRespelled = description.mentions(value.example).length === 0 && description.mentions(said).length > 0;
    const origins = value.origins.map((origin) => ({ ...origin, encoding }));
    return { ...value, example: isRespelled ? said : value.example, origins };
  });
}
