/** The parts of a routine that a site may not ask for again: a banner, and each page of a sign-in. */
import { type Action, speaksOfSignIn, type Step } from '@watch-and-learn/contracts';
import { isNewPassword, kindFor } from '../../secrets/needs.ts';
import { captionOf } from '../step-summary.ts';
import { controlOf, riskOf, sendsWrite, setsOff } from './writes.ts';

export interface Stretch {
  kind: 'banner' | 'sign-in';
  start: number;
  /** The first step after it. */
  end: number;
}

const whoWords = /user|e-?mail|log-?in|account|phone|member|company|organi[sz]ation|domain|workspace|\bid\b|^name\b/i;
const remembering = /remember|(?:stay|keep me) (?:signed|logged)|trust|don['’]t ask|show password/i;
const otherPurpose = /\b(?:create|add|save|update|change|reset|register|sign up|invite|join|order|approve)\b/i;
const signInAddress = /(?:^|[/._-])(?:auth\w*|sessions?|sso)(?:$|[/.?_-])/i;

function wordsAt(action: Action): string {
  const target = controlOf(action);
  if (!target) return '';
  const { name, id, type, autocomplete } = target.attributes;
  return [captionOf(target), name, id, type, autocomplete].join(' ');
}

function showsPassword({ action }: Step): boolean {
  return action.type === 'click' && /^(?:show|hide)(?: password)?$/i.test(captionOf(action.target) ?? '');
}

/** Whether the step fills in what a sign-in form asks for, or moves between its fields. */
function fitsSignIn(step: Step, steps: Step[]): boolean {
  const { action } = step;
  if (action.type === 'type' && action.secret) {
    return kindFor(action.target) !== 'other' && !isNewPassword(action.secret.name, steps);
  }
  if (action.type === 'type' || action.type === 'select') return whoWords.test(wordsAt(action));
  if (showsPassword(step)) return true;
  if (action.type === 'check') return remembering.test(wordsAt(action));
  return (action.type === 'click' || action.type === 'press') && !setsOff(step) && !action.target?.dismisses;
}

function secretKindIn(page: Step[]): string | undefined {
  return page.flatMap(({ action }) => (action.type === 'type' && action.secret ? kindFor(action.target) : []))[0];
}

function captionAt({ action }: Step): string {
  return action.type === 'click' ? (captionOf(action.target) ?? '') : '';
}

function headingAt({ action }: Step): string {
  return controlOf(action)?.neighbours?.heading ?? '';
}

/** A password also confirms a payment or makes an account, so the form has to say that it signs in. */
function saysSignIn(page: Step[]): boolean {
  const last = page.at(-1) as Step;
  if (speaksOfSignIn(captionAt(last), 'opening') && !/\b(?:and|&)\b/.test(captionAt(last))) return true;
  if (riskOf(last.action) || otherPurpose.test(captionAt(last))) return false;
  const paths = last.effects.flatMap((effect) =>
    effect.type === 'request' && effect.method !== 'GET' ? (URL.parse(effect.url)?.pathname ?? []) : [],
  );
  return (
    [...page.map(headingAt), ...paths].some((text) => speaksOfSignIn(text)) ||
    paths.some((path) => signInAddress.test(path))
  );
}

/** The steps in runs that each end with what sends a form or follows a link. `start` skips what fits no sign-in. */
function pagesOf(steps: Step[]): { start: number; end: number; isWhole: boolean }[] {
  const pages = [];
  let [start, isWhole] = [0, true];
  for (const [position, step] of steps.entries()) {
    const { type } = step.action;
    // A code's last digit may send its form.
    const sends = setsOff(step) && !showsPassword(step);
    const ends = sends || (type === 'type' && step.effects.some((effect) => effect.type === 'navigation'));
    if (ends) pages.push({ start, end: position + 1, isWhole });
    if (ends || ['navigate', 'history', 'tab'].includes(type)) [start, isWhole] = [position + 1, true];
    else if (!fitsSignIn(step, steps))
      [start, isWhole] = [position + 1, isWhole && !['type', 'select', 'check'].includes(type)];
    if (ends && type === 'type' && !fitsSignIn(step, steps)) pages.pop();
  }
  return pages;
}

function signIns(steps: Step[]): Stretch[] {
  const pages = pagesOf(steps).map((page) => ({ ...page, steps: steps.slice(page.start, page.end) }));
  const types = (page: Step[]): boolean => page.some(({ action }) => action.type === 'type' && !action.secret);
  const found = new Set<number>();
  for (const [index, page] of pages.entries()) {
    const adjoins = (other: number): boolean =>
      pages[other]?.end === pages[other + 1]?.start && pages[other]?.isWhole === true;
    const last = page.steps.at(-1) as Step;
    const followsOne =
      found.has(index - 1) && adjoins(index - 1) && !riskOf(last.action) && !otherPurpose.test(captionAt(last));
    const isSequel = secretKindIn(page.steps) === 'totp' || (!types(page.steps) && remembering.test(headingAt(last)));
    if (!page.isWhole) continue;
    if (followsOne && isSequel) found.add(index);
    if (secretKindIn(page.steps) !== 'password' || !saysSignIn(page.steps)) continue;

    found.add(index);
    let named = types(page.steps);
    for (let before = index - 1; adjoins(before); before--) {
      const earlier = pages[before]?.steps ?? [];
      const button = earlier.at(-1) as Step;
      const isLink = earlier.length === 1 && speaksOfSignIn(captionAt(button), 'opening');
      const asksWho = !named && types(earlier) && !otherPurpose.test(captionAt(button)) && !riskOf(button.action);
      if (!isLink && !asksWho) break;
      named ||= asksWho;
      found.add(before);
    }
  }
  return pages.filter((_, index) => found.has(index)).map(({ start, end }) => ({ kind: 'sign-in', start, end }));
}

export function stretchesOf(steps: Step[]): Stretch[] {
  const banners = steps.flatMap(({ action, slots = [] }, start): Stretch[] =>
    action.type === 'click' && action.target.dismisses && !slots.some(({ path }) => path.startsWith('action.'))
      ? [{ kind: 'banner', start, end: start + 1 }]
      : [],
  );
  return [...banners, ...signIns(steps)].sort((one, other) => one.start - other.start);
}

export function stretchAt(steps: Step[], position: number): Stretch | undefined {
  return stretchesOf(steps).find(({ start, end }) => start <= position && position < end);
}

/** What led to a sign-in page when it was taught may now lead past it, which the next step finds out. */
export function withoutArrivalAtSignIn(steps: Step[], position: number, step: Step): Step {
  const isNext = stretchesOf(steps).some(({ kind, start }) => kind === 'sign-in' && start === position + 1);
  if (!isNext) return step;
  const kept = [...step.effects.entries()].filter(
    ([, effect]) => sendsWrite({ ...step, effects: [effect] }) || effect.type === 'dialog' || effect.type === 'popup',
  );
  const slots = step.slots?.flatMap((slot) => {
    const [, index, rest] = /^effects\.(\d+)(.*)/.exec(slot.path) ?? [];
    const place = kept.findIndex(([was]) => String(was) === index);
    return index === undefined ? slot : place < 0 ? [] : { ...slot, path: `effects.${place}${rest}` };
  });
  return { ...step, effects: kept.map(([, effect]) => effect), slots };
}
