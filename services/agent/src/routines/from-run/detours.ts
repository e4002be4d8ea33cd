import { type Action, type Target, targetOf, type TrailStep } from '@watch-and-learn/contracts';

/** Gives the steps without one detour, or nothing if it finds none. `endUrl` is where the last step led. */
type Rule = (steps: TrailStep[], index: number, endUrl: string) => TrailStep[] | undefined;

const givingUp = /^(cancel|discard|never mind)$/i;
const closing = /^(close|dismiss|[×✕✖x])$/i;
const goingBack = /^\W*(back|go back|return|cancel|close|home)\b/i;
const opening = /\b(menu|more|options|actions|dropdown)\b|^[…⋮⋯☰▾]$/i;

function actionOf(taken: TrailStep | undefined): Action | undefined {
  return taken?.step.action;
}

function targetAt(taken: TrailStep | undefined): Target | undefined {
  const action = actionOf(taken);
  return action && targetOf(action);
}

function captionOf(taken: TrailStep | undefined): string {
  const target = targetAt(taken);
  return target?.name ?? target?.label ?? target?.text ?? '';
}

function is(taken: TrailStep | undefined, ...types: Action['type'][]): boolean {
  return types.some((type) => actionOf(taken)?.type === type);
}

function fills(taken: TrailStep): boolean {
  return is(taken, 'type', 'select', 'check', 'upload') && !taken.wrote;
}

/** An error message above a field moves it, so a field with a name is known by that. */
function identityOf({ tag, name, label, attributes, row, position, path, frames }: Target): string {
  const place = attributes.id ?? attributes.name ?? (name ? position?.index : path);
  return JSON.stringify([tag, name, label, place, attributes.value, row?.identity, position?.index, frames?.length]);
}

function repeats(one: TrailStep, other: TrailStep | undefined): boolean {
  const [first, second] = [targetAt(one), targetAt(other)];
  if (!first || !second || actionOf(one)?.type !== actionOf(other)?.type) return false;
  return identityOf(first) === identityOf(second);
}

function without(steps: TrailStep[], from: number, to = from): TrailStep[] {
  return steps.toSpliced(from, to - from + 1);
}

/** The place of the first step after `index` that does not fit. */
function after(steps: TrailStep[], index: number, fit: (taken: TrailStep) => boolean): number {
  const found = steps.findIndex((each, at) => at > index && !fit(each));
  return found < 0 ? steps.length : found;
}

/** It left nothing behind that a new page would not wipe out. */
function isPassing(taken: TrailStep): boolean {
  const lasts = taken.step.effects.some(({ type }) => type === 'popup' || type === 'download');
  return !taken.wrote && !lasts && !is(taken, 'tab', 'read');
}

/** Replay scrolls to its targets by itself, and a hover matters only to a click that follows. */
const looking: Rule = (steps, index) => {
  const taken = steps[index];
  const isIdle = is(taken, 'scroll') || (is(taken, 'hover') && !is(steps[index + 1], 'click', 'hover', 'check'));
  return isIdle && !taken?.wrote ? without(steps, index) : undefined;
};

const madeMoot: Rule = (steps, index) => {
  const [taken, next] = [steps[index], steps[index + 1]];
  const action = actionOf(next);
  if (!taken || !next || action?.type !== 'navigate' || !isPassing(taken)) return undefined;
  // A dialog must be answered, and an address that differs only after the # leaves the page as it is.
  const staysOnPage = action.url.includes('#') && action.url.split('#')[0] === next.from.split('#')[0];
  const isRetraced = is(steps[after(steps, index + 1, (each) => !is(each, 'history', 'navigate'))], 'history');
  return staysOnPage || isRetraced || is(taken, 'dialog') ? undefined : without(steps, index);
};

/** Coming back by any other click may bring a choice along, as from a page for picking a customer. */
function returnsTo(taken: TrailStep, url: string): boolean {
  if (is(taken, 'history', 'navigate')) return true;
  const href = targetAt(taken)?.attributes.href;
  return goingBack.test(captionOf(taken)) || (href !== undefined && URL.parse(href, taken.from)?.href === url);
}

const roundTrip: Rule = (steps, index, endUrl) => {
  const home = steps[index]?.from;
  const leadsTo = (at: number): string => steps[at + 1]?.from ?? endUrl;
  if (!home || leadsTo(index) === home || is(steps[index], 'dialog')) return undefined;
  const back = steps.findIndex((_, at) => at > index && leadsTo(at) === home);
  const last = steps[back];
  if (!last || !returnsTo(last, home) || !steps.slice(index, back + 1).every(isPassing)) return undefined;
  // A later Back would go to a page of the trip.
  if (
    !is(last, 'history') &&
    is(steps[after(steps, back, (each) => each.from === home && !is(each, 'history'))], 'history')
  )
    return undefined;
  return without(steps, index, back);
};

