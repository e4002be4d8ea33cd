import { actsIn, isWeighty } from './meaning.ts';
import { wordsOf } from './words.ts';

export interface NoticeControl {
  /** Its words, or for a bare icon the names in its markup. */
  caption: string;
  /** A link to another page. */
  leaves?: boolean;
}

/** Something that floats over a page. */
export interface Notice<Control extends NoticeControl = NoticeControl> {
  /** Without its controls' captions. */
  text: string;
  controls: Control[];
  /** The types of its fields. */
  fields: string[];
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`(?:^| )(?:${patterns.join('|')})(?: |$)`, 'u');
}

function exactly(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})$`, 'u');
}

const cookies = anyOf('cookies?');
/** A baker's order is about cookies too. */
const cookieTalk = anyOf('we|our|site|website|uses?|privacy|consent|policy|settings|preferences|wir|nous|utilizamos');
const aboutPrivacy = anyOf('gdpr|tracking technologies|your privacy|privacy (preferences|choices)');
const passingTopics = anyOf(
  'newsletters?|mailing list|subscribe|\\d+ off|special offers?|sale|promotion|free (trial|shipping|delivery)',
  'survey|feedback|what s new|new features?|introducing|welcome|tour|tips?|did you know|(fresh|new) look',
  '(our|the) app|notifications|webinar|chat with|need help|maintenance|announcement',
);
/** The site wants a decision or is objecting, which is for the person to see. */
const aboutTheTask = anyOf(
  'are you sure|do you really|confirm|cannot be undone|can t be undone|unsaved|discard|overwrite|permanently',
  'captcha|recaptcha|hcaptcha|robot|are human|re human|verify|verification|years? (old|of age)|over 18|your age',
  'expired?|timed out|(signed|logged) out|(sign|log) ?in (again|to)|please (sign|log) ?in',
  'error|failed|warning|invalid|denied|could not|couldn t|not saved|already exists|duplicate|conflict|locked|on hold',
);
const aboutTerms = anyOf('terms|conditions|agreement|eula|licen[cs]e');

const optionalCookies = '( (all|optional|non essential|additional|unnecessary|analytics))?( cookies)?';
const closes = exactly(
  '(close|dismiss|hide)( (this|the))?( (cookie|newsletter))?( (banner|dialog|modal|pop ?up|notice|message|window|ad|bar))?',
  'x|schließen|fermer|cerrar|chiudi|sluiten',
);
const refuses = exactly(
  `(i )?(reject|decline|refuse|deny|disagree|do not accept|do not consent)${optionalCookies}( and close)?`,
  '((use|accept|allow) )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?',
  'continue without (accepting|agreeing)|(alle )?ablehnen|nur notwendige|(tout )?refuser|rechazar( todo| todas)?',
);
const putsOff = exactly(
  'no,? thanks?( you)?( .*)?|not (right )?now|not interested|not today|(maybe|remind me|ask me) later|later',
  'skip( (the )?(tour|intro|for now))?|(don t|do not) (show|ask)( this| me)? again|continue to (the )?(web)?site',
);
const acknowledges = exactly('(ok |okay )?(got it|understood|i understand)( thanks)?');
const agrees = exactly(
  `(yes )?(i )?(accept|agree|allow|consent)${optionalCookies}( and (close|continue))?`,
  'ok|okay|that s (ok|fine)|continue|(alle )?akzeptieren|(tout )?accepter|aceptar( todo| todas)?',
);
const answers = exactly('yes|no|cancel|confirm');

function plain(text: string): string {
  return wordsOf(text.replace(/[×✕✖✗╳⨯]/g, ' x ')).join(' ');
}

export function isAboutCookies(text: string): boolean {
  const words = plain(text);
  return aboutPrivacy.test(words) || (cookies.test(words) && (cookieTalk.test(words) || !words.includes(' ')));
}

/** The controls that only send the notice away, the most harmless first. None if it may be about the task. */
export function dismissals<Control extends NoticeControl>({ text, controls, fields }: Notice<Control>): Control[] {
  const words = plain(text);
  if (fields.includes('password') || aboutTheTask.test(words)) return [];
  const buttons = controls.filter(({ leaves }) => !leaves);
  const saying = (pattern: RegExp): Control[] => buttons.filter(({ caption }) => pattern.test(plain(caption)));
  if (isAboutCookies(text)) {
    const accepting = aboutTerms.test(words) ? [] : [acknowledges, agrees];
    return [refuses, closes, putsOff, ...accepting].flatMap(saying);
  }
  const harmless = [closes, putsOff, acknowledges].flatMap(saying);
  const others = buttons.filter((control) => !harmless.includes(control));
  const acts = others.flatMap(({ caption }) => actsIn(caption));
  if (saying(answers).length > 0 || acts.some((act) => /^(sign|log) ?(in|on)$|^(delete|remove|pay|save)$/.test(act))) {
    return [];
  }
  // "Send the newsletter to 500 people?" asks about the task, whatever its topic.
  if (text.includes('?') && actsIn(text).some((act) => isWeighty(act) && acts.includes(act))) return [];
  const isPassing = passingTopics.test(words);
  if (aboutTerms.test(words) && (!isPassing || saying(agrees).length > 0)) return [];
  if (isPassing) return others.length === 1 ? [...harmless, ...saying(/^ok(ay)?$/)] : harmless;
  // Of an unknown notice, only one that asks nothing or offers to wait.
  const asks = text.includes('?') || fields.length > 0 || saying(agrees).length > 0;
  return acts.some(isWeighty) || (asks && saying(putsOff).length === 0) ? [] : harmless;
}

/** Whether a person who presses this control only gets a notice out of the way. A task may have closed its own dialog. */
export function onlyDismisses<Control extends NoticeControl>(notice: Notice<Control>, control: Control): boolean {
  const words = plain(notice.text);
  const isKnown = isAboutCookies(notice.text) || passingTopics.test(words) || putsOff.test(plain(control.caption));
  return isKnown && dismissals(notice).includes(control);
}
