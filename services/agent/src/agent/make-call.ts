import {
  type AgentCall,
  type AgentTask,
  type CallResult,
  ProblemError,
  type Routine,
  type RoutineTask,
} from '@watch-and-learn/contracts';
import { z } from 'zod';
import { filesUploadedBy } from '../files/run-files.ts';
import { withFiles } from '../routines/replay/file-arguments.ts';
import { advanceRoutine, comingStep, planRoutine } from '../routines/replay/index.ts';
import type { Locale } from '../routines/replay/plan.ts';
import type { Progress, RunContext } from '../runs/context.ts';
import { describeResult } from './browser-tools.ts';
import { clip } from './clip.ts';
import { answerCall, callKey, skipCalls } from './conversation.ts';
import { judgeFinish, settleCall } from './endings.ts';
import { notAllowed, onlyInSession } from './files.ts';
import { AskPerson, Finish, TakeNote, UseSecret } from './own-tools.ts';
import { holdBack } from './risks/confirmation.ts';
import { mayBeRisky, splitDeclaration } from './risks/declaration.ts';
import { doubtAbout, doubtAboutRoutine } from './risks/doubts.ts';
import { givenArguments, routineArguments } from './routine-tools.ts';
import { useSecret } from './secret-calls.ts';
import { isSpent, withSpent } from './spent-routines.ts';

const longestReport = 4_000;
const riskySteps = ['click', 'press', 'select', 'drag', 'dialog', 'navigate'];
const wrongArguments = 'Not done: its arguments are wrong.';
const calledAlready =
  'Not done: that routine has been run already, and may have changed something that it would now change twice. ' +
  'Look at the page. If it must run again, finish, and tell the person to ask for that in a new message.';

export interface RoutineReader {
  get(ownerId: string, id: string): Promise<Routine | undefined>;
}

type Outcome = Progress<AgentTask> | Promise<Progress<AgentTask>>;

function failed(text: string, quoted?: string): CallResult {
  return { status: 'failed', text, quoted: quoted && clip(quoted, longestReport) };
}

function withArguments<Given>(
  task: AgentTask,
  call: AgentCall,
  schema: z.ZodType<Given>,
  use: (given: Given) => Outcome,
): Outcome {
  const parsed = schema.safeParse(call.arguments);
  if (parsed.success) return use(parsed.data);
  return settleCall(task, failed(wrongArguments, z.prettifyError(parsed.error)));
}

function askPerson(task: AgentTask, question: string): Progress<AgentTask> {
  const text =
    'The person is back. Their answer is the message in person tags next to this result. ' +
    'If there is none, they only resumed the run: see what they did by hand, and the page.';
  const asked = answerCall(task, { status: 'done', text });
  return {
    status: 'waiting',
    task: skipCalls(asked, 'the person was asked first'),
    waitingFor: { reason: 'help', message: question },
  };
}

/** Saved before its first step, so that the keys of its actions last. */
function startRoutine(
  task: AgentTask,
  call: AgentCall,
  routine: Routine | undefined,
  judged: boolean,
  locale: Locale,
  { files }: RunContext,
): Outcome {
  if (!routine) return settleCall(task, failed('Not done: that routine has been deleted.'));
  return withArguments(task, call, routineArguments(routine), async (given) => {
    try {
      const plan = planRoutine(routine, givenArguments(given), undefined, locale);
      const planned = await withFiles(plan.task, onlyInSession(files));
      if (isSpent(task, planned)) return settleCall(task, failed(calledAlready));
      const started = {
        ...task,
        routine: planned,
        confirmation: undefined,
        agreedRoutineRisk: task.confirmation?.risk,
      };
      return (judged && holdBack(task, doubtAboutRoutine(planned))) || { status: 'continue', task: started };
    } catch (error) {
      if (error instanceof ProblemError) return settleCall(task, failed(wrongArguments, error.message));
      throw error;
    }
  });
}

