import type { Download } from '../../files/downloads.ts';
import type { PageText } from '../../page/protocol.ts';
import type { Verdict } from './answers.ts';

/** How many bytes of a request's body are kept. */
export const longestBody = 20_000;
/** A longer answer is data, and is not read for a verdict. */
export const longestAnswer = 200_000;

export const socketMethod = 'SOCKET';
export const storageMethod = 'STORAGE';
/** Of a message over a socket, until something comes back. */
export const unansweredStatus = 101;

interface Base {
  time: number;
  /** Stands for the tab where it happened. */
  tab: object | undefined;
}

export interface Exchange extends Base {
  kind: 'request';
  method: string;
  url: string;
  /** The beginning of it. */
  body: string;
  /** It loads a page or a frame. */
  document: boolean;
  sameSite: boolean;
  /** Nobody had just done anything on the page that sent it. */
  unprompted: boolean;
  /** Equal for the rounds of a poll or a heartbeat. */
  signature: string;
  status?: number;
  verdict?: Verdict;
  error?: string;
  endedAt?: number;
}

export interface Arrival extends Base {
  kind: 'navigation';
  url: string;
  from: string;
  newDocument: boolean;
}

export interface Appearance extends Base, PageText {
  kind: 'text';
  /** It came with its document. */
  initial: boolean;
  /** That document is in a frame. */
  framed?: boolean;
}

export type Happening =
  | Exchange
  | Arrival
  | Appearance
  | (Base & { kind: 'dialog'; message: string })
  | (Base & { kind: 'download'; download: Download })
  | (Base & { kind: 'popup'; url: string });

export function isWrite({ method }: { method: string }): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}

export function isHttp({ method }: { method: string }): boolean {
  return method !== socketMethod && method !== storageMethod;
}

/** A write that leaves the browser. */
export function isSentWrite(request: { method: string }): boolean {
  return isWrite(request) && request.method !== storageMethod;
}

export function ofKind<Kind extends Happening['kind']>(
  happenings: Happening[],
  kind: Kind,
): Extract<Happening, { kind: Kind }>[] {
  return happenings.filter((each): each is Extract<Happening, { kind: Kind }> => each.kind === kind);
}
