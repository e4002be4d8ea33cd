import { isIP } from 'node:net';
import { parse } from 'tldts';
import { wordSet } from '../../routines/wording/english.ts';
import { siteNamed, type Sites } from '../sites.ts';

/** “Open report.pdf” names a file, not a host. */
const fileEndings = wordSet(
  'csv css doc docx exe gif htm html jpeg jpg js json md pdf php png ppt pptx py svg ts txt xls xlsx xml yaml yml zip',
);

/** In use for hosts, though in no public list. */
const privateEndings = wordSet('corp example home internal intranet lan local test');

/** The address that the words stand for: a URL, a bare host or a known site. */
export function resolvePlace(words: string, sites: Sites): string | undefined {
  const name = words.replace(/^the\s+/i, '').replace(/(?:['’]s)?\s+(?:web\s?site|site|home\s?page)$/i, '');
  return siteNamed(name, sites)?.url ?? parseAddress(name);
}

export function parseAddress(text: string): string | undefined {
  if (/\s/.test(text)) return undefined;
  if (/^https?:\/\//i.test(text)) return URL.parse(text)?.href;

  const host = /^(\[[\da-f:.]+\]|[\p{L}\p{N}.-]+)(:\d+)?(?:(\/)|[?#]|$)/iu.exec(text);
  const [, name = '', port, path] = host ?? [];
  const ending = name.toLowerCase().split('.').at(-1) ?? '';
  const local = isIP(name.replace(/^\[|\]$/g, '')) !== 0 || ending === 'localhost';
  const isHost = path !== undefined || privateEndings.has(ending) || parse(name).isIcann === true;
  const named =
    /^\p{L}/u.test(ending) &&
    (port !== undefined || (name.includes('.') && ending.length > 1 && isHost && !fileEndings.has(ending)));
  if (!local && !named) return undefined;
  const plain = local || ['local', 'internal', 'lan'].includes(ending) || (port !== undefined && !port.endsWith('443'));
  return URL.parse(`${plain ? 'http' : 'https'}://${text}`)?.href;
}
