import { essence, fold } from '../../page/matching/words.ts';

const figures = /(\d+(?:[^\p{L}\p{N}]+\d+)*)/u;
const withPoint = /^(\d+|[1-9]\d{0,2}(?:[, '’]\d{2,3})*[, '’]\d{3})(?:\.(\d+))?$/;
const withComma = /^(\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?$/;

/** With this many digits, dashes and spaces group a phone, card or account number. */
const longNumber = 6;

function digitsOf(text: string): string {
  return text.replace(/\D/g, '');
}

/** The amount in one spelling, with a point only before a fraction. Leading zeros stay, as a postcode needs them. */
function amountOf(figure: string, spellings = [withPoint, withComma]): string | undefined {
  const [, whole, fraction = ''] = spellings.map((spelling) => spelling.exec(figure)).find(Boolean) ?? [];
  return whole && `${digitsOf(whole)}.${fraction.replace(/0+$/, '')}`.replace(/\.$/, '');
}

/** After how many digits each separator stands. */
function breaksIn(figure: string): number[] {
  return [...figure.matchAll(/\D+/g)].map(({ index }) => digitsOf(figure.slice(0, index)).length);
}

function isSameFigure(typed: string, held: string): boolean {
  const [wanted, got] = [amountOf(typed), amountOf(held)];
  if (typed === amountOf(held, [withComma])) return true;
  if (wanted && got) return wanted === got;
  const digits = digitsOf(typed);
  if (digits !== digitsOf(held) || (wanted ?? got ?? digits) !== digits) return false;
  const kept = breaksIn(held);
  return digits.length >= longNumber || breaksIn(typed).every((place) => kept.includes(place));
}

/** Words and figures by turns, beginning with words. */
function partsOf(text: string): string[] {
  return text
    .replace(/(?<![\p{L}\p{N}.,])(?=[.,]\d)/gu, '0')
    .replace(/(?<=\d) ?([^\p{L}\p{N} ]) ?(?=\d)/gu, '$1')
    .split(figures);
}

function isNegative(text: string): boolean {
  return /^(\p{Sc} ?)?[-−]\p{Sc}?[.,]?\d/u.test(text);
}

function gapsIn(text: string): number {
  return text.match(/(?<=\p{L})[\s\p{P}]+(?=\p{L})/gu)?.length ?? 0;
}

function isReformatted(typed: string, held: string): boolean {
  if (essence(typed) === '' || isNegative(typed) !== isNegative(held) || gapsIn(held) < gapsIn(typed)) return false;
  const [wanted, got] = [partsOf(typed), partsOf(held)];
  return (
    wanted.length === got.length &&
    wanted.every((part, at) => (at % 2 ? isSameFigure(part, got[at] ?? '') : essence(part) === essence(got[at] ?? '')))
  );
}

/** What a mask may have put before a number: a country's calling code, or a few letters such as a currency. */
function prefixesFor(typed: string): RegExp[] {
  if (/[\p{L}+]/u.test(typed)) return [];
  const callingCodes = digitsOf(typed).length > longNumber ? [/^\+\d/, /^\+\d{2}/, /^\+\d{3}/] : [];
  return [/^\p{L}{1,4}(-|\.? ?)/u, ...callingCodes];
}

/** Whether a field holds what was typed, though it may have changed the letter case or the punctuation. */
export function holdsValue(typed: string, held: string): boolean {
  const [wanted, got] = [fold(typed), fold(held)];
  const readings = [got, ...prefixesFor(wanted).map((prefix) => got.replace(prefix, ''))];
  return wanted === got || readings.some((reading) => isReformatted(wanted, reading));
}
