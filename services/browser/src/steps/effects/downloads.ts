import type { Effect, FileRef } from '@watch-and-learn/contracts';
import { htmlType, pdfType, typeByName } from '../../files/kinds.ts';
import type { Finding } from './check.ts';
import { type Happening, ofKind } from './happenings.ts';
import type { Taught } from './moments.ts';

export type DownloadEffect = Extract<Effect, { type: 'download' }>;

const causeNothing = ['tab', 'read', 'hover', 'scroll'];

/** For each step, its downloads. No page downloads in the background, so one is the last step's however late it is. */
export function chooseDownloads(steps: Taught[], happenings: Happening[]): DownloadEffect[][] {
  const chosen = steps.map((): DownloadEffect[] => []);
  for (const { time, download } of ofKind(happenings, 'download')) {
    const index = steps.findLastIndex(({ since, action }) => since <= time && !causeNothing.includes(action.type));
    const step = steps[index];
    if (!step || download.failure) continue;
    const { name, file } = download;
    const delay = Math.max(0, Math.round(time - step.time));
    chosen[index]?.push({ type: 'download', name, mediaType: file?.mediaType, delay });
  }
  return chosen;
}

function taughtType({ mediaType, name }: DownloadEffect): string {
  return mediaType ?? typeByName(name);
}

/** Another record may have another kind of attachment, but none has a web page or a broken PDF for one. */
export function impostureOf(effect: DownloadEffect, { name, mediaType }: FileRef): string | undefined {
  const taught = taughtType(effect);
  if (mediaType === taught) return undefined;
  const sent = `the site sent ${JSON.stringify(name)}`;
  // An old application's spreadsheet may be HTML, which only the taught bytes would have shown.
  const mayBeHtml = effect.mediaType === undefined && /\.(xls|doc)$/i.test(name);
  if (mediaType === htmlType && !mayBeHtml) return `${sent}, which is a web page and not the file`;
  const isAnswer = typeByName(name) === pdfType || mediaType === 'application/json';
  return taught === pdfType && isAnswer ? `${sent}, which is not a PDF` : undefined;
}

/** The one with the taught name, or else of the taught kind, or else the first. */
export function findDownload(effect: DownloadEffect, happenings: Happening[]): Finding {
  const all = ofKind(happenings, 'download');
  const came =
    all.find(({ download }) => download.name === effect.name) ??
    all.find(({ download }) => typeByName(download.name) === typeByName(effect.name)) ??
    all[0];
  if (!came) return undefined;
  const { file, failure } = came.download;
  if (failure) return { refused: `it c${failure.slice(1, -1)}` };
  if (!file) return { underWay: true };
  const refused = impostureOf(effect, file);
  return refused ? { refused } : { came };
}
