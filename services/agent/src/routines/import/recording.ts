/** A Chrome recording as a demonstration, from which a routine is learned like any other. */
import { randomUUID } from 'node:crypto';
import {
  type Action,
  type Effect,
  mapTexts,
  type RecorderFile,
  type RecorderStep,
  redactor,
  type Step,
  withSecretSlots,
} from '@watch-and-learn/contracts';
import { learnRoutine } from '../learning/index.ts';
import { type Intent, intentsOf, isDoubtfulTick } from './intents.ts';
import { unusable } from './recognize.ts';
import { isOnlyPlaced, recordedTarget, shownText, takesSecret } from './recorded-targets.ts';
import type { Imported } from './routine-file.ts';

const leftOut = new Map([
  ['setViewport', 'the browser keeps its own window size'],
  ['emulateNetworkConditions', 'a run does not slow the network'],
  ['scroll', 'a run scrolls to each element by itself'],
  ['waitForExpression', 'a routine runs no script; add a check in its place'],
  ['waitForElement', 'a run waits for each element that it uses, and a check can only look for text'],
  ['navigate', 'a browser’s own pages cannot be opened'],
]);

interface Tab {
  /** What the file calls it: `main`, or its address at the time. */
  name: string;
  url: string;
  hasMoved?: boolean;
}

function isOnTheWeb(url = ''): boolean {
  return /^https?:\/\//.test(url) && URL.canParse(url);
}

