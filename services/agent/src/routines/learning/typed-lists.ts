/** Lists that one step entered whole: several options of a select, or items typed into one field. */
import type { Step } from '@watch-and-learn/contracts';
import { isPlural } from '../wording/english.ts';
import { writeList } from '../wording/lists.ts';
import { wordsOf } from '../wording/tokens.ts';
import type { Description } from './description.ts';
import { targetAt } from './paths.ts';
import type { Value } from './values.ts';

function asList(value: Value, items: string[], separator?: string): Value {
  const origins = value.origins.map((origin) => ({ ...origin, separator }));
  return { ...value, kind: 'list', example: writeList(items), origins };
}

/** “Smith, John” is no list. One is known by a description that joins the items otherwise, or by a plural. */
function typedList(value: Value, steps: Step[], description: Description): Value {
  const { example, label, origins } = value;
  const [separator] = /\n|; ?|, ?/.exec(example) ?? / /.exec(example) ?? [];
  const target = origins[0] && targetAt(steps, origins[0]);
  const hints = [label, target?.placeholder, target?.neighbours?.after].join(' ');
  const saysSo = /separat/i.test(hints) && /\b(?:comma|semicolon)/i.test(hints);
  const joint = saysSo && !separator?.trim() ? (/semicolon/i.test(hints) ? '; ' : ', ') : separator;
  if (!joint || /^[\d,. ]*\d,\d{3}\b/.test(example)) return value;

  const items = example.split(joint.trim() || joint).flatMap((item) => item.trim() || []);
  const [verbatim] = description.mentions(example);
  if (items.length === 0 || (items.length === 1 && !saysSo)) return value;
  if (!verbatim && description.listMentions(items).length > 0) return asList(value, items, joint);
  const isNamedPlural = [wordsOf(label).at(-1), verbatim?.before[0]].some((word) => isPlural(word ?? ''));
  const areShort = items.every((item) => wordsOf(item).length <= 4);
  return saysSo || (isNamedPlural && areShort && /[,;]/.test(joint)) ? asList(value, items, joint) : value;
}

export function withTypedLists(entered: Value[], steps: Step[], description: Description): Value[] {
  return entered.flatMap((value) => {
    const [origin, another] = value.origins;
    const action = origin && steps[origin.step]?.action;
    if (value.kind || another || origin?.span) return [value];
    if (action?.type === 'type') return [typedList(value, steps, description)];
    if (action?.type !== 'select') return [value];
    const [mention] = description.mentions(value.example);
    const takesSeveral = action.target.role === 'listbox' && isPlural(mention?.before[0] ?? '');
    if (action.values.length === 1 && !takesSeveral) return [value];
    // Options that the description names apart from each other stay apart.
    const isScattered =
      description.listMentions(action.values).length === 0 &&
      action.values.some((option) => description.mentions(option).length > 0);
    if (isScattered) return [value];
    return origin?.path === 'action.values.0' ? [asList(value, action.values)] : [];
  });
}
