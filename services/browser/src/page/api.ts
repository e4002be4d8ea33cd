import { aim, aimInPlace, aimThrough, drawn, isBehindItsEditor, reaches } from './aim.ts';
import { findDay } from './calendar/days.ts';
import { reportAppearances, watchTexts } from './capture/appearances.ts';
import { watchHovers } from './capture/hovers.ts';
import { awaitPoint, listen, mute } from './capture/listen.ts';
import { finishWork, report } from './capture/report.ts';
import { forgetTyping } from './capture/typing.ts';
import { endGuard, guardClick } from './click-guard.ts';
import { describe } from './describe.ts';
import { focusedElement } from './dom.ts';
import { focus, pick, selectContent, selectOptions, stateOf } from './fields.ts';
import { cancelChooser, expectFiles, noteChooser, tookFiles } from './file-fields.ts';
import { findCandidates, listElements, nearMisses } from './find.ts';
import { hasCaptcha, isBehindCaptcha, readGate } from './gates.ts';
import { elementOf, handleOf } from './handles.ts';
import { enteredSoFar, lastEnteredAt, notHeld, watchEntering } from './lists/entered.ts';
import { readLeaf, scrollList } from './lists/leaves.ts';
import { findInEntry } from './lists/positions.ts';
import { readOffers } from './lists/suggestions.ts';
import { watchChanges } from './reading/changes.ts';
import { beginErrand, endErrand, selectedSince } from './reading/copies.ts';
import { findReading, offersAt, offersInSelection } from './reading/offers.ts';
import { cookieWalls, holdsEntries, isInert, overlaysOver, readAsOverlay } from './overlays.ts';
import { findRecorded } from './recorded.ts';
import { scroll } from './scroll.ts';
import { codeBoxes, secretValues } from './secret-fields.ts';
import { insertSecret } from './secret-input.ts';
import { allTexts, hideTexts, holdsSecrets } from './secret-texts.ts';
import { shownLines } from './shown-lines.ts';
import { heldBack, isWorking, listenForRejections, visibleSigns } from './signs.ts';
import { visibleTexts } from './texts.ts';
import { triggerOf } from './triggers.ts';
import { frameOwner, view, viewport } from './view.ts';
import { approachOnto, beginDrag, hasDropped, steer } from './widgets/dropping.ts';
import { paste } from './widgets/editors.ts';
import { awaitsHover, hoverHosts, hoverPoint } from './widgets/hover-hosts.ts';
import { gaugeSlider, readSlider } from './widgets/sliders.ts';
import { pointIn } from './widgets/workspaces.ts';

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
  ...{ beginErrand, endErrand, findReading, offersAt, offersInSelection, selectedSince },
  ...{ cancelChooser, expectFiles, noteChooser, tookFiles },
  cookieWalls,
  drawn,
  endGuard,
  findCandidates,
  findRecorded,
  handleOf,
  hasCaptcha,
  heldBack,
  hasDropped,
  hideTexts,
  hoverHosts,
  steer,
  holdsEntries,
  holdsSecrets,
  isWorking,
  listElements,
  mute,
  nearMisses,
  readGate,
  readAsOverlay,
  scroll,
  secretValues,
  shownLines,
  view,
  viewport,
  visibleSigns,
  visibleTexts,
  ...{ enteredSoFar, findDay, findInEntry, lastEnteredAt, notHeld, readLeaf, readOffers, scrollList },
  aim: byHandle(aim),
  aimThrough: byHandle(aimThrough),
  aimInPlace: byHandle(aimInPlace),
  approachOnto: byHandle(approachOnto),
  awaitsHover: byHandle(awaitsHover),
  beginDrag: byHandle(beginDrag),
  gaugeSlider: byHandle(gaugeSlider),
  hoverPoint: byHandle(hoverPoint),
  paste: byHandle(paste),
  pointIn: byHandle(pointIn),
  readSlider: byHandle(readSlider),
  codeBoxes: byHandle((element) => codeBoxes(element)?.map(handleOf)),
  describe: byHandle(describe),
  focus: byHandle(focus),
  frameOwner: byHandle(frameOwner),
  guardClick: byHandle(guardClick),
  insertSecret: byHandle(insertSecret),
  isBehindCaptcha: byHandle(isBehindCaptcha),
  isBehindItsEditor: byHandle(isBehindItsEditor),
  isInert: byHandle(isInert),
  overlaysOver: byHandle(overlaysOver),
  pick: byHandle(pick),
  reaches: byHandle(reaches),
  selectContent: byHandle(selectContent),
  selectOptions: byHandle(selectOptions),
  stateOf: byHandle(stateOf),
  triggerOf: byHandle(triggerOf),
  start(): void {
    watchEntering();
    listen();
    watchChanges();
    listenForRejections();
    report({ kind: 'ready', url: location.href, origin });
  },
  setRecording(recording: boolean): void {
    forgetTyping();
    watchHovers(recording);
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
    finishWork();
    reportAppearances();
  },
};

export type PageApi = typeof api;
