import type { EventEmitter } from 'node:events';
import type {
  ActionResult,
  Controller,
  Demonstration,
  Intent,
  MarkedOutput,
  MarkOutputRequest,
  OutputPreview,
  PageElement,
  PodAction,
  PodEventBody,
  PodRecording,
  PodSecret,
  PreviewOutputRequest,
  ReadRecordingRequest,
  ReadTrailRequest,
  Redact,
  StartTrailRequest,
  Trail,
  Survey,
  SurveyRequest,
} from '@watch-and-learn/contracts';
import type { BrowserContext, Page } from 'playwright-core';
import type { SideChannel } from './chromium/side-channel.ts';
import type { Files } from './files/index.ts';

export interface OpenDialog {
  page: Page;
  type: string;
  message: string;
}

export interface TabEvents {
  /** Another tab or popup came to the front, by anyone's doing. */
  switched: [page: Page];
  dialogOpened: [dialog: OpenDialog];
  /** Answered by anyone, in Chromium's own dialog too. */
  dialogClosed: [dialog: OpenDialog, answer: { accept: boolean; value?: string }];
}

export interface Tabs {
  readonly context: BrowserContext;
  readonly events: EventEmitter<TabEvents>;
  /** The tab or popup in front. There is always one. */
  current(): Page;
  select(page: Page): Promise<void>;
  /** In the current tab. Throws an `ActionFailure` that says why an address neither opened nor began a download. */
  navigate(url: string, signal: AbortSignal): Promise<void>;
  /** While one is open, its page runs no script: anything evaluated there hangs. */
  dialog(): OpenDialog | undefined;
  answerDialog(accept: boolean, value?: string): Promise<void>;
}

export interface Frame {
  jpeg: Buffer;
  capturedAt: number;
}

export interface Screen {
  /** What was on the screen at that time (as `Date.now()`), unmasked; nothing beyond the ring buffer. */
  frameAt(time: number): Promise<Frame | undefined>;
  /** Brings the newest frame up to date. */
  catchUp(): Promise<void>;
}

export type Performed = Omit<ActionResult, 'page'>;
export type StepRequest = Extract<PodAction, { kind: 'step' }>;
export type ToolRequest = Extract<PodAction, { kind: 'tool' }>;

export interface Hands {
  /** Whose input reaches the browser. */
  readonly hand: Controller;
  /** When the person last pressed a key or button, anywhere on the screen. */
  readonly pressedAt: number;
  /** What the clipboard holds came from the person's computer, so no step copied it. */
  readonly broughtClipboard: boolean;
}

export interface StepsOptions {
  tabs: Tabs;
  channel: SideChannel;
  screen: Screen;
  hands: Hands;
  files: Files;
  emit: (event: PodEventBody) => void;
}

/** All that reads pages as steps, or plays steps on them. */
export interface Steps {
  /** Resolves once what is done in the tab is recorded. */
  watching(page: Page): Promise<void>;
  /** Never throws for what a page does: that is a `failure`. Returns promptly once `signal` aborts. */
  perform(request: StepRequest, signal: AbortSignal): Promise<Performed>;
  /** Runs a browser tool through `call`, records it as steps, and adds its `action` and `frame` to the result. */
  witness(request: ToolRequest, call: () => Promise<Performed>): Promise<Performed>;
  elements(): Promise<PageElement[]>;
  intents(action: PodAction): Promise<Intent[]>;
  survey(request: SurveyRequest): Promise<Survey>;
  /** Emits what the person has half done, such as text still being typed. */
  flush(): Promise<void>;
  recording(): PodRecording | undefined;
  startRecording(maxSteps?: number): Promise<PodRecording>;
  readRecording(request: ReadRecordingRequest): Promise<Demonstration>;
  taughtSecrets(names: string[]): PodSecret[];
  endRecording(): void;
  outputs: {
    preview(request: PreviewOutputRequest): Promise<OutputPreview>;
    mark(request: MarkOutputRequest): Promise<MarkedOutput>;
    unmark(name: string): Promise<void>;
  };
  /** A recording goes first: there is no trail beside one. */
  startTrail(request: StartTrailRequest): Promise<void>;
  readTrail(request: ReadTrailRequest): Promise<Trail>;
  endTrail(runId: string): void;
  keepSecrets(secrets: PodSecret[]): void;
  /** Removes known secret values, and what secret fields hold now. For all text that leaves the process. */
  redact(text: string, options?: { lenient?: boolean }): Promise<string>;
  /** The same for several texts, with one look at the fields. Take it after the texts have been read. */
  redactor(): Promise<Redact>;
  /** Without a look at the fields: for text that has been through `redact` before. */
  redactKnown(text: string): string;
  /** The screen now, with secret fields masked, in base64. */
  maskedScreenshot(): Promise<string | undefined>;
}
