import { fold } from '../matching/words.ts';

export type Way = 'next' | 'previous' | 'first' | 'last' | 'more';

const wayWords: [Way, RegExp][] = [
  [
    'next',
    /^(next|older|weiter|nächste[rs]?|suivante?|siguiente|volgende|successiv[ao]|próxim[ao]|nästa|далее|вперед|次へ?|下一页)$/,
  ],
  [
    'previous',
    /^(prev|previous|newer|zurück|vorherige[rs]?|précédente?|anterior|vorige|precedente|föregående|назад|前へ?|上一页)$/,
  ],
  ['first', /^(first|erste|première|primera)$/],
  ['last', /^(last|letzte|dernière|última)$/],
];
const padding = /\b(go to|the|page|seite|página|pagina|results?|entries|posts|items|rows|\d+)\b/g;
const more =
  /^((load|show|see|view|fetch) (\d+ )?(more|older)\b|more( results)?$|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(cargar|ver|mostrar) más)/;
const arrows: [Way, RegExp][] = [
  ['next', /^[›>→❯▶►▸⟩〉⇨➔➜]$/],
  ['previous', /^[‹<←❮◀◄◂⟨〈⇦]$/],
  ['last', /^([»≫⏭]|>>|››|>\|)$/],
  ['first', /^([«≪⏮]|<<|‹‹|\|<)$/],
];

/** Which way a caption leads. A double arrow counts as `first` or `last`, though alone it may mean one page. */
export function wayOfCaption(caption: string): Way | undefined {
  const text = fold(caption);
  const words = text
    .replace(padding, ' ')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();
  if (more.test(text.replace(/^\P{L}+|\P{L}+$/gu, '')) && !/\b(details|info|options|filters|about)/.test(text))
    return 'more';
  if (words) return wayWords.find(([, pattern]) => pattern.test(words))?.[0];
  return arrows.find(([, pattern]) => pattern.test(text))?.[0];
}

/** "Next page" and "Load more" speak of a list. A bare "Next" or "More" may do anything. */
export function speaksOfList(caption: string): boolean {
  const text = fold(caption);
  if (wayOfCaption(text) === 'more') return !/^\P{L}*more\P{L}*$/u.test(text);
  return /\b(page|seite|p[aá]gina|results|entries|posts|items|rows|older|newer)\b|页/.test(text);
}

/** For a control without words: by its classes, and those of its icon. */
export function wayOfNames(names: string): Way | undefined {
  const words = names
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const has = (...some: string[]): boolean => some.some((word) => words.includes(word));
  const double = has('double', 'angles', 'chevrons');
  if (has('last') || (double && has('right'))) return 'last';
  if (has('first') || (double && has('left'))) return 'first';
  if (has('next')) return 'next';
  if (has('prev', 'previous', 'before')) return 'previous';
  if (!has('chevron', 'arrow', 'angle', 'caret')) return undefined;
  return has('right') ? 'next' : has('left') ? 'previous' : undefined;
}

const pageParameter = /page|^(p|pg|offset|start|skip|first|cursor|after|before|from|seite)$/i;
const pageInPath = /[/_-]?(page|seite|\bp)[/_=-]?\d+(\.\w+)?\/?$/i;

/** Whether a link leads to another page of what is shown, rather than to another thing. */
export function isPageAddress(link: URL, here: URL): boolean {
  const stem = (url: URL): string => url.pathname.replace(pageInPath, '').replace(/\/(index\.\w+)?$/, '');
  if (link.origin !== here.origin || stem(link) !== stem(here)) return false;
  const names = [...link.searchParams.keys(), ...here.searchParams.keys()];
  const changed = names.filter((name) => (link.searchParams.get(name) ?? '') !== (here.searchParams.get(name) ?? ''));
  const isOtherThing = (name: string): boolean =>
    !pageParameter.test(name) && Boolean(link.searchParams.get(name) && here.searchParams.get(name));
  if (changed.some(isOtherThing)) return false;
  return link.pathname !== here.pathname || changed.some((name) => pageParameter.test(name));
}