function showsOnly(taken: TrailStep | undefined): taken is TrailStep {
  if (!taken || !is(taken, 'click') || !isPassing(taken) || taken.revealed.length === 0) return false;
  return taken.step.effects.every(({ type }) => type === 'request');
}

const openedAndLeft: Rule = (steps, index) => {
  const [taken, next] = [steps[index], steps[index + 1]];
  if (!showsOnly(taken) || !next || next.from !== taken.from) return undefined;
  const isQuiet = (each: TrailStep | undefined): boolean =>
    each !== undefined && isPassing(each) && each.step.effects.length === 0;
  const end = after(steps, index, fills);
  const isOffered = (each: TrailStep | undefined): boolean =>
    taken.revealed.some((text) => text.includes(captionOf(each)) || captionOf(each).includes(text));
  if (isQuiet(steps[end]) && givingUp.test(captionOf(steps[end])) && isOffered(steps[end])) {
    return without(steps, index, end);
  }
  const action = actionOf(next);
  const isMenu = opening.test(captionOf(taken)) || targetAt(taken)?.tag === 'summary';
  const closes =
    (action?.type === 'press' && action.key === 'Escape') ||
    (is(next, 'click') && closing.test(captionOf(next))) ||
    (repeats(taken, next) && next.revealed.length === 0);
  if (closes && isQuiet(next)) return without(steps, index, index + 1);
  const goesElsewhere = is(next, 'click') && !steps.slice(index + 1).some(isOffered);
  return isMenu && goesElsewhere ? without(steps, index) : undefined;
};

const thoughtBetterOf: Rule = (steps, index) => {
  const [taken, next] = [steps[index], steps[index + 1]];
  const answer = actionOf(next);
  const declined = answer?.type === 'dialog' && !answer.accept && next?.step.effects.length === 0;
  const asked = taken?.step.effects.some(({ type }) => type === 'dialog');
  return asked && declined && !taken?.wrote && !next.wrote ? without(steps, index, index + 1) : undefined;
};

const filledTwice: Rule = (steps, index) => {
  const taken = steps[index];
  if (!taken || !fills(taken)) return undefined;
  const stretch = steps.slice(index + 1, after(steps, index, fills) + 1);
  const again = stretch.findIndex((each) => repeats(taken, each));
  const action = actionOf(stretch[again]);
  if (!action || action.type === 'upload' || (action.type === 'type' && action.placement)) return undefined;
  // A choice may have brought the fields that come after it.
  return again === 0 || is(taken, 'type') ? without(steps, index) : undefined;
};

/** A form that was turned down, mended and sent again. With new values the first try might go through as well. */
const triedAgain: Rule = (steps, index) => {
  const taken = steps[index];
  if (!taken || !is(taken, 'click', 'press')) return undefined;
  const retry = steps[after(steps, index, fills)];
  const wasIdle = !taken.wrote && taken.revealed.length === 0 && taken.step.effects.length === 0;
  if (!retry?.wrote || !is(retry, 'click', 'press')) return undefined;
  const sendsAgain = repeats(taken, retry) || (taken.refused && is(taken, 'press') !== is(retry, 'press'));
  return sendsAgain && (taken.refused || (wasIdle && is(taken, 'click'))) ? without(steps, index) : undefined;
};

/** Tabs are numbered in the order in which they opened, so those after a dropped one move up. */
const spareTab: Rule = (steps, index) => {
  const opened = actionOf(steps[index]);
  if (opened?.type !== 'tab' || opened.operation !== 'open' || opened.tab === undefined) return undefined;
  const { tab } = opened;
  const end = after(steps, index, isPassing);
  const left = actionOf(steps[end]);
  if (left?.type !== 'tab' || left.operation === 'open' || (left.operation === 'close') !== (left.tab === tab)) {
    return undefined;
  }
  const rest = steps.slice(left.operation === 'close' ? end + 1 : end);
  const isUsed = rest.some(({ step: { action } }) => action.type === 'tab' && action.tab === tab);
  if (isUsed) return undefined;
  const renumbered = rest.map((each) => {
    const { action } = each.step;
    if (action.type !== 'tab' || (action.tab ?? 0) < tab) return each;
    return { ...each, step: { ...each.step, action: { ...action, tab: (action.tab ?? 0) - 1 } } };
  });
  return [...steps.slice(0, index), ...renumbered];
};

const rules = [looking, roundTrip, thoughtBetterOf, triedAgain, filledTwice, openedAndLeft, spareTab, madeMoot];

/** The steps that the task needed. One that the site accepted as a change always stays. */
export function withoutDetours(steps: TrailStep[], endUrl: string): TrailStep[] {
  for (const rule of rules) {
    for (const index of steps.keys()) {
      const shorter = rule(steps, index, endUrl);
      if (shorter) return withoutDetours(shorter, endUrl);
    }
  }
  return steps;
}
