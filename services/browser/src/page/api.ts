import { aim, aimThrough, isBehindItsEditor, reaches } from './aim.ts';
import { reportAppearances, watchTexts } from './capture/appearances.ts';
import { awaitPoint, listen, mute } from './capture/listen.ts';
import { catchUp, report } from './capture/report.ts';
import { forgetTyping } from './capture/typing.ts';
import { endGuard, guardClick } from './click-guard.ts';
import { describe } from './describe.ts';
import { focusedElement } from './dom.ts';
import { focus, pick, selectContent, selectOptions, stateOf } from './fields.ts';
import { findCandidates, listElements, nearMisses } from './find.ts';
import { elementOf, handleOf } from './handles.ts';
import { scroll } from './scroll.ts';
import { codeBoxes, secretValues } from './secret-fields.ts';
import { insertSecret } from './secret-input.ts';
import { allTexts, hideTexts, holdsSecrets } from './secret-texts.ts';
import { visibleTexts } from './texts.ts';
import { triggerOf } from './triggers.ts';
import { frameOwner, view, viewport } from './view.ts';

/** Takes a handle in place of the element, and gives nothing once the element is gone. */
function byHandle<Rest extends unknown[], Result>(
  use: (element: Element, ...rest: Rest) => Result,
): (handle: number, ...rest: Rest) => Result | undefined {
  return (handle, ...rest) => {
    const element = elementOf(handle);
    return element && use(element, ...rest);
  };
}

/** All that the browser process may ask of a document. */
export const api = {
  allTexts,
  awaitPoint,
  endGuard,
  findCandidates,
  handleOf,
  hideTexts,
  holdsSecrets,
  listElements,
  mute,
  nearMisses,
  scroll,
  secretValues,
  view,
  viewport,
  visibleTexts,
  aim: byHandle(aim),
  aimThrough: byHandle(aimThrough),
  codeBoxes: byHandle((element) => codeBoxes(element)?.map(handleOf)),
  describe: byHandle(describe),
  focus: byHandle(focus),
  frameOwner: byHandle(frameOwner),
  guardClick: byHandle(guardClick),
  insertSecret: byHandle(insertSecret),
  isBehindItsEditor: byHandle(isBehindItsEditor),
  pick: byHandle(pick),
  reaches: byHandle(reaches),
  selectContent: byHandle(selectContent),
  selectOptions: byHandle(selectOptions),
  stateOf: byHandle(stateOf),
  triggerOf: byHandle(triggerOf),
  start(): void {
    listen();
    report({ kind: 'ready', url: location.href, origin });
  },
  watchTexts(recording: boolean): void {
    forgetTyping();
    watchTexts(recording);
  },
  blur(): void {
    const element = focusedElement();
    if (element instanceof HTMLElement) element.blur();
  },
  readyState: (): DocumentReadyState => document.readyState,
  focused(): number | undefined {
    const element = focusedElement();
    return element && !element.matches('body, iframe, frame') ? handleOf(element) : undefined;
  },
  flush(): void {
    catchUp();
    reportAppearances();
  },
};

export type PageApi = typeof api;
