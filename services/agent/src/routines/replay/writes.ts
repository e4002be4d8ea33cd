/** Which steps change something that doing them again would change twice. */
import { type Action, type Effect, type Risk, type Step, type Target, targetOf } from '@watch-and-learn/contracts';
import { findRisk } from '../../agent/risks/on-page.ts';
import { riskHintedAt } from '../../agent/risks/words.ts';
import { captionOf } from '../step-summary.ts';
import { actionVerbs } from '../wording/english.ts';
import { wordsOf } from '../wording/tokens.ts';

const finishing = new Set(['ok', 'yes', 'done', 'finish', 'complete', 'update', 'checkout', 'store', 'record']);
const leaving = new Set(['cancel', 'close', 'hide']);
const opening = /^\P{L}*$|\b(?:more|menu|options|actions|advanced|details|expand|show|tools)\b/iu;

/** What a step acts on. The place of a value to read is found in another way. */
export function controlOf(action: Action): Target | undefined {
  return action.type === 'read' ? undefined : targetOf(action);
}

function captionIn(action: Action): string {
  const target = controlOf(action);
  return (target && captionOf(target)) ?? '';
}

function isWrite(effect: Effect): boolean {
  return effect.type === 'request' && !effect.incidental && !['GET', 'HEAD', 'OPTIONS'].includes(effect.method);
}

export function sendsWrite({ effects }: Step): boolean {
  return effects.some(isWrite);
}

export function leadsElsewhere({ action, effects }: Step): boolean {
  return ['navigate', 'history', 'tab'].includes(action.type) || effects.some(({ type }) => type === 'navigation');
}

/** Going by its words, or for a control with none, by what its icon is called. */
export function riskOf(action: Action): Risk | undefined {
  const target = controlOf(action);
  const hints = target && !captionOf(target) ? [...(target.icon ?? []), ...(target.classes ?? [])] : [];
  return (
    findRisk({ action, url: '' })?.risk ?? riskHintedAt([...hints, ...(hints[0] ? [target?.attributes.id ?? ''] : [])])
  );
}

/** “Save” does; “More” and “Billing” do not. */
export function soundsFinal(action: Action): boolean {
  const [verb = ''] = wordsOf(captionIn(action));
  return riskOf(action) !== undefined || ((actionVerbs.has(verb) || finishing.has(verb)) && !leaving.has(verb));
}

export function soundsLikeOpening(action: Action): boolean {
  const target = controlOf(action);
  const opens = target?.role === 'tab' || target?.tag === 'summary' || opening.test(captionIn(action));
  return target !== undefined && opens && !soundsFinal(action);
}

/** An input that can set something off, unlike one that fills a form or closes a notice. */
export function setsOff({ action }: Step): boolean {
  if (action.type === 'click') return !action.target.dismisses && action.target.role !== 'textbox';
  if (action.type === 'press') return !action.key.endsWith('Tab') && action.key !== 'Escape';
  return action.type === 'drag' || (action.type === 'dialog' && action.accept);
}

/** `steps` are all of its routine: where none of them sends a write, the site saves in a way that was not seen. */
export function writes(step: Step, steps: Step[]): boolean {
  const { action, effects } = step;
  if (controlOf(action)?.dismisses) return false;
  // Entering a value again only saves the same draft again.
  if (
    action.type === 'type' &&
    !action.placement &&
    effects.every((effect) => effect.type === 'request' && effect.optional)
  )
    return false;
  if (sendsWrite(step) || effects.some(({ type }) => type === 'text')) return true;
  if (effects.some(({ type }) => type === 'dialog')) return false;
  if (riskOf(action)) return true;
  if (!setsOff(step) || leadsElsewhere(step)) return false;
  return (
    action.type !== 'click' ||
    (!steps.some(sendsWrite) && (soundsFinal(action) || action.target.group?.submits === true))
  );
}
