import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError, type ReadTrailRequest, type StartTrailRequest, type Trail } from '@watch-and-learn/contracts';
import type { Page } from 'playwright-core';
import type { Performed } from '../../parts.ts';
import { consequencesOf } from '../effects/consequences.ts';
import { type Happening, isSentWrite, ofKind } from '../effects/happenings.ts';
import { afterglow, momentsOf } from '../effects/moments.ts';
import { isQuery, isTelemetry } from '../effects/requests.ts';
import type { Senses } from '../senses.ts';
import { demonstrate } from './demonstrate.ts';
import type { Recorder } from './recorder.ts';
import type { StepLog } from './step-log.ts';

/** What happens later than this after any input is no step's doing, and a run may wait for hours. */
const keptAfterInput = 35_000;

interface Followed extends StartTrailRequest {
  start: { tab: Page; url: string; at: string; frame: Promise<string | undefined> };
  happenings: Happening[];
  /** Actions that failed after they had touched the page. They are no steps. */
  failures: { from: number; to: number }[];
}

function cannotSave(reason: string): ProblemError {
  return new ProblemError('run_not_savable', reason);
}

function addressAt({ start, happenings }: Followed, tab: object, time: number): string {
  const arrivals = [...ofKind(happenings, 'popup'), ...ofKind(happenings, 'navigation')];
  const last = arrivals.findLast((each) => each.tab === tab && each.time < time);
  return last?.url ?? (tab === start.tab ? start.url : '');
}

function hasLostWrite({ happenings, failures }: Followed): boolean {
  return ofKind(happenings, 'request').some(
    (each) =>
      isSentWrite(each) &&
      !each.unprompted &&
      !isTelemetry(each) &&
      !isQuery(each) &&
      (each.status ?? 0) < 400 &&
      !each.verdict?.objections.length &&
      failures.some(({ from, to }) => each.time >= from && each.time <= to),
  );
}

/** Keeps the steps of an agent's run with what they caused, as a recording would, without anyone having asked for one. */
export class Trails {
  readonly #senses: Senses;
  readonly #recorder: Recorder;
  readonly #log: StepLog;
  #current: Followed | undefined;

  constructor(senses: Senses, recorder: Recorder, log: StepLog) {
    this.#senses = senses;
    this.#recorder = recorder;
    this.#log = log;
    senses.journal.events.on('added', (happening) => {
      if (Date.now() - senses.journal.promptedAt() < keptAfterInput) this.#current?.happenings.push(happening);
    });
  }

  async start(request: StartTrailRequest): Promise<void> {
    if (this.#current?.runId === request.runId) return;
    await this.#recorder.flush();
    const { tabs, pictures, journal } = this.#senses;
    const tab = tabs.current();
    const frame = pictures.at(Date.now()).catch(() => undefined);
    const start = { tab, url: tab.url(), at: new Date().toISOString(), frame };
    this.#current = { ...request, start, happenings: [], failures: [] };
    // What the page says now is part of the trail, however long it has been idle.
    journal.prompt();
    this.#recorder.restart(undefined, request.maxSteps);
  }

  /** Without `runId`, whichever there is. */
  end(runId = this.#current?.runId): void {
    if (!this.#current || this.#current.runId !== runId) return;
    this.#current = undefined;
    this.#recorder.restart(undefined);
  }

  async follow(action: Promise<Performed>): Promise<Performed> {
    const from = Date.now();
    const performed = await action;
    if (performed.failure && performed.acted) this.#current?.failures.push({ from, to: Date.now() });
    return performed;
  }

  async read({ runId, description, until }: ReadTrailRequest): Promise<Trail> {
    const lastAt = this.#log.entries().find(({ id }) => id === until)?.time ?? 0;
    await sleep(Math.max(0, lastAt + afterglow - Date.now()));
    await this.#recorder.flush();
    const followed = this.#current;
    if (followed?.runId !== runId)
      throw cannotSave('The agent took over part-way, or the browser was being taught meanwhile.');
    const { start, happenings, maxSteps } = followed;
    const entries = [...this.#log.entries()];
    if (entries.length > maxSteps) throw cannotSave(`It took more than ${maxSteps} steps (WL_MAX_RECORDED_STEPS).`);
    if (!until && hasLostWrite(followed)) {
      throw cannotSave(
        'One of its steps failed and yet changed the site, so a routine would do only part of the task.',
      );
    }

    const { vault } = this.#senses;
    const shown = await demonstrate(entries, happenings, { description, frames: !until }, this.#log, vault);
    const steps = momentsOf(entries, happenings).flatMap((moment, index) => {
      const taken = shown.steps[index];
      if (!taken) return [];
      const from = addressAt(followed, moment.tab, moment.since);
      return { ...taken, ...vault.conceal({ from, ...consequencesOf(moment, taken.step.effects, happenings) }) };
    });
    const count = until ? steps.findIndex(({ step }) => step.id === until) + 1 : steps.length;
    return {
      ...vault.conceal({ startUrl: start.url, endUrl: steps[count]?.from ?? this.#senses.tabs.current().url() }),
      id: runId,
      startedAt: start.at,
      startFrame: until ? undefined : await start.frame,
      description: shown.description,
      steps: steps.slice(0, count),
    };
  }
}