async function continueRoutine(
  task: AgentTask,
  routine: RoutineTask,
  context: RunContext,
  judged: boolean,
): Promise<Progress<AgentTask>> {
  const step = comingStep(routine);
  if (judged && step && riskySteps.includes(step.action.type)) {
    const held = holdBack(task, doubtAbout(await context.intents({ kind: 'step', step })));
    if (held) return held;
  }
  const progress = await advanceRoutine(routine, context);
  const spent = withSpent(task, 'task' in progress ? progress.task : routine, progress.status === 'succeeded');
  const advice = 'Calling it again would repeat the steps that it has done. Go on from the page as it is.';
  switch (progress.status) {
    case 'continue':
    case 'waiting':
      return { ...progress, task: { ...spent, routine: progress.task, confirmation: undefined } };
    case 'succeeded': {
      const { message, outputs = {} } = progress;
      const report = Object.keys(outputs).length > 0 ? `${message}\nOutputs: ${JSON.stringify(outputs)}` : message;
      const quoted = clip(report, longestReport);
      const settled = settleCall(spent, { status: 'done', text: 'All its steps were done.', quoted });
      return settled.status === 'continue' ? { ...settled, outputs } : settled;
    }
    case 'stuck':
      return settleCall(spent, failed(`The routine got stuck. ${advice}`, progress.note));
    case 'failed':
      return settleCall(spent, failed(`The routine failed. ${advice}`, progress.error.message));
  }
}

async function useBrowser(
  task: AgentTask,
  call: AgentCall,
  context: RunContext,
  judged: boolean,
): Promise<Progress<AgentTask>> {
  const tools = await context.tools();
  if (!tools.some(({ name }) => name === call.name)) return settleCall(task, failed('There is no such tool.'));

  const { declared, given } = splitDeclaration(call);
  const action = { kind: 'tool', name: call.name, arguments: given } as const;
  const uploads = filesUploadedBy(action);
  const allowed = uploads.length > 0 ? (await context.files.inSession()).map(({ id }) => id) : [];
  if (uploads.some((id) => !allowed.includes(id))) return settleCall(task, failed(`Not done. ${notAllowed}`));
  let handles = task.confirmation?.handles;
  if (judged && mayBeRisky(call)) {
    const intents = await context.intents(action);
    handles = intents.flatMap(({ element }) => element?.handle ?? []);
    const held = holdBack(task, doubtAbout(intents, declared), { handles, unasked: declared.unasked });
    if (held) return held;
  }
  const result = await context.act(callKey(task, call), call.summary, { ...action, handles });
  if (result.failure?.code === 'browser_lost') return { status: 'failed', error: result.failure };
  const described = describeResult(call, result);
  const agreed = task.confirmation?.stage === 'checked' ? 'The person was asked, and agreed. ' : '';
  return settleCall(task, { ...described, text: agreed + described.text });
}

/** Makes the model's next call, or takes one step of the routine that it called. */
export async function makeCall(
  task: AgentTask,
  call: AgentCall,
  context: RunContext,
  { routines, asksFirst, locale }: { routines: RoutineReader; asksFirst: boolean; locale: Locale },
): Promise<Progress<AgentTask>> {
  const judged = asksFirst && task.confirmation?.stage !== 'checked';
  if (task.routine) return continueRoutine(task, task.routine, context, judged);
  const similar = task.similar?.find(({ tool }) => tool === call.name);
  if (similar)
    return startRoutine(task, call, await routines.get(context.ownerId, similar.routineId), judged, locale, context);

  switch (call.name) {
    case 'finish':
      return withArguments(task, call, Finish, (finish) => judgeFinish(task, finish, () => context.observe()));
    case 'ask_person':
      return withArguments(task, call, AskPerson, ({ question }) => askPerson(task, question));
    case 'take_note':
      return withArguments(task, call, TakeNote, () => ({
        status: 'continue',
        task: answerCall(task, { status: 'done', text: 'Noted.' }),
      }));
    case 'type_secret':
    case 'ask_for_secret':
      return withArguments(task, call, UseSecret, (given) => useSecret(task, call, given, context));
    default:
      return useBrowser(task, call, context, judged);
  }
}
