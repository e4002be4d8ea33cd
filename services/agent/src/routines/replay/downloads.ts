/** What a run's steps download, and what it returns of that. */
import type { FileRef, RoutineTask, Step } from '@watch-and-learn/contracts';
import type { FileSource } from '../../files/run-files.ts';
import { quote } from '../step-summary.ts';

type Kept = NonNullable<RoutineTask['downloads']>[number];

/** One place for each file that the step at `position` downloads, in order. */
function placesAt(
  { effects, each }: Step,
  position: number,
): (Pick<Kept, 'position' | 'inList'> & { output?: string })[] {
  return effects.flatMap((effect) =>
    effect.type === 'download' ? { position, output: effect.output, inList: each !== undefined } : [],
  );
}

/** A step that is played again, after going back, replaces what it had downloaded. */
export function withDownloaded(
  task: RoutineTask,
  step: Step,
  files: FileRef[] = [],
  position = task.position,
): RoutineTask {
  const kept = placesAt(step, position).flatMap(({ output, inList }, index): Kept[] => {
    const file = files[index];
    return output && file ? [{ position, output, inList, file }] : [];
  });
  if (kept.length === 0) return task;
  return { ...task, downloads: [...(task.downloads ?? []).filter((each) => each.position !== position), ...kept] };
}

/** Takes the person's own downloads for the steps that they did by hand, if there are just as many. */
export async function withHandDownloads(task: RoutineTask, steps: Step[], source: FileSource): Promise<RoutineTask> {
  const positions = task.leftOut.flatMap(({ position, why }) => (why === 'done' ? position : [])).sort((a, b) => a - b);
  const needed = positions.flatMap((position) => placesAt(steps[position] as Step, position));
  if (needed.length === 0) return task;
  const spare = (await source.inSession()).flatMap(({ how, isNew, ...file }) =>
    how === 'downloaded' && isNew && !task.downloads?.some((kept) => kept.file.id === file.id) ? file : [],
  );
  if (spare.length !== needed.length) return task;
  return positions.reduce((so, position) => {
    const step = steps[position] as Step;
    return withDownloaded(so, step, spare.splice(0, placesAt(step, position).length), position);
  }, task);
}

/** The first output that a step should have downloaded and that the run does not have. */
export function missingDownload({ downloads = [] }: RoutineTask, steps: Step[]): string | undefined {
  return steps
    .flatMap(placesAt)
    .find(
      ({ position, output }) =>
        output && !downloads.some((kept) => kept.position === position && kept.output === output),
    )?.output;
}

/** A step that is played for each item of a list gives a list. */
export function fileOutputs({ downloads = [] }: RoutineTask): Record<string, FileRef | FileRef[]> {
  const grouped = Map.groupBy(downloads, ({ output }) => output);
  return Object.fromEntries(
    downloads.map(({ output, inList, file }) => [
      output,
      inList ? (grouped.get(output) ?? []).map((kept) => kept.file) : file,
    ]),
  );
}

/** For the reply. */
export function downloadSentences({ downloads = [] }: RoutineTask): string[] {
  if (downloads.length > 3) return [`I downloaded ${downloads.length} files.`];
  const names = new Intl.ListFormat('en-GB').format(downloads.map(({ file }) => quote(file.name)));
  return names ? [`I downloaded ${names}.`] : [];
}
