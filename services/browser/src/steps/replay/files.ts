import type { ActionOf, FileRef } from '@watch-and-learn/contracts';
import { describeEffect } from '../effects/check.ts';
import { type DownloadEffect, findDownload } from '../effects/downloads.ts';
import { type Happening, ofKind } from '../effects/happenings.ts';
import { type Attempt, commit, patience, pause, restClock } from './attempt.ts';
import type { Memory } from './await-effects.ts';
import { missing } from './page-signs.ts';
import { click } from './pointer.ts';

/** A report may take this many times as long to prepare as the taught one did. */
const slowest = 3;

export async function upload({ target, files }: ActionOf<'upload'>, attempt: Attempt): Promise<void> {
  const { choosers } = attempt.files;
  const chosen = choosers.filesOf(files.map(({ id }) => id));
  const open = (): Promise<void> => click({ type: 'click', target }, attempt);
  await choosers.supply(chosen, open, attempt.signal, () => {
    const { actedAt } = attempt;
    commit(attempt);
    // What the click itself caused is among the step's effects.
    attempt.actedAt = actedAt;
  });
  const { action } = attempt.done;
  if (action.type === 'upload')
    attempt.done.action = { ...action, files: chosen.map(({ id, name }) => ({ id, name })) };
}

/** Waits until as many downloads have begun as were taught, or until no more will. */
async function awaitBeginnings(
  effects: DownloadEffect[],
  attempt: Attempt,
  { used }: Memory,
  signal: AbortSignal,
): Promise<Happening[]> {
  const { journal, tabs, actedAt = 0, previousAt } = attempt;
  const unused = (since: number): Happening[] =>
    ofKind(journal.since(since), 'download').filter((each) => !used.has(each));
  const delay = Math.max(...effects.map((effect) => effect.delay ?? 0));
  const rested = restClock(attempt, actedAt);
  while (unused(actedAt).length < effects.length && !tabs.dialog()) {
    // A step taught quickly can be credited with the download of the step before it.
    if (rested() > patience && Date.now() - actedAt > slowest * delay) return unused(previousAt);
    await pause(attempt, signal);
  }
  return unused(actedAt);
}

/** The files that the step was taught to download, in the order of its effects, once they are complete. */
export async function awaitDownloads(
  attempt: Attempt,
  memory: Memory,
  signal: AbortSignal,
): Promise<FileRef[] | undefined> {
  const effects = attempt.step.effects.filter((effect) => effect.type === 'download');
  if (effects.length === 0) return undefined;
  const begun = await awaitBeginnings(effects, attempt, memory, signal);
  const files: FileRef[] = [];
  for (const effect of effects) {
    const open = begun.filter((each) => !memory.used.has(each));
    let finding = findDownload(effect, open);
    // One that stalls is cancelled, which ends this.
    for (; finding && 'underWay' in finding; finding = findDownload(effect, open)) await pause(attempt, signal);
    if (!finding || 'refused' in finding)
      throw await missing(finding?.refused ?? describeEffect(effect), attempt, memory.said);
    memory.used.add(finding.came);
    files.push(...ofKind([finding.came], 'download').flatMap(({ download }) => download.file ?? []));
  }
  return files;
}
