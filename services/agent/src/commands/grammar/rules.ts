import type { Command } from '@watch-and-learn/contracts';
import { insideQuotes, type Span } from '../../routines/wording/tokens.ts';
import { searchUrl, siteAt, siteNamed, type Sites } from '../sites.ts';
import { parseAddress, resolvePlace } from './addresses.ts';
import { formEnding, holdsQuotation, isQuoted, quotation } from './clauses.ts';
import { parseKey } from './keys.ts';

/** What a named group of a rule matched. */
export interface Part extends Span {
  /** As written. */
  words: string;
  /** Without the marks, if it is one quotation. */
  text: string;
  masked: string;
}

type Parts = Record<string, Part | undefined>;

interface Rule {
  pattern: RegExp;
  /** Nothing, if the words turn out not to be this command. */
  build(parts: Parts, sites: Sites): Command[] | undefined;
}

function rule(pattern: string, build: Rule['build']): Rule {
  return { pattern: new RegExp(`^(?:${pattern})$`, 'dis'), build };
}

const page = '(?:(?:the|this) )?(?:current )?page';
const typeVerb = '(?<verb>type(?: in)?|enter|input|fill in)';
const typed = '(?:(?<literal>the (?:text|words?|phrase|number|value)) )?';
const quotedValue = `(?<value>${quotation})`;
export const credentialField = '(?:the |my )?(?:password|passcode|pin|username|user name|email)';
const savedName = '(?:(?:(?:my|the) )?saved secret|(?:my|the) saved|my secret) (?<name>[a-z_][\\w-]{0,63})';
const searchVerb = '(?:search(?: for)?|look up)';

