import { format, getFormatFromId, getFormatInfo, isValidFormat } from 'numfmt';

export type NumberReader = (value: number) => { text: string; day?: string };

/** Excel keeps 15 digits. The rest is the noise of binary fractions. */
const plain = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });
const daysFrom1900To1904 = 1462;
/** These show as each reader's computer writes dates, which the file does not tell. */
const localFormats = new Map([
  [14, 'yyyy-mm-dd'],
  [22, 'yyyy-mm-dd hh:mm'],
]);

/** Gives what Excel shows for a number in this format, but never an exponent. */
export function numberReader(formatId: number, code: string | undefined, countsFrom1904: boolean): NumberReader {
  const pattern = localFormats.get(formatId) ?? code ?? getFormatFromId(formatId);
  const type = pattern && isValidFormat(pattern) ? getFormatInfo(pattern).type : 'general';
  if (['general', 'text', 'scientific'].includes(type)) return (value) => ({ text: plain.format(value) });
  const show = (value: number, as = pattern): string =>
    format(as, value, { nbsp: false, throws: false }).trim() || plain.format(value);
  if (type !== 'date' && type !== 'datetime') return (value) => ({ text: show(value) });
  return (value) => {
    const serial = value + (countsFrom1904 ? daysFrom1900To1904 : 0);
    return { text: show(serial), day: show(serial, 'yyyy-mm-dd') };
  };
}
