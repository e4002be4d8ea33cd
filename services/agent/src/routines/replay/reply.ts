import type { RoutineTask } from '@watch-and-learn/contracts';
import { quote, summarizeStep } from '../step-summary.ts';
import { fillStep } from './fill.ts';

const remarks = {
  done: 'You did these by hand, so I did not repeat them',
  replaced: 'I could not find these, and counted what you did by hand in their place without checking it',
  passed: 'You had gone past these, so I left them out',
};

export function successReply(task: RoutineTask): string {
  const { use } = task;
  const given = listValues(use.arguments);
  const reused = listValues(use.reused);
  const sentences = [`Done. I ran the routine taught as ${quote(use.description)}${given && `, with ${given}`}.`];
  if (reused) sentences.push(`Reused as taught: ${reused}.`);
  for (const [why, remark] of Object.entries(remarks)) {
    const summaries = task.steps
      .filter((_, position) => task.leftOut.some((each) => each.position === position && each.why === why))
      .map((step) => summarizeStep(fillStep(step, task).action));
    if (summaries.length > 0) sentences.push(`${remark}: ${summaries.join('; ')}.`);
  }
  return sentences.join(' ');
}

function listValues(values: Record<string, string>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} ${quote(value)}`)
    .join(', ');
}
