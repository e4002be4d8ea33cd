/** What a file is called, and what it is. */
import { extname } from 'node:path';
import { lookup } from 'mime-types';

export const unknownType = 'application/octet-stream';
export const pdfType = 'application/pdf';
export const htmlType = 'text/html';
/** How far into a file its kind shows. */
export const headBytes = 1024;

const longestName = 200;
const longestExtension = 16;

/** Without folders, and without the characters that hide a name's true ending or that a file system refuses. */
export function safeName(given: string): string {
  const name = given
    .toWellFormed()
    .replaceAll(/[\p{Control}\p{Bidi_Control}/\\:*?"<>|]/gu, '_')
    .replace(/^[\s.]+/, '');
  const extension = extname(name).length <= longestExtension ? extname(name) : '';
  const stem = [...name.slice(0, name.length - extension.length)].slice(0, longestName - extension.length);
  return (stem.join('') + extension).replace(/[\s.]+$/, '') || 'download';
}

/** Chromium names a PDF after the script that made it, and such a name would open nowhere. */
export function nameFor(given: string, mediaType: string): string {
  const stem = given.replace(/\.(php\d?|as[hp]x?|jsp|jsf|cgi|cfm|pl|do|action|html?)$/i, '');
  return mediaType === pdfType && (stem !== given || extname(given) === '') ? `${stem}.pdf` : given;
}

export function typeByName(name: string): string {
  return lookup(extname(name)) || unknownType;
}

/** A site's error page is often saved under the name of the file that was asked for, so the bytes have the last word. */
export function mediaTypeOf(name: string, head: Buffer): string {
  const text = head.toString();
  if (/^\s*(<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(!doctype html|html|head|body|title|script|h1|div|br|p)\b/i.test(text)) {
    return htmlType;
  }
  const named = typeByName(name);
  if (named === pdfType) return text.includes('%PDF-') ? pdfType : unknownType;
  return text.startsWith('%PDF-') ? pdfType : named;
}
