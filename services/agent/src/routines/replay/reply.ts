import type { RoutineTask } from '@watch-and-learn/contracts';
import { quote, summarizeRoutineStep } from '../step-summary.ts';
import { parametersIn } from '../wording/template.ts';
import { downloadSentences } from './downloads.ts';
import { fileNames } from './file-arguments.ts';
import { playedSteps } from './fill.ts';
import { outputSentences } from './reads.ts';

const remarks = {
  done: 'You did these by hand, so I did not repeat them',
  replaced: 'I left these out on your word, without checking them',
  passed: 'You had gone past these, so I left them out',
};

const ranWhole = 'Done. I ran';

export function saysRanWhole(reply: string): boolean {
  return reply.startsWith(ranWhole);
}

export function successReply(task: RoutineTask): string {
  const { use } = task;
  if (use.partial) return 'I played the routine up to the place that you want to teach.';
  const steps = playedSteps(task);
  const missed = task.leftOut.filter(({ why }) => why !== 'done');
  const unused = missed
    .flatMap(({ position }) => steps[position]?.slots ?? [])
    .flatMap(({ path, template }) => (path.startsWith('action.') ? parametersIn(template) : []));
  const names = new Map(Object.entries(fileNames(task)));
  const shown = Object.entries(use.arguments).map(([name, value]) => [name, names.get(name) ?? value] as const);
  const given = listValues(Object.fromEntries(shown), unused);
  const reused = listValues(use.reused, unused);
  const opening = missed.length > 0 ? 'I ran only part of' : ranWhole;
  const sentences = [`${opening} the routine taught as ${quote(use.description)}${given && `, with ${given}`}.`];
  sentences.push(...outputSentences(task), ...downloadSentences(task));
  if (reused) sentences.push(`Reused as taught: ${reused}.`);
  for (const [why, remark] of Object.entries(remarks)) {
    const summaries = steps
      .filter((_, position) => task.leftOut.some((each) => each.position === position && each.why === why))
      .map((step) => summarizeRoutineStep(step));
    if (summaries.length > 0) sentences.push(`${remark}: ${summaries.join('; ')}.`);
  }
  return sentences.join(' ');
}

function listValues(values: Record<string, string>, except: string[]): string {
  return Object.entries(values)
    .filter(([name]) => !except.includes(name))
    .map(([name, value]) => `${name} ${quote(value)}`)
    .join(', ');
}