function withoutQuery(url: string): string {
  return isOnTheWeb(url) ? url.replace(/[?#].*/s, '') : '';
}

function checkOf(intent: Intent): Action | undefined {
  const { count = 1, operator = '>=', visible = true, properties, attributes } = intent;
  const value = shownText(intent);
  const isAbsence = !visible || (count === 0 && operator !== '>=');
  const isPlain = !properties && !attributes && (isAbsence || (count === 1 && operator !== '<='));
  return value && isPlain ? { type: 'expect', condition: isAbsence ? 'no_text' : 'text', value } : undefined;
}

/** `secrets` names each secret value. Nothing for what is left out. */
function actionOf(intent: Intent, tab: Tab, secrets: Map<string, string>): Action | undefined {
  const { type, number, modifiers, url = '', value = '', key = '', button } = intent;
  if (type === 'navigate' && isOnTheWeb(url)) return { type, url };
  if (type === 'waitForElement') return checkOf(intent);
  if (leftOut.has(type)) return undefined;
  if (type === 'close') return { type: 'tab', operation: 'close' };
  if (type === 'keyDown') return { type: 'press', key: [...modifiers, key === ' ' ? 'Space' : key].join('+') };
  if (!['click', 'doubleClick', 'hover', 'change'].includes(type))
    throw unusable(`Step ${number} of the recording is a “${type.slice(0, 50)}”, which a routine cannot do.`);
  if (button === 'back' || button === 'forward') return { type: 'history', move: button };
  const target = recordedTarget(intent);
  if (!target) throw unusable(`Step ${number} of the recording does not say which element it means.`);
  if (type === 'hover') return { type, target };
  if (type !== 'change') {
    const other = button === 'secondary' ? 'right' : button === 'auxiliary' ? 'middle' : undefined;
    const count = type === 'doubleClick' ? 2 : undefined;
    return { type: 'click', target, button: other, count, ...(modifiers.length > 0 && { modifiers }) };
  }
  const file = /^C:\\fakepath\\(.+)/.exec(value)?.[1];
  if (file) return { type: 'upload', target, files: [{ id: file, name: file }] };
  const name = secrets.get(value);
  if (name) return { type: 'type', target, value: '', secret: { name, origin: URL.parse(tab.url)?.origin } };
  return { type: 'type', target, value };
}

function stepOf(action: Action, effects: Effect[] = []): Step {
  return { id: randomUUID(), action, effects };
}

/** The tab that an intent is in. Adds to `steps` how it comes to the front. */
function enterTab({ target = 'main', type }: Intent, tabs: Tab[], current: Tab, steps: Step[]): Tab {
  const known = target === current.name ? current : tabs.find(({ name }) => name === target);
  if (known && known !== current) steps.push(stepOf({ type: 'tab', operation: 'select', tab: tabs.indexOf(known) }));
  if (known) return known;
  if (current.name !== 'main' && current.hasMoved) return Object.assign(current, { name: target, url: target });
  const opener = steps.findLast(({ action }) => action.type !== 'expect');
  if (type !== 'navigate' && opener && ['click', 'press'].includes(opener.action.type))
    opener.effects.push({ type: 'popup', url: withoutQuery(target) });
  else steps.push(stepOf({ type: 'tab', operation: 'open' }));
  const opened = { name: target, url: target };
  tabs.push(opened);
  return opened;
}

function stepsOf(intents: Intent[], secrets: Map<string, string>): { steps: Step[]; omitted: Intent[] } {
  const [steps, omitted]: [Step[], Intent[]] = [[], []];
  let tab: Tab = { name: intents.find(({ type }) => type === 'navigate')?.target ?? 'main', url: '' };
  const tabs = [tab];
  for (const intent of intents) {
    if (!actionOf(intent, tab, secrets)) {
      omitted.push(intent);
      continue;
    }
    tab = enterTab(intent, tabs, tab, steps);
    const action = actionOf(intent, tab, secrets) as Action;
    const arrival = intent.assertedEvents?.findLast(({ type }) => type === 'navigation');
    const isAwaited = arrival && action.type !== 'navigate';
    steps.push(stepOf(action, isAwaited ? [{ type: 'navigation', url: withoutQuery(arrival.url ?? '') }] : []));
    tab.url = [arrival?.url, intent.url].find(isOnTheWeb) ?? tab.url;
    tab.hasMoved = arrival !== undefined || action.type === 'navigate';
  }
  return { steps, omitted };
}

function stepNumbers(intents: Intent[]): string {
  return `step${intents.length > 1 ? 's' : ''} ${intents.map(({ number }) => number).join(', ')}`;
}

/** Where the file reads in two ways, and which was taken. */
function guessesIn(recorded: RecorderStep[]): string[] {
  const start = recorded.find(({ type }) => type === 'navigate')?.target;
  const elsewhere = recorded.findIndex(
    ({ target = 'main', selectors }) => selectors && ![start, 'main'].includes(target),
  );
  const ticks = recorded.flatMap((step, index) =>
    isDoubtfulTick(step)
      ? `Step ${index + 1} of the recording sets a field to “on”, which was taken for a tick. If it types or chooses that word, teach the step again.`
      : [],
  );
  const tab = `Step ${elsewhere + 1} of the recording was taken to be in another tab. Chrome notes a frame from another site in the same way, and a run stops at that.`;
  return elsewhere < 0 ? ticks : [...ticks, tab];
}

function warningsAbout(intents: Intent[], omitted: Intent[], secrets: Map<string, string>): string[] {
  const omissions = [...Map.groupBy(omitted, ({ type }) => type)].map(
    ([type, all]) => `Left out ${stepNumbers(all)} of the recording (${type}): ${leftOut.get(type)}.`,
  );
  const framed = intents.filter(({ value = '', frame = [] }) => secrets.has(value) && frame.length > 0);
  const inFrames = framed.map(
    ({ number }) =>
      `Step ${number} of the recording types a secret in a frame, whose origin the file does not give. If that is not the page’s own, teach the step again.`,
  );
  const placed = intents.filter((intent) => !omitted.includes(intent) && isOnlyPlaced(intent));
  const byPlace =
    placed.length > 0
      ? `In ${stepNumbers(placed)} of the recording, an element is known only by its place in the page. If the page or its list changes, a run takes whatever stands there.`
      : [];
  const confirmation =
    'A recording holds no dialogs, and does not say how the site confirms its work. Add a check at the end, so that a run notices a refusal.';
  return [...omissions, ...inFrames, byPlace, confirmation].flat();
}

export function readRecording(file: RecorderFile, description = file.title.trim()): Imported {
  if (!description) throw unusable('The recording has no title. Give it a description.');
  const intents = intentsOf(file.steps);
  const values = intents.flatMap((intent) => (intent.type === 'change' && takesSecret(intent) && intent.value) || []);
  const secrets = new Map(values.map((value) => [value, randomUUID()]));
  const { steps, omitted } = stepsOf(intents, secrets);
  const hidden = mapTexts(steps, redactor(values, { lenient: true }));
  const [first] = hidden;
  if (first?.action.type !== 'navigate')
    throw unusable('The recording must begin by opening an http or https address.');
  const lesson = learnRoutine({
    ...{ id: first.id, startUrl: first.action.url, startedAt: new Date().toISOString() },
    description: withSecretSlots(description, secrets),
    steps: hidden.map((step) => ({ step })),
  });
  const warnings = [...guessesIn(file.steps), ...warningsAbout(intents, omitted, secrets)];
  return { lesson, tags: [], pictures: new Map(), warnings };
}
