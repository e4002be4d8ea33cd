import type {
  ActionResult,
  Failure,
  Intent,
  Observation,
  PageElement,
  PodAction,
  PodState,
  Run,
  RunStep,
  SavedSecret,
  Step,
  Suggestion,
  Survey,
  SurveyRequest,
  Tool,
  Usage,
  WaitingFor,
} from '@watch-and-learn/contracts';
import type { FileSource } from '../files/run-files.ts';
import type { RepairParts } from '../routines/repair/by-model.ts';

/** Something said or done in the session. `hand` is a step by the person; `step` is one by an earlier run. */
export interface HistoryEntry {
  role: 'user' | 'assistant' | 'hand' | 'step';
  text: string;
}

export type StepMarks = Pick<RunStep, 'repairedBy' | 'skippedBecause'>;

/**
 * What a task may use to take one step. Any call may throw because the run was stopped or paused or
 * its browser is gone: let that through, and the step is taken again from the saved task if the run goes on.
 */
export interface RunContext {
  readonly ownerId: string;
  /** Aborted by a stop or a takeover. */
  readonly signal: AbortSignal;
  readonly repairParts: RepairParts;
  readonly files: FileSource;
  state(): Promise<PodState>;
  observe(): Promise<Observation>;
  elements(): Promise<PageElement[]>;
  tools(): Promise<Tool[]>;
  /**
   * Shows a step and performs it at most once: the same `key` again gets the first result. So derive
   * the key from the saved task (its id, position and attempt). `summary` must hold no secret. `marks` are shown
   * if it works.
   */
  act(key: string, summary: string, action: PodAction, marks?: StepMarks): Promise<ActionResult>;
  survey(request: SurveyRequest): Promise<Survey>;
  /** What the action would do, going by the page as it is. */
  intents(action: PodAction): Promise<Intent[]>;
  /** The owner's, without their values. */
  savedSecrets(): Promise<SavedSecret[]>;
  /** Gives one to the browser process for the next action, and returns the name under which it is held there. */
  handOver(saved: SavedSecret, limits: { secretFieldsOnly: boolean }): Promise<string>;
  /** Removes the owner's saved secrets from what was stored before they were saved. All else here is without them. */
  conceal<Value>(value: Value): Promise<Value>;
  /** Shows a step that the run leaves out, such as one that the person did. */
  skip(key: string, summary: string, marks?: StepMarks): Promise<void>;
  /** The session before this run, oldest first; only its end if it is long. */
  history(): Promise<HistoryEntry[]>;
  addUsage(usage: Usage): Promise<void>;
  noteNewVersion(newVersion: Run['newVersion']): Promise<void>;
}

/** What a task is told when its run goes on after waiting. */
export interface Resumption {
  /** Why it had waited. With `control`, the task itself did not ask to. */
  waitedFor: WaitingFor;
  /** The person's answer. For a secret, the name under which the browser process now holds it. */
  text?: string;
  /** What the person did by hand meanwhile, in order. */
  handSteps: Step[];
}

/** How one step of a task ended. The engine saves `task` before it asks for the next. */
export type Progress<SomeTask> =
  | { status: 'continue'; task: SomeTask; outputs?: Record<string, unknown> }
  | { status: 'waiting'; task: SomeTask; waitingFor: WaitingFor }
  | { status: 'succeeded'; message: string; outputs?: Record<string, unknown> }
  | { status: 'failed'; error: Failure; suggestions?: Suggestion[] }
  /** Nothing is half done, but this way cannot go on. The model takes over, told `note`; with none, the run fails. */
  | { status: 'stuck'; error: Failure; note: string };
