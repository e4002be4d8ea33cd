import type { Action, Bounds } from '@watch-and-learn/contracts';
import type { Offer } from './reading/finding.ts';

/** Globals of the isolated world, which the page's own scripts cannot see. */
export const reportBinding = 'watchAndLearnReport';
export const apiGlobal = 'watchAndLearn';

/** What the clipboard holds once the player has emptied it. */
export const emptied = '\u200b';

export interface Point {
  x: number;
  y: number;
}

/** Where a tab's viewport is on the screen, and how many screen pixels one CSS pixel takes. */
export interface Viewport extends Point {
  scale: number;
}

/** One document's layout at one moment. `viewport` means something only in a top frame. */
export interface View {
  viewport: Viewport;
  secretBoxes: Bounds[];
}

/** Something the person did. Its target's bounds are in the frame's own coordinates. */
export interface Gesture {
  /** A later gesture with the same key corrects this one. */
  key: string;
  action: Action;
  /** The value of a `type` action must not leave the process. */
  secret?: boolean;
  /** It only takes the focus out of a field, which a next step in another field does too. */
  leavesField?: boolean;
  /** The focus had to be moved to its target first. */
  needsFocus?: boolean;
  /** From when on the page's reactions are due to it. */
  since: number;
  time: number;
  view: View;
}

export interface PageText {
  text: string;
  /**
   * `notice`: a status line, toast or alert. `item`: in a control, list or table. The last three are no lines:
   * a `form` by where it posts, and an invalid `field` or a `password` field by its caption.
   */
  place: 'notice' | 'item' | 'prose' | 'form' | 'field' | 'password';
  /** By its markup. `red` and `green` are by colour alone, and `urgent` is an alert with no other mark. */
  tone?: 'error' | 'success' | 'red' | 'green' | 'urgent';
}

export type PageMessage =
  | { kind: 'ready'; url: string; origin: string }
  | { kind: 'input'; time: number }
  | { kind: 'gesture'; gesture: Gesture }
  | { kind: 'withdrawn'; key: string }
  | { kind: 'texts'; time: number; appeared: PageText[]; initial: boolean }
  | { kind: 'scripted-traversal' }
  | { kind: 'download-asked'; time: number }
  | { kind: 'copied'; offer: Offer; selectedSince: number; time: number }
  | { kind: 'script-copied'; time: number }
  | { kind: 'pasted'; text: string }
  | { kind: 'pointed'; event: string; handle: number };

/** Where to click an element, or why it cannot be clicked now. */
export type Aim = { point: Point } | { obstacle: string } | { gone: true };
