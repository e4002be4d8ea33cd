import { randomUUID } from 'node:crypto';
import type { AgentCall, AgentTask, AgentTurn, CallResult, Notice } from '@watch-and-learn/contracts';
import { returnsPageText } from './browser-tools.ts';
import { clip, latestWithin } from './clip.ts';

const turnsBudget = 120_000;
const noticesBudget = 45_000;
const stepListBudget = 6_000;
const readsPerTurn = 4;

export function tell(task: AgentTask, ...notices: Notice[]): AgentTask {
  return { ...task, notices: latestWithin([...task.notices, ...notices], noticesBudget) };
}

export function listSteps(summaries: string[]): string {
  const kept = latestWithin(summaries, stepListBudget);
  const leftOut = summaries.length - kept.length;
  return [...(leftOut > 0 ? [`[${leftOut} earlier steps left out]`] : []), ...kept].join('\n');
}

/** `note` says what a command or routine had done before it handed over. */
export function newAgentTask(goal: string, note?: string): AgentTask {
  const handover: Notice = {
    from: 'system',
    text: 'Part of this run was done without you, as recorded here. Go on from the page as it is, and repeat nothing that is done.',
    quoted: clip(note ?? '', stepListBudget),
  };
  return {
    kind: 'agent',
    id: randomUUID(),
    goal,
    turns: [],
    notices: note ? [handover] : [],
    iterations: 0,
    failures: [],
    challenged: false,
  };
}

export function nextCall(task: AgentTask): AgentCall | undefined {
  return task.turns.at(-1)?.calls.find(({ result }) => !result);
}

/** The same for a call however often it is taken up, so that its action happens once. */
export function callKey(task: AgentTask, call: AgentCall): string {
  return `${task.id}.${task.iterations}.${task.turns.at(-1)?.calls.indexOf(call)}`;
}

/** What the person has written in this run, oldest first. */
export function personsMessages({ goal, turns, notices }: AgentTask): string[] {
  const told = [...turns.flatMap((turn) => turn.notices), ...notices];
  return [goal, ...told.flatMap(({ from, text }) => (from === 'person' ? text : []))];
}

function mapLastCalls(task: AgentTask, change: (call: AgentCall) => AgentCall): AgentTask {
  const last = task.turns.at(-1);
  return last ? { ...task, turns: task.turns.with(-1, { ...last, calls: last.calls.map(change) }) } : task;
}

export function answerCall(task: AgentTask, result: CallResult): AgentTask {
  const next = nextCall(task);
  const settled = { ...task, routine: undefined, confirmation: undefined, agreedRoutineRisk: undefined };
  return mapLastCalls(settled, (call) => (call === next ? { ...call, result } : call));
}

/** The provider insists on a result for every call, made or not. */
export function skipCalls(task: AgentTask, because: string): AgentTask {
  const result: CallResult = { status: 'skipped', text: `Skipped, because ${because}.` };
  return mapLastCalls({ ...task, confirmation: undefined }, (call) => (call.result ? call : { ...call, result }));
}

function forgetPageText(call: AgentCall): AgentCall {
  return returnsPageText(call) && call.result?.status === 'done'
    ? { ...call, result: { status: 'done', text: 'Done. What it showed is no longer kept.' } }
    : call;
}

/** Keeps the person's messages and a list of the steps. Drops half at once, as each drop spoils the provider's cache. */
function dropOldTurns(turns: AgentTurn[]): AgentTurn[] {
  if (JSON.stringify(turns).length <= turnsBudget) return turns;
  const kept = latestWithin(turns, turnsBudget / 2);
  const dropped = turns.slice(0, -kept.length);
  if (dropped.length === 0) return turns;
  const digest: Notice = {
    from: 'system',
    text: 'Your earlier turns were dropped for room. These were their calls.',
    quoted: listSteps(
      dropped.flatMap(({ calls }) => calls.map(({ summary, result }) => `${summary}: ${result?.status}`)),
    ),
  };
  const earlier = [...dropped.flatMap(({ notices }) => notices), digest];
  return kept.map((turn, index) =>
    index === 0 ? { ...turn, notices: latestWithin([...earlier, ...turn.notices], noticesBudget) } : turn,
  );
}

/** The newest turn is never dropped, so what it may read has its own limit. */
function limitReads(calls: AgentCall[]): AgentCall[] {
  const excess = calls.filter(returnsPageText).slice(readsPerTurn);
  const result: CallResult = { status: 'skipped', text: `Skipped: a turn may read the page ${readsPerTurn} times.` };
  return calls.map((call) => (excess.includes(call) ? { ...call, result } : call));
}

export function addTurn(task: AgentTask, reply: Omit<AgentTurn, 'notices'>): AgentTask {
  const turns = [
    ...mapLastCalls(task, forgetPageText).turns,
    { ...reply, calls: limitReads(reply.calls), notices: task.notices },
  ];
  return { ...task, turns: dropOldTurns(turns), notices: [], iterations: task.iterations + 1 };
}
