import type { Step } from '@watch-and-learn/contracts';
import { findDates, wholeDate } from '../wording/dates.ts';
import { listJoint } from '../wording/lists.ts';
import { type Candidate, candidatesOf, nounBeside } from './candidates.ts';
import { orderForMessages, spelledDays } from './dates.ts';
import type { Description, Mention } from './description.ts';
import { findPhrase } from './phrases.ts';
import type { Value } from './values.ts';

type Picked = Omit<Value, 'origins'>;

function pickedDates(candidate: Candidate, description: Description): Picked[] {
  const { text, label, dates = findDates(text) } = candidate;
  return dates.flatMap((written): Picked[] => {
    const [spelled, other] = spelledDays(written, description);
    if (!spelled || other) return [];
    // 10/20 and 1.2.10 are dates only if the description spells them otherwise.
    const isDoubtful = written.numeric && (written.readings[0]?.year ?? 0) < 100;
    const mentions = description
      .dateMentions(spelled.day)
      .filter(
        (mention) => !(isDoubtful && text.includes(mention.text)) && candidate.isMeant({ ...mention, isDate: true }),
      );
    if (mentions.length === 0) return [];
    const dateOrder = orderForMessages(spelled.day, description, spelled.order);
    return [
      { example: spelled.day, kind: 'date', dateOrder, label: label || 'Date', hints: [label ?? '', 'date'], mentions },
    ];
  });
}

/** The whole text if the description means that, and else any parts of it. */
function picksIn(candidate: Candidate, description: Description, isListed: (mention: Mention) => boolean): Picked[] {
  const { text, noun, label, core = [] } = candidate;
  const meant = (example: string): Picked[] => {
    const mentions = description.mentions(example).filter((mention) => candidate.isMeant(mention) || isListed(mention));
    const called = label || (mentions[0] && nounBeside(mentions[0])) || noun;
    return mentions.length > 0 ? [{ example, label: called, hints: [called, noun], mentions }] : [];
  };
  const dates = pickedDates(candidate, description);
  const whole = dates.length > 0 && wholeDate(text) ? [] : meant(text);
  if (whole.length > 0) return candidate.dates ? [...dates, ...whole] : whole;

  const holds = (part: string): boolean => findPhrase(text, part).length > 0;
  const marked = [...description.markedPhrases(), ...(candidate.mayHoldName ? description.names() : [])];
  // A slug does not show how its words were spelled, and the description does.
  const cores = core.flatMap((part) => (holds(part) ? part : (description.mentions(part)[0]?.text ?? [])));
  return [...dates, ...[...new Set([...cores, ...marked.filter(holds)])].flatMap(meant)];
}

/** Words of the description that picked a target or are part of an address. */
export function pickedValues(steps: Step[], description: Description): Value[] {
  const candidates = candidatesOf(steps);
  const named = candidates
    .flat()
    .flatMap(({ sort, text }) => (sort ? description.mentions(text).map((mention) => ({ sort, mention })) : []));
  // Whatever its words, one of “Read, Edit and Share” is a choice like the others.
  const isListed = ({ sort }: Candidate, { start, end }: Mention): boolean =>
    named.some(
      ({ sort: otherSort, mention }) =>
        otherSort === sort &&
        mention.start !== start &&
        listJoint.test(description.text.slice(Math.min(end, mention.end), Math.max(start, mention.start))),
    );
  return candidates.flatMap((ofStep, step) =>
    ofStep.flatMap((candidate) =>
      picksIn(candidate, description, (mention) => isListed(candidate, mention)).map((pick): Value => ({
        ...pick,
        origins: [{ step, path: candidate.path, how: 'picked' }],
      })),
    ),
  );
}