/** Tried in order; the first that builds something wins. */
export const rules: Rule[] = [
  rule('(?:(?:go|navigate) )?back(?: (?:a|one) page| to the (?:previous|last) page)?|go to the previous page', () => [
    { type: 'history', move: 'back' },
  ]),
  rule('(?:(?:go|navigate) )?forwards?(?: (?:a|one) page)?', () => [{ type: 'history', move: 'forward' }]),
  rule('(?<verb>accept|confirm|dismiss|cancel) (?:the )?(?:alert|(?:confirm(?:ation)? )?dialog)', ({ verb }) => [
    { type: 'dialog', accept: /^(?:accept|confirm)$/i.test(verb?.text ?? '') },
  ]),
  rule(`(?:reload|refresh)(?: ${page})?`, () => [{ type: 'history', move: 'reload' }]),
  rule(
    `(?:scroll|go|jump)(?: ${page})?(?: back)?(?: all the way)?(?: up| down)? to (?:the )?(?:very |far )?(?<edge>top|bottom|end|start|beginning)(?: of ${page})?`,
    ({ edge }) => [{ type: 'scroll', direction: /bottom|end/i.test(edge?.text ?? '') ? 'down' : 'up', amount: 'all' }],
  ),
  rule(
    `(?<all>scroll(?: (?:${page}|on|back|all the way|a little|a bit|bit|slightly|some|more|further|again|a|one|page|to the|far|edge|of|up|down|left|right|upwards?|downwards?)){0,8})`,
    ({ all }) => scroll(all?.words ?? ''),
  ),
  rule('(?:(?:go|navigate|browse|head|take me) to|go|open(?: up)?|visit|load) (?<place>.+)', ({ place }, sites) =>
    navigate(place && resolvePlace(place.text, sites)),
  ),
  rule('(?:go to|open|visit|load) (?<place>.+) in (?:a new|another) tab', ({ place }, sites) => {
    const url = place && resolvePlace(place.text, sites);
    return url
      ? [
          { type: 'tab', operation: 'open' },
          { type: 'navigate', url },
        ]
      : undefined;
  }),
  rule(formEnding, ({ button }) => button && [{ type: 'click', target: `${button.words} button` }]),
  rule('(?<place>\\S+)', ({ place }) => navigate(place && parseAddress(place.text))),
  rule('(?:(?:press|hit|tap) )(?<key>.{1,30})|(?<enter>enter)', ({ key, enter }) => {
    const name = parseKey((key ?? enter)?.masked ?? '') ?? (/^enter$/i.test(key?.text ?? '') ? 'Enter' : undefined);
    return name ? [{ type: 'press', key: name }] : undefined;
  }),
  rule(
    '(?:(?<manner>double|right)[- ]?click|click|tap|press|hit|(?<hover>hover))(?: on| over)? (?<target>.+)',
    ({ manner, hover, target }) => {
      const how = (manner ?? hover)?.text.toLowerCase() as 'double' | 'right' | 'hover' | undefined;
      return isName(target) ? [{ type: 'click', target: target.words, ...(how && { manner: how }) }] : undefined;
    },
  ),
  rule('(?:open|follow|select|choose) (?<target>.+ (?:link|tab|menu|result|button))', ({ target }) =>
    isName(target) && !/(?:^| in )(?:a|an|another|new) /i.test(target.masked)
      ? [{ type: 'click', target: target.words }]
      : undefined,
  ),
  rule(`${typeVerb} ${savedName} (?:into|in to|in|as) (?<field>.+)`, typeSaved),
  rule(`fill(?: in)? (?<field>.+?) with ${savedName}`, typeSaved),
  rule(`(?:type|enter) in(?:to)? (?<field>.+?):? ${quotedValue}`, typeText),
  rule(`(?:write|put) ${quotedValue} in(?:to)? (?<field>.+)`, typeText),
  rule(`set (?<field>.+) to ${quotedValue}`, typeText),
  rule(`${typeVerb} ${typed}(?<value>.+) into (?<field>.+)`, typeText),
  rule(`${typeVerb} ${typed}(?<value>.+) (?:in|in to|as) (?<field>.+)`, typeText),
  rule(`fill(?: in| out)? (?<field>.+?) with ${typed}(?<value>.+)`, typeText),
  rule(`${typeVerb} (?<field>${credentialField}):? (?<value>\\S+)`, typeText),
  rule(`${typeVerb} ${typed}(?<value>.+)`, typeText),
  rule('(?:clear|empty) (?<field>.+ (?:field|box|input))', ({ field }) =>
    isName(field) ? [{ type: 'type', field: field.words, value: '' }] : undefined,
  ),
  rule('(?:select|choose|pick) (?<option>.+) (?:from|in|as|for) (?<field>.+)', select),
  rule('(?<verb>(?:un)?(?:tick|check)|select|deselect) (?<target>.+)', ({ verb, target }) => {
    if (!verb || !isName(target)) return undefined;
    // “Check the weather” ticks nothing.
    const box = /(?:box|switch|toggle)$/i.test(target.masked);
    if (/^select$/i.test(verb.text) && !box) return undefined;
    if (/^check$/i.test(verb.text) && !box && !/^\p{Lu}/u.test(target.masked) && !isQuoted(target.masked))
      return undefined;
    return [{ type: 'check', target: target.words, checked: !/^(?:un|de)/i.test(verb.text) }];
  }),
  rule('(?:select|choose|pick) (?<option>.+)', select),
  rule('search (?:on |in )?(?<place>.+?) for (?<query>.+)', searchAt),
  rule(`${searchVerb} (?<query>.+) (?<link>on|using|in) (?<place>.+)`, searchAt),
  rule(`${searchVerb} (?<query>.+)`, ({ query }, sites) =>
    isQuery(query)
      ? [{ type: 'search', query: query.text, fallbackUrl: searchUrl(sites.searchEngine, query.text) }]
      : undefined,
  ),
];

function navigate(url: string | undefined): Command[] | undefined {
  return url ? [{ type: 'navigate', url }] : undefined;
}

