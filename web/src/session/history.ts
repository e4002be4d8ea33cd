import type { EventBody, FileRef, Run, RunStep, Session, SessionEvent, ShownStep } from '@watch-and-learn/contracts';

export type RunState = Omit<Run, 'steps'>;

export interface OpenRecording {
  id: string;
  steps: ShownStep[];
}

/** One block of the chat. `seq` is that of the event which began it. */
export type Entry = { seq: number } & (
  | { kind: 'message'; role: 'user' | 'assistant'; text: string; runId: string }
  | { kind: 'run-steps'; runId: string; steps: RunStep[] }
  | { kind: 'client-steps'; steps: RunStep[] }
  | { kind: 'outcome'; runId: string }
  | { kind: 'attached'; files: FileRef[] }
  | { kind: 'download'; file: FileRef }
  | { kind: 'failed-download'; message: string }
  | { kind: 'by-hand'; steps: ShownStep[] }
  | { kind: 'recording'; steps: ShownStep[]; routine?: { id: string; description: string }; interrupted?: boolean }
);

export interface History {
  seq: number;
  session?: Session;
  entries: Entry[];
  runs: Record<string, RunState>;
  /** The run that is not over yet. */
  activeRun?: RunState;
  recording?: OpenRecording;
}

export const emptyHistory: History = { seq: 0, entries: [], runs: {} };

type EventOf<Type extends EventBody['type']> = Extract<SessionEvent, { type: Type }>;

/** Folds a session's events into what its page shows. An event seen before changes nothing. */
export function applyEvent(history: History, event: SessionEvent): History {
  return event.seq <= history.seq ? history : { ...history, ...changesFrom(history, event), seq: event.seq };
}

function changesFrom(history: History, event: SessionEvent): Partial<History> {
  const { entries, recording } = history;
  switch (event.type) {
    case 'session.updated':
      return { session: event.session };
    case 'message':
      return { entries: withMessage(entries, event) };
    case 'run.updated':
      return runChanges(history, event);
    case 'run.step':
      return { entries: withRunStep(entries, event) };
    case 'run.deleted':
      return { entries: entries.filter((entry) => !('runId' in entry) || entry.runId !== event.runId) };
    case 'client.step':
      return { entries: withClientStep(entries, event) };
    case 'files.attached':
      return { entries: [...entries, { kind: 'attached', seq: event.seq, files: event.files }] };
    case 'download.finished':
      return { entries: [...entries, { kind: 'download', seq: event.seq, file: event.file }] };
    case 'download.failed':
      return { entries: [...entries, { kind: 'failed-download', seq: event.seq, message: event.message }] };
    case 'person.step':
      return { entries: withStepByHand(entries, event) };
    case 'recording.started':
      return { recording: { id: event.recordingId, steps: [] } };
    case 'recording.step':
      if (recording?.id !== event.recordingId) return {};
      return { recording: { ...recording, steps: upsert(recording.steps, event.step) } };
    case 'step.withdrawn':
      return withoutStep(history, event.stepId);
    case 'recording.ended':
      if (recording?.id !== event.recordingId) return {};
      return {
        recording: undefined,
        entries: [
          ...entries,
          {
            kind: 'recording',
            seq: event.seq,
            steps: recording.steps,
            routine: event.routine,
            interrupted: event.interrupted,
          },
        ],
      };
    default:
      return {};
  }
}

function upsert<Step extends { id: string }>(steps: Step[], step: Step): Step[] {
  const index = steps.findIndex(({ id }) => id === step.id);
  return index < 0 ? [...steps, step] : steps.with(index, step);
}

function withMessage(entries: Entry[], { seq, role, text, runId }: EventOf<'message'>): Entry[] {
  const message: Entry = { kind: 'message', seq, role, text, runId };
  const last = entries.at(-1);
  const followsItsOutcome = last?.kind === 'outcome' && last.runId === runId;
  return followsItsOutcome ? entries.toSpliced(-1, 0, message) : [...entries, message];
}

function runChanges(history: History, { seq, run }: EventOf<'run.updated'>): Partial<History> {
  const runs = { ...history.runs, [run.id]: run };
  if (!run.finishedAt) return { runs, activeRun: run };
  if (history.runs[run.id]?.finishedAt) return { runs };
  return {
    runs,
    activeRun: history.activeRun?.id === run.id ? undefined : history.activeRun,
    entries: [...history.entries, { kind: 'outcome', seq, runId: run.id }],
  };
}

function withRunStep(entries: Entry[], { seq, runId, step }: EventOf<'run.step'>): Entry[] {
  const index = entries.findLastIndex(
    (entry) => entry.kind === 'run-steps' && entry.runId === runId && has(entry.steps, step.id),
  );
  // With no block that shows the step already, -1 stands for the last block.
  const block = entries.at(index);
  return block?.kind === 'run-steps' && block.runId === runId
    ? entries.with(index, { ...block, steps: upsert(block.steps, step) })
    : [...entries, { kind: 'run-steps', seq, runId, steps: [step] }];
}

function withClientStep(entries: Entry[], { seq, step }: EventOf<'client.step'>): Entry[] {
  const block = entries.at(-1);
  return block?.kind === 'client-steps'
    ? entries.with(-1, { ...block, steps: [...block.steps, step] })
    : [...entries, { kind: 'client-steps', seq, steps: [step] }];
}

function withStepByHand(entries: Entry[], { seq, step }: EventOf<'person.step'>): Entry[] {
  const index = entries.findLastIndex((entry) => entry.kind === 'by-hand' && has(entry.steps, step.id));
  const block = entries.at(index);
  return block?.kind === 'by-hand'
    ? entries.with(index, { ...block, steps: upsert(block.steps, step) })
    : [...entries, { kind: 'by-hand', seq, steps: [step] }];
}

function has(steps: { id: string }[], stepId: string): boolean {
  return steps.some(({ id }) => id === stepId);
}

function withoutStep({ entries, recording }: History, stepId: string): Partial<History> {
  const others = (steps: ShownStep[]): ShownStep[] => steps.filter(({ id }) => id !== stepId);
  return {
    recording: recording && { ...recording, steps: others(recording.steps) },
    entries: entries.flatMap((entry) => {
      if (entry.kind !== 'by-hand' || !has(entry.steps, stepId)) return entry;
      return entry.steps.length > 1 ? { ...entry, steps: others(entry.steps) } : [];
    }),
  };
}
