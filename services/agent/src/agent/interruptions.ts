/** What the person does during a run: a message, an answer, or steps by hand. */
import type { AgentTask, Notice, Step } from '@watch-and-learn/contracts';
import { answersHalt, resumeRoutine } from '../routines/replay/index.ts';
import { summarizeStep } from '../routines/step-summary.ts';
import { saysNo, saysYes } from '../routines/wording/english.ts';
import type { Resumption } from '../runs/context.ts';
import { answerCall, callKey, listSteps, nextCall, skipCalls, tell } from './conversation.ts';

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
