import type { Effect } from '@watch-and-learn/contracts';
import { isBlank } from '../../tabs/navigation.ts';
import { addressOf } from './addresses.ts';
import { chooseRequests } from './choose-requests.ts';
import { chooseText, signsAfter } from './choose-text.ts';
import { chooseDownloads } from './downloads.ts';
import { type Happening, isWrite, ofKind } from './happenings.ts';
import { isMessage } from './messages.ts';
import { type Moment, momentsOf, type Taught } from './moments.ts';
import { objectionsIn, remarks } from './objections.ts';

const mostObjections = 20;

function chooseNavigation({ happenings, tab }: Moment): Effect[] {
  const last = ofKind(happenings, 'navigation').findLast(
    (each) => each.tab === tab && (each.newDocument || addressOf(each.url) !== addressOf(each.from)),
  );
  const failed = ofKind(happenings, 'request').some((each) => each.url === last?.url && (each.status ?? 0) >= 400);
  return last?.url.startsWith('http') && !failed ? [{ type: 'navigation', url: addressOf(last.url) }] : [];
}

/** A tab that was opened only to download something never shows a page. */
function choosePopups({ happenings }: Moment, all: Happening[], downloads: boolean): Effect[] {
  const arrivals = ofKind(all, 'navigation');
  return ofKind(happenings, 'popup')
    .filter(
      ({ url, tab }) => !downloads || !isBlank(url) || arrivals.some((each) => each.tab === tab && !isBlank(each.url)),
    )
    .map(({ url }) => ({ type: 'popup', url: addressOf(url) }));
}

/** The step's first effect that can keep them gets the objections that the page raised, though the step worked. */
function withObjections(effects: Effect[], moment: Moment, earlier: Set<string>): Effect[] {
  const raised = objectionsIn(signsAfter(moment), moment.happenings, moment.values).map(({ name }) => name);
  const spoke = signsAfter(moment).some((each) => isMessage(each) && !(each.initial && earlier.has(each.text)));
  const remarked = spoke && !effects.some(({ type }) => type === 'text');
  const keeper =
    effects.find((effect) => (effect.type === 'request' && isWrite(effect)) || effect.type === 'text') ??
    effects.find((effect) => effect.type === 'navigation');
  return effects.map((effect) => {
    if (effect !== keeper) return effect;
    const known = effect.type === 'request' ? [...(effect.objections ?? []), ...(remarked ? [remarks] : [])] : [];
    return { ...effect, objections: [...new Set([...known, ...raised])].slice(0, mostObjections) };
  });
}

/** For each step, the few things it caused that the next run can count on. */
export function chooseEffects(steps: Taught[], happenings: Happening[]): Effect[][] {
  const moments = momentsOf(steps, happenings);
  const requests = chooseRequests(moments, happenings);
  const downloads = chooseDownloads(steps, happenings);
  const texts = ofKind(happenings, 'text');
  return moments.map((moment, index) => {
    const downloaded = downloads[index] ?? [];
    const effects: Effect[] = [
      ...(requests[index] ?? []),
      ...chooseNavigation(moment),
      ...choosePopups(moment, happenings, downloaded.length > 0),
      ...downloaded,
    ];
    // A dialog holds the page, so nothing more can be seen until the next step has answered it.
    const [dialog] = ofKind(moment.happenings, 'dialog');
    if (dialog) return [...effects, { type: 'dialog', message: dialog.message }];
    const earlier = new Set(texts.filter(({ time }) => time < moment.since).map(({ text }) => text));
    const text = chooseText(moment, effects, earlier, steps[index + 1]?.action);
    return withObjections([...effects, ...text], moment, earlier);
  });
}
