const politeOpening =
  /^(?:(?:please|pls|kindly|hi|hello|hey|ok|okay|now|just|go\s+ahead\s+and|let['’]s|(?:can|could|would|will)\s+you|i(?:['’]d|\s+would)\s+like\s+(?:you\s+)?to|i\s+(?:want|need)\s+(?:you\s+)?to)(?:[,!]\s*|\s+))+/i;
const politeEnding = /^(?:[\s,.!?。]|please\b|thanks\b|thank\s+you\b|for\s+me\b)*$/i;
const refusal = /^(?:don['’]?t|do\s+not|never|no|not|nope|neither|none|stop|cancel|abort|wait|forget\s+it)\b/i;

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Words that hold a sentence together and say nothing about the task. */
export const functionWords = wordSet(`
  a an the this that these those my our your his her their its it me us them to of in on at for from with by into
  as and or then is are be
`);

/** Words that open a clause, or lead to a value. */
export const connectingWords = wordSet(`
  to of in on at for from with by into onto as and then using under about via named called titled labelled labeled
  tagged saying says that which based due dated costing priced
`);

const irregularPlurals = new Map(Object.entries({ people: 'person', children: 'child' }));
/** These end like plurals, and name one thing. */
const singleThings = wordSet(`
  as is has was does says reads contains its this his yes news series notes comments remarks details instructions
  directions contents thanks regards settings
`);

export function isPlural(word: string): boolean {
  return irregularPlurals.has(word) || (/^[a-z]+[^sui]s$/.test(word) && !singleThings.has(word));
}

export function pluralOf(word: string): string {
  const [irregular] = [...irregularPlurals].find(([, singular]) => singular === word) ?? [];
  return irregular ?? `${word.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=x|s|ch|sh)$/, 'e')}s`;
}

/** From zero. */
export const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

export function singularOf(word: string): string {
  if (!isPlural(word)) return word;
  return (
    irregularPlurals.get(word) ??
    word.replace(/(?<=\w{2})(?<!mov|cook)ies$/, 'y').replace(/(?<=x|ss|ch|sh)es$|(?<!s)s$/, '')
  );
}

/** Verbs that open the caption of something that acts, and not of something that only leads somewhere. */
export const actionVerbs = wordSet(`
  accept add apply approve archive ban block buy cancel change clear close confirm create deactivate decline delete
  disable discard disconnect empty enable end erase hide leave mark merge move mute opt pay place publish reject remove
  report reset restore revoke run save send share start stop submit suspend terminate transfer turn undo unsubscribe
`);

export function withoutPoliteOpening(text: string): string {
  return text.trimStart().replace(politeOpening, '');
}

/** True of nothing at all, and of `, please.` */
export function isPoliteEnding(text: string): boolean {
  return text.length < 60 && politeEnding.test(text);
}

/** True of `Could you …`, whose question mark belongs to no value. */
export function opensAsQuestion(text: string): boolean {
  return /\b(?:can|could|would|will)\s+you\b/i.test(politeOpening.exec(text.trimStart())?.[0] ?? '');
}

export function isRefusal(text: string): boolean {
  return refusal.test(withoutPoliteOpening(text));
}

/** Whether the whole text is one of the phrases, courtesies aside. */
export function saysOnly(phrases: RegExp, text: string): boolean {
  const said = withoutPoliteOpening(text);
  const match = phrases.exec(said);
  return match?.index === 0 && isPoliteEnding(said.slice(match[0].length));
}

export function saysSkip(text: string): boolean {
  const skip =
    /skip(?: (?:it|this|that|the)(?: step| one)?)?|(?:done,? )?i(?:['’]ve| have)?(?: already)? (?:did|done) (?:it|that|this)(?: step)?(?: myself| by hand| already)?/i;
  return saysOnly(skip, text);
}

/** May also mean that the page has been put right. */
export function saysDone(text: string): boolean {
  return saysOnly(/(?:it['’]s |it is |all )?done/i, text);
}

export function saysStop(text: string): boolean {
  return saysOnly(/(?:stop|cancel|abort)(?: (?:it|that|now))*/i, text);
}

/** Narrower than a refusal, since “No” and “None” are values. */
export function saysNeverMind(text: string): boolean {
  return saysOnly(/never ?mind|forget it/i, text);
}

export function saysNo(text: string): boolean {
  return saysOnly(/neither|none(?: of them)?|nope|no|n|don['’]?t|do not/i, text) || saysNeverMind(text);
}

export function saysYes(text: string): boolean {
  return saysOnly(/(?:yes|yeah|yep|y|ok(?:ay)?|sure|confirm|go ahead|do it)(?:,? (?:go ahead|do it|do))?/i, text);
}

/** Drops one final full stop (an ellipsis stays), or the question mark of a polite request. */
export function withoutFinalStop(text: string, question: boolean): string {
  return text.replace(question ? /(?<![.?])[.?。]$/ : /(?<!\.)[.。]$/, '').trimEnd();
}

const ordinals = [
  ...wordSet(`
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth
  `),
];
const ends = new Map(Object.entries({ top: '1', topmost: '1', last: 'last', bottom: 'last', final: 'last' }));

/** A place in a list, as `1`, `2`, … or `last`. */
export function readPosition(text: string): string | undefined {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/^(?:the )?(?:very |number |no\. ?|#)?/, '');
  const place = /^[1-9]\d{0,3}$/.test(word) ? Number(word) - 1 : parseOrdinal(word);
  return ends.get(word) ?? (place === undefined ? undefined : String(place + 1));
}

/** From 0, or -1 for the last. */
export function parseOrdinal(word: string): number | undefined {
  const lower = word.toLowerCase();
  if (lower === 'last') return -1;
  if (ordinals.includes(lower)) return ordinals.indexOf(lower);
  return /^[1-9]\d{0,3}(?:st|nd|rd|th)$/.test(lower) ? parseInt(lower) - 1 : undefined;
}

/** Which of `count` listed things an answer such as “2” or “the first one” picks, from 0. */
export function chosenPosition(text: string, count: number): number | undefined {
  if (count === 1 && saysYes(text)) return 0;
  const answer =
    /^(?:(?:use|choose|pick|take|run|do|i meant?) )?(?:the )?(?:(?:number|option|no\.?) |#)?(\w+)(?: one| option)?\)?(.*)$/is;
  const [, word = '', rest = ''] = answer.exec(withoutPoliteOpening(text)) ?? [];
  const place = /^[1-9]\d*$/.test(word) ? Number(word) - 1 : parseOrdinal(word);
  if (place === undefined || place >= count || count === 0 || !isPoliteEnding(rest)) return undefined;
  return place < 0 ? count - 1 : place;
}