function scroll(words: string): Command[] | undefined {
  const ways = (['up', 'down', 'left', 'right'] as const).filter((way) => words.toLowerCase().includes(` ${way}`));
  if (ways.length > 1) return undefined;
  const amount = /all the way|far|edge/i.test(words) ? 'all' : /little|bit|slightly/i.test(words) ? 'little' : 'page';
  return [{ type: 'scroll', direction: ways[0] ?? 'down', amount }];
}

function typeText({ verb, literal, value, field }: Parts): Command[] | undefined {
  if (!value || (field && (!isName(field) || /\b(?:form|fields)$/i.test(field.masked)))) return undefined;
  if (insideQuotes(value.words) === undefined) {
    // “Type my address” and “Type a summary” describe the text and do not give it.
    const describes =
      /^(?:a|an|the|my|your|his|her|our|their|some|any|today['’]s|what|whatever|random) |^(?:something|anything|it)\b/i;
    if (isQuoted(value.masked) || (!literal && describes.test(value.masked))) return undefined;
    const qualified = /, not | (?:if|unless) (?:it|its|there|they|the (?:field|box)|empty|blank|missing|not)\b/i;
    if (value.start >= (field?.end ?? 0) && qualified.test(value.masked)) return undefined;
    if (!field && (!/^type/i.test(verb?.text ?? '') || /\b(?:in|into) |\bpassword\b/i.test(value.masked)))
      return undefined;
  }
  return [{ type: 'type', value: value.text, ...(field && { field: field.words }) }];
}

function typeSaved({ name, field }: Parts): Command[] | undefined {
  return name && isName(field) ? [{ type: 'type', field: field.words, value: '', saved: name.text }] : undefined;
}

function select({ option, field }: Parts): Command[] | undefined {
  if (!isName(option) || (field && !isName(field))) return undefined;
  const name = /^the option (.+)|^the (.+) (?:option|radio button)$/is.exec(option.words);
  if (!name && /^(?:a|an|the|my|all|any|some|every\w*)\b/i.test(option.masked)) return undefined;
  const words = name?.[1] ?? name?.[2] ?? option.words;
  return [{ type: 'select', option: insideQuotes(words) ?? words, ...(field && { field: field.words }) }];
}

function searchAt({ query, place, link }: Parts, sites: Sites): Command[] | undefined {
  if (!isQuery(query) || !place) return undefined;
  if (/^(?:the )?(?:web|internet)$/i.test(place.text)) return navigate(searchUrl(sites.searchEngine, query.text));
  if (/^(?:this|the) (?:page|site|website|search (?:box|bar|field))$/i.test(place.text))
    return [{ type: 'search', query: query.text }];

  const url = resolvePlace(place.text, sites);
  // “Jobs in Amazon” and “books on Node.js” are things to search for.
  if (!url || (link?.text.toLowerCase() === 'in' && !isQuoted(query.masked))) return undefined;
  const { search } = siteNamed(place.text, sites) ?? siteAt(url, sites) ?? {};
  return search
    ? navigate(searchUrl(search, query.text))
    : [
        { type: 'navigate', url },
        { type: 'search', query: query.text },
      ];
}

function isQuery(query: Part | undefined): query is Part {
  if (!query?.text.trim()) return false;
  if (insideQuotes(query.words) !== undefined) return true;
  return (
    !(holdsQuotation(query.masked) && / (?:on|in|using) /i.test(query.masked)) &&
    !/^(?:for|it|that|this|them|again|my .*)$/is.test(query.masked)
  );
}

/** Whether the words could name something on a page, as against pointing back or setting a condition. */
function isName(part: Part | undefined): part is Part {
  if (!part?.text.trim() || part.words.length > 300) return false;
  return !/^(?:on|it|that|this|there|them|(?:this|that) one)$|^(?:every|each|any|whichever|whatever)\b|\b(?:if|unless|until|whether|twice|times|but)\b/i.test(
    part.masked,
  );
}
