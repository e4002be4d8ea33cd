import { listenForStrayClicks } from '../click-guard.ts';
import { eventTarget } from '../dom.ts';
import { handleOf } from '../handles.ts';
import { listenForCopies } from '../reading/copies.ts';
import { secretBoxes } from '../secret-fields.ts';
import { reportAppearances } from './appearances.ts';
import { chordOf } from './chords.ts';
import { forgetVisits, lookSoon, onHover } from './hovers.ts';
import { onKeyDown } from './keys.ts';
import { onClickByKey, onDoubleClick, onPointerDown, onRelease, onTravel } from './pointer.ts';
import { finishWork, report } from './report.ts';
import { onBeforeInput, onInput } from './typing.ts';

let toggleKeyAt = 0;
let muted = false;

/** The player reports its own steps, and describing them a second time would slow it down. */
export function mute(value: boolean): void {
  muted = value;
}

function begin(): void {
  finishWork();
  reportAppearances();
  report({ kind: 'input', time: Date.now() });
}

const handlers: { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type]) => void } = {
  pointerdown(event) {
    begin();
    toggleKeyAt = 0;
    onPointerDown(event);
    forgetVisits();
  },
  pointermove(event) {
    onHover(event);
    if (event.buttons === 1) onTravel(event);
  },
  dragstart: onTravel,
  pointerup(event) {
    onRelease(event);
    forgetVisits();
  },
  drop: onRelease,
  dragend: onRelease,
  transitionend: lookSoon,
  animationend: lookSoon,
  dblclick: onDoubleClick,
  keydown(event) {
    if (!chordOf(event)) return;
    begin();
    toggleKeyAt = /^( $|Arrow)/.test(event.key) ? Date.now() : 0;
    onKeyDown(event);
    forgetVisits();
  },
  click(event) {
    if (Date.now() - toggleKeyAt < 2000) onClickByKey(event);
  },
  beforeinput: onBeforeInput,
  paste: onBeforeInput,
  cut: onBeforeInput,
  input(event) {
    report({ kind: 'input', time: Date.now() });
    onInput(event);
  },
  pagehide: finishWork,
};

function onEvent(event: Event): void {
  if (!event.isTrusted) return;
  // Even when muted, a password field must be known as one before a click can unmask it.
  if (muted && event.type === 'pointerdown') secretBoxes();
  if (!muted) (handlers[event.type as keyof WindowEventMap] as (event: Event) => void)(event);
}

function onPoint(event: Event): void {
  const element = eventTarget(event);
  if (element) report({ kind: 'pointed', event: event.type, handle: handleOf(element) });
}

let pointEvent: string | undefined;

/** Reports the element that gets this event. Its name is random and serves once, so a page cannot send it first. */
export function awaitPoint(event: string): void {
  if (pointEvent) removeEventListener(pointEvent, onPoint, { capture: true });
  pointEvent = event;
  addEventListener(event, onPoint, { capture: true, once: true });
}

function onNavigate(event: NavigateEvent): void {
  if (event.isTrusted && event.downloadRequest !== null) report({ kind: 'download-asked', time: Date.now() });
  if (event.isTrusted && event.navigationType === 'traverse' && !event.userInitiated) {
    report({ kind: 'scripted-traversal' });
  }
}

function addListeners(): void {
  listenForStrayClicks();
  listenForCopies();
  for (const type of Object.keys(handlers)) addEventListener(type, onEvent, { capture: true, passive: true });
  navigation.addEventListener('navigate', onNavigate);
}

export function listen(): void {
  addListeners();
  // `document.open()`, with which editors fill their frames, removes every listener.
  new MutationObserver(addListeners).observe(document, { childList: true });
}
