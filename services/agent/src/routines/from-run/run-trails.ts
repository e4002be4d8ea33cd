import { isRunOver, ProblemError, type StoredRun, type Trail } from '@watch-and-learn/contracts';
import type { PodClient } from '../../browsers/pod-client.ts';
import type { RunRecords } from '../../runs/run-records.ts';
import type { SavedSecrets } from '../../secrets/saved-secrets.ts';
import type { Frames } from '../../store/store.ts';
import { withoutDetours } from './detours.ts';

type Kept = Pick<StoredRun, 'savable' | 'trail'>;

export interface RunTrailsOptions {
  /** Nothing once the run's session is over. */
  podOf: (run: StoredRun) => Promise<PodClient | undefined>;
  records: Pick<RunRecords, 'get' | 'update'>;
  frames: Frames;
  secrets: SavedSecrets;
  maxSteps: number;
}

export function trailFrameId(run: StoredRun, stepId: string): string {
  return `${run.id}.trail.${stepId}`;
}

/** Whether a change to a run is the end of one that may have a trail. */
export function endsTrail(before: StoredRun, after: StoredRun): boolean {
  return !isRunOver(before) && isRunOver(after) && (after.via === 'agent' || after.usage.modelCalls > 0);
}

function unsavable(obstacle: string): Kept {
  return { savable: undefined, trail: { obstacle } };
}

function keep({ steps, endUrl, id, startUrl, startedAt, description }: Trail, settled: boolean): Kept {
  const needed = withoutDetours(steps, endUrl).map(({ step }) => ({ step }));
  const first = needed[0]?.step.action;
  if (!first) return unsavable('It did nothing in the browser that a routine could repeat.');
  const start = first.type === 'navigate' ? first.url : startUrl;
  const demonstration = { id, startUrl: start, startedAt, description, steps: needed };
  return { savable: true, trail: { demonstration, unsettledAt: settled ? undefined : steps.at(-1)?.step.id } };
}

/** Stores with an agent's run what a routine could be made of, since the browser will not always be there. */
export class RunTrails {
  readonly #options: RunTrailsOptions;

  constructor(options: RunTrailsOptions) {
    this.#options = options;
  }

  /** To be called before each step. A trail is of use only if it begins before the run has done anything. */
  async begin(run: StoredRun, pod: PodClient): Promise<void> {
    if (run.tasks[0]?.kind !== 'agent' || run.steps.some(({ status }) => status === 'done')) return;
    // A browser process of an older release keeps none, which must not stop the run.
    await pod.startTrail({ runId: run.id, maxSteps: this.#options.maxSteps }).catch(() => undefined);
  }

  /** What to store as the run succeeds. It does not wait for effects that the page may have put off. */
  async atSuccess(run: StoredRun, pod: PodClient): Promise<Kept> {
    if (run.usage.modelCalls === 0) return {};
    if (run.steps.some(({ status }) => status === 'unknown')) {
      return unsavable('It cannot be told whether one of its steps took effect.');
    }
    const trail = await this.#read(run, pod).catch((error: unknown) => {
      const isKnown = error instanceof ProblemError && error.code === 'run_not_savable';
      return isKnown ? error.message : 'Its steps could not be read from the browser.';
    });
    if (typeof trail === 'string') return unsavable(trail);
    const kept = keep(trail, false);
    const pictures = new Map(trail.steps.map(({ step, frame }) => [step.id, frame])).set(trail.id, trail.startFrame);
    for (const stepId of kept.savable ? [trail.id, ...stepIdsIn(kept)] : []) {
      const jpeg = Buffer.from(pictures.get(stepId) ?? '', 'base64');
      if (jpeg.length === 0) continue;
      await this.#options.frames.put({ id: trailFrameId(run, stepId), ownerId: run.ownerId, parentId: run.id, jpeg });
    }
    return kept;
  }

  /** The run with its last step's late effects, if its browser can still tell them. */
  async settle(run: StoredRun): Promise<StoredRun> {
    const until = run.trail?.unsettledAt;
    const pod = until && (await this.#options.podOf(run));
    const trail = pod && (await this.#read(run, pod, until).catch(() => undefined));
    const kept = trail && keep(trail, true);
    const { records } = this.#options;
    // Another reader may have settled it, and ended the trail.
    return (await (kept && kept.savable ? records.update(run.id, () => kept) : records.get(run.id))) ?? run;
  }

  async end(run: StoredRun): Promise<void> {
    await this.settle(run);
    const pod = await this.#options.podOf(run);
    // A browser that is going away takes its trail with it.
    await pod?.endTrail(run.id).catch(() => undefined);
  }

  async #read(run: StoredRun, pod: PodClient, until?: string): Promise<Trail> {
    const known = await this.#options.secrets.known(run.ownerId);
    return known.readFrom(pod, () => pod.readTrail({ runId: run.id, description: run.text, until }));
  }
}

function stepIdsIn({ trail }: Kept): string[] {
  return trail?.demonstration?.steps.map(({ step }) => step.id) ?? [];
}
