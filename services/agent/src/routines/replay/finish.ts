/** How a routine that has come to its end is reported. */
import type { RoutineTask, RunStep, Step } from '@watch-and-learn/contracts';
import type { Progress, RunContext } from '../../runs/context.ts';
import { keepRepairs } from '../repair/amendments.ts';
import { quote, summarizeRoutineStep } from '../step-summary.ts';
import { fileOutputs, missingDownload } from './downloads.ts';
import { playedSteps } from './fill.ts';
import { fillsForm } from './going-back.ts';
import { outputsOf } from './reads.ts';
import { successReply } from './reply.ts';
import { stretchAt } from './stretches.ts';
import { leadsElsewhere, setsOff } from './writes.ts';

type LeftOut = RoutineTask['leftOut'][number];

/** Nothing for a step that only moves the focus or the pointer, or for a sign-in that later steps have borne out. */
export function skipReason(steps: Step[], { position, why }: LeftOut): RunStep['skippedBecause'] {
  if (why === 'absent') return 'absent';
  if (why === 'done') return 'done_by_hand';
  const step = steps[position] as Step;
  const matters =
    fillsForm(step) || setsOff(step) || leadsElsewhere(step) || ['read', 'expect'].includes(step.action.type);
  const isBorneOut = stretchAt(steps, position) && stretchAt(steps, steps.length - 1)?.kind !== 'sign-in';
  return matters && !isBorneOut ? 'unchecked' : undefined;
}

function repairSentences({ steps, repairs = [] }: RoutineTask, version: number | undefined): string[] {
  const sentences = Object.entries({ model: 'The model repaired', person: 'You repaired' }).flatMap(
    ([who, opening]) => {
      const repaired = steps.filter(({ id }) => repairs.some(({ stepId, by }) => stepId === id && by === who));
      return repaired.length > 0
        ? `${opening} ${repaired.length === 1 ? 'one step' : `${repaired.length} steps`}.`
        : [];
    },
  );
  if (sentences.length === 0) return [];
  return [
    ...sentences,
    version ? `I kept that as version ${version} of the routine.` : 'The routine itself is unchanged.',
  ];
}

export async function finishRoutine(task: RoutineTask, context: RunContext): Promise<Progress<RoutineTask>> {
  const steps = playedSteps(task);
  const skipped = (...reasons: RunStep['skippedBecause'][]): LeftOut[] =>
    task.leftOut.filter((each) => reasons.includes(skipReason(steps, each)));
  const reply = successReply({ ...task, leftOut: skipped('done_by_hand', 'unchecked') });
  if (skipped('unchecked').length > 0) return { status: 'failed', error: { code: 'not_checked', message: reply } };
  const missing = missingDownload(task, steps);
  if (missing) {
    const message = `All steps were done, but I have no file for ${quote(missing)}. Any download is under Files.`;
    return { status: 'failed', error: { code: 'download_not_kept', message } };
  }

  const version = await keepRepairs(task, context.ownerId, context.repairParts.library);
  if (version) await context.noteNewVersion({ routineId: task.use.id, version });
  const absent = skipped('absent').map(({ position }) => summarizeRoutineStep(steps[position] as Step));
  const remarks = absent.length > 0 ? [`The site did not ask for these this time: ${absent.join('; ')}.`] : [];
  return {
    status: 'succeeded',
    outputs: { ...outputsOf(task), ...fileOutputs(task) },
    message: [reply, ...remarks, ...repairSentences(task, version)].join(' '),
  };
}
