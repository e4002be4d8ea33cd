import { fold, goesOnToDetail } from './words.ts';

const monthName = /^(?:january|february|march|april|june|july|august|september|october|november|december)$/;

/** A date taught as 14 May does not show whether its site offers 3 or 03, June or Jun. */
function isSameDatePart(label: string, wanted: string): boolean {
  if (/^\d\d?$/.test(wanted)) return /^\d\d?$/.test(label) && Number(label) === Number(wanted);
  return monthName.test(wanted) && label === wanted.slice(0, 3);
}

/** The one option that says what is wanted in another way. With `detailed`, a price or remark may follow it. */
export function standInFor<Option extends { label: string }>(
  wanted: string,
  options: Option[],
  detailed: boolean,
): Option | undefined {
  const fitting = options.filter(
    ({ label }) => isSameDatePart(fold(label), fold(wanted)) || (detailed && goesOnToDetail(label, wanted)),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}
