/** Whether something that the agent is about to do pays, deletes or sends, going by the page alone. */
import type { Action, Intent, Risk, Trigger } from '@watch-and-learn/contracts';
import { captionOf } from '../../routines/step-summary.ts';
import { riskHintedAt, riskOfAgreeing, risksCalledFor } from './words.ts';

export interface Finding {
  risk: Risk;
  /** It sends a form of no stated purpose, so a request to create or change anything covers it. */
  vague?: boolean;
  /** That form could be a search, so a request to look something up covers it too. */
  mayBeQuery?: boolean;
}

/** Captions that take their meaning from what is around them. */
const blankCaption =
  /^\P{L}*(?:(?:x|ok(?:ay)?|yes|ja|oui|s[ií]|confirm|continue|proceed|submit|apply|go|done|finish|complete|next|accept|do it|i(?:['’]m| am) sure|i understand)\P{L}*)*$/iu;
/** Of those, the ones that can answer a question: a word, a tick or a price. */
const agreeing = /\p{L}{2}|[✓✔✅👍\p{Sc}]/u;
/** A cross that closes, or a number that picks a day or a page. */
const bareMark = /^\s*(?:[x×✕✖✗╳⨯]|\d{1,4})\s*$/iu;
const backingOut = /^\P{L}*(?:no|cancel|back|close|keep|not now|dismiss|don['’]t|do not)\b/iu;
const messageField = /\b(?:message|comment|reply|chat|tweet|recipient|subject)\b|^to:?$/i;
const answering = /^\P{L}*(?:reply|comment|add (?:a )?comment|forward|share|submit)\b/iu;

function byCaption(captions: string[], isLink: boolean): Risk | undefined {
  const parts = captions.flatMap((caption) => caption.split(/ (?:and|&|\+) /i));
  const called = parts.filter((part) => part.length <= 80).flatMap(risksCalledFor);
  // A plain link that reads “Buy” or “Send” leads to a form; one that reads “Delete” often deletes.
  return called.find((risk) => !isLink || risk === 'delete');
}

function byFields({ fields, submits, captions }: Trigger, byEnter: boolean): Finding | undefined {
  const has = (kind: Trigger['fields'][number]['kind']): boolean => fields.some((field) => field.kind === kind);
  const isBlank = captions.every((caption) => blankCaption.test(caption));
  const isMark = captions.length > 0 && captions.every((caption) => bareMark.test(caption));
  const sends = submits || byEnter || (isBlank && !isMark);
  if (has('card') && sends) return { risk: 'pay' };
  const chosen = fields.flatMap(({ kind, value }) => (kind === 'choice' ? risksCalledFor(value) : []));
  if (chosen.includes('delete') && sends) return { risk: 'delete' };
  // That is how a wiki's page is deleted.
  if (has('emptied') && submits && !captions.some((caption) => /preview/i.test(caption))) return { risk: 'delete' };

  const written = fields.filter(({ kind, value }) => (kind === 'line' || kind === 'text') && value.trim());
  if (written.length === 0 || has('secret')) return undefined;
  const isMessage = written.some(({ label }) => messageField.test(label));
  if (isMessage && sends && isBlank) return { risk: 'send' };
  const answers = captions.some((caption) => answering.test(caption));
  if (!answers || !(submits || isMessage)) return undefined;
  const isShort = written.every(({ kind }) => kind === 'line');
  const mayBeQuery = !isMessage && isShort && captions.some((caption) => /^\P{L}*submit\b/iu.test(caption));
  return { risk: 'send', vague: !isMessage, mayBeQuery };
}

/** Enter does not stand for a nearby “Delete”, unless that is all that its dialog offers. */
function withoutUnlikelyButtons(trigger: Trigger): Trigger {
  if (!trigger.guessed) return trigger;
  const captions = trigger.captions.filter((caption) => byCaption([caption], false) !== 'delete');
  if (trigger.inDialog && captions.every((caption) => backingOut.test(caption) || bareMark.test(caption)))
    return trigger;
  return { ...trigger, captions, hints: trigger.hints.filter((hint) => riskHintedAt([hint]) !== 'delete') };
}

function byTrigger(trigger: Trigger, byEnter: boolean): Finding | undefined {
  const { captions, hints, isLink, inDialog, submits, around, fields } = trigger;
  const captioned = byCaption(captions, isLink);
  if (captioned) return { risk: captioned };
  if (captions.length > 0 && captions.every((caption) => backingOut.test(caption))) return undefined;
  if (byEnter && fields.length > 0 && fields.every(({ kind }) => kind === 'search')) return undefined;

  const isBlank = captions.every((caption) => blankCaption.test(caption));
  const isQuestion = inDialog || ((submits || around.includes('?')) && around.length < 300);
  const agrees = isQuestion && captions.some((caption) => agreeing.test(caption));
  const implied = isBlank && (riskHintedAt(hints) ?? (agrees && riskOfAgreeing(around)));
  if (implied && !(isLink && implied !== 'delete')) return { risk: implied };
  return isLink ? undefined : byFields(trigger, byEnter);
}

function byAddress(url: string): Risk | undefined {
  const address = URL.parse(url);
  const parts = [
    ...(address?.pathname.split('/') ?? []),
    ...[...(address?.searchParams ?? [])].flatMap(([name, value]) =>
      /^(?:q|query|search|s)$/.test(name) ? [] : [name, value],
    ),
  ];
  return parts.some((part) => /^(?:delete|remove|destroy|purge)(?:\.\w+)?$/.test(part)) ? 'delete' : undefined;
}

function byAction(action: Action): Risk | undefined {
  switch (action.type) {
    case 'dialog':
      return action.accept ? riskOfAgreeing(action.message ?? '') : undefined;
    case 'navigate':
      return byAddress(action.url);
    case 'select':
      return action.values.flatMap(risksCalledFor).find((risk) => risk === 'delete');
    case 'drag':
      return /\b(?:trash|bin|delete)\b/i.test(captionOf(action.destination) ?? '') ? 'delete' : undefined;
    case 'press': {
      const inField = /^(?:textbox|searchbox|combobox|spinbutton)$/.test(action.target?.role ?? '');
      return /Delete$/.test(action.key) && !inField ? 'delete' : undefined;
    }
    default:
      return undefined;
  }
}

export function findRisk({ action, element, trigger }: Intent): Finding | undefined {
  if (trigger) return byTrigger(withoutUnlikelyButtons(trigger), action.type !== 'click');
  // A routine's target that has not turned up yet is judged as it was taught.
  const taught = !element && action.type === 'click' && byCaption([captionOf(action.target) ?? ''], false);
  const risk = taught || byAction(action);
  return risk && { risk };
}
