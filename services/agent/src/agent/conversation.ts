import { randomUUID } from 'node:crypto';
import type { AgentCall, AgentTask, AgentTurn, CallResult, Notice, Step } from '@watch-and-learn/contracts';
import { answersHalt, resumeRoutine } from '../routines/replay/index.ts';
import { summarizeStep } from '../routines/step-summary.ts';
import { saysNo, saysYes } from '../routines/wording/english.ts';
import type { Resumption } from '../runs/context.ts';
import { returnsPageText } from './browser-tools.ts';
import { clip, latestWithin } from './clip.ts';

const turnsBudget = 120_000;
const noticesBudget = 45_000;
const stepListBudget = 6_000;
const readsPerTurn = 4;

export function tell(task: AgentTask, ...notices: Notice[]): AgentTask {
  return { ...task, notices: latestWithin([...task.notices, ...notices], noticesBudget) };
}

function listSteps(summaries: string[]): string {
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

function abandonRoutine(task: AgentTask): AgentTask {
  if (!task.routine) return task;
  return answerCall(task, {
    status: 'skipped',
    text: `The routine was broken off after ${task.routine.position} of its steps, because the person sent a message. Calling it again would repeat those.`,
  });
}

/** Takes in a message that the person sent during the run. */
export function steerAgent(task: AgentTask, text: string): AgentTask {
  return tell(skipCalls(abandonRoutine(task), 'the person sent a message'), { from: 'person', text });
}

function handNotice(handSteps: Step[]): Notice {
  if (handSteps.length === 0) {
    return { from: 'system', text: 'The run was paused and has been resumed. No step by hand was seen meanwhile.' };
  }
  return {
    from: 'system',
    text: 'The run was paused and has been resumed. Meanwhile the person did this by hand; do not repeat it.',
    quoted: listSteps(handSteps.map(({ action }) => summarizeStep(action))),
  };
}

/** Only a plain yes agrees. With no answer and nothing done by hand, the question is put again. */
function answerConfirmation(task: AgentTask, { text, handSteps }: Resumption): AgentTask {
  const told = handSteps.length > 0 ? tell(task, handNotice(handSteps)) : task;
  const answer = text?.trim() ?? '';
  if (task.confirmation && saysYes(answer)) return { ...told, confirmation: { ...task.confirmation, stage: 'agreed' } };
  if (!answer && handSteps.length === 0) return task;

  const how = saysNo(answer) ? 'said no. Do not do it in any other way' : 'did not say yes';
  const progress = task.routine ? ` The routine was broken off before that, after ${task.routine.position} steps.` : '';
  const refused = answerCall(told, {
    status: 'skipped',
    text: `Not done: the person was asked, and ${how}.${progress}`,
  });
  const skipped = skipCalls(refused, 'the person did not agree');
  return answer && !saysNo(answer) ? steerAgent(skipped, answer) : skipped;
}

/** `text` is not the secret, but the name under which the browser process holds it. */
function answerForSecret(task: AgentTask, { waitedFor, text, handSteps }: Resumption): AgentTask {
  const told = handSteps.length > 0 ? tell(task, handNotice(handSteps)) : task;
  const [call, { parameter: name, origin }] = [nextCall(task), waitedFor];
  if (call && text && name && origin) {
    const given = { name, origin, heldAs: text, forCall: callKey(task, call) };
    return { ...told, givenSecrets: [...(task.givenSecrets ?? []), given] };
  }
  const result = 'Not typed: the person resumed without giving it. They may have typed it by hand: look at the page.';
  return skipCalls(answerCall(told, { status: 'skipped', text: result }), 'no secret was given');
}

export function resumeAgent(task: AgentTask, resumption: Resumption): AgentTask {
  const { waitedFor, handSteps } = resumption;
  if (waitedFor.reason === 'confirmation') return answerConfirmation(task, resumption);
  if (waitedFor.secret && !task.routine) return answerForSecret(task, resumption);
  const helped = handSteps.length > 0 || waitedFor.reason === 'help';
  const told = tell(helped ? { ...task, failures: [], challenged: false } : task, handNotice(handSteps));
  // A value is for the routine that asked, and may name a secret.
  const message = waitedFor.reason === 'value' ? undefined : resumption.text?.trim();
  if (task.routine) {
    if (message && !answersHalt(task.routine, message)) return steerAgent(told, message);
    return { ...told, confirmation: undefined, routine: resumeRoutine(task.routine, resumption) };
  }

  // The call that was next may have been in flight when the run paused.
  const interrupted = answerCall(told, {
    status: 'skipped',
    text: 'Interrupted, because the person took the controls. Check on the page whether it happened before you repeat it.',
  });
  const skipped = skipCalls(interrupted, 'the person took the controls');
  return message ? steerAgent(skipped, message) : skipped;
}
