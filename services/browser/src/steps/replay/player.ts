import { type Action, type Failure, type Step, type Target, targetOf } from '@watch-and-learn/contracts';
import type { Page } from 'playwright-core';
import { ActionFailure } from '../../action-failure.ts';
import { rowConditions, wordingsOf } from '../../page/matching/conditions.ts';
import type { OpenDialog, Performed, StepRequest } from '../../parts.ts';
import { segmentsOf } from '../effects/addresses.ts';
import type { Choice } from '../effects/check.ts';
import { ofKind } from '../effects/happenings.ts';
import { valuesOf } from '../effects/moments.ts';
import { emptyClipboard } from '../reading/clipboard.ts';
import { read } from '../reading/read.ts';
import type { Recorder } from '../recording/recorder.ts';
import type { Senses } from '../senses.ts';
import { TabOrder } from '../tab-order.ts';
import { dialogInTheWay } from '../../tabs/dialogs.ts';
import { unlessAborted, within } from '../../waiting.ts';
import { checkAftermath } from './aftermath.ts';
import { type Attempt, longestPatience, pause, takePicture } from './attempt.ts';
import { awaitEffects, type Memory } from './await-effects.ts';
import { checkForComplaint, noteWhatIsSaid } from './complaints.ts';
import { dialog, history, navigate, scroll, tab } from './browser.ts';
import { drag } from './dragging.ts';
import { expect } from './expect.ts';
import { awaitDownloads, upload } from './files.ts';
import { press, select, type } from './keyboard.ts';
import { locate, type Located, soughtIn } from './locate.ts';
import { check, click, hover } from './pointer.ts';
import { refuseBehindCaptcha, vetStandIn } from './precautions.ts';
import { wasRefused } from './refused.ts';
import type { Replay } from './survey.ts';

type Play<Played> = (action: Played, attempt: Attempt) => Promise<void>;

const plays: { [Each in Action as Each['type']]: Play<Each> } = {
  ...{ navigate, history, scroll, dialog, tab, expect },
  ...{ click, hover, drag, check, type, press, select, upload, read },
};

/** Pictures and advertisements can keep a usable page from ever finishing. */
const loadPatience = 1500;

function failureOf(error: unknown, signal: AbortSignal): Failure {
  if (signal.aborted) return { code: 'cancelled', message: 'The step was stopped.' };
  if (error instanceof ActionFailure) return { code: error.code, message: error.message };
  const [reason] = String(error instanceof Error ? error.message : error).split('\n');
  return { code: 'action_failed', message: `The browser could not do the step: ${reason}` };
}

/** What a parameter put into a step's target, which the site may then put into its addresses. */
function pickedTexts(attempt: Attempt): string[] {
  const target = targetOf(attempt.step.action);
  const sought = target && soughtIn(attempt, 'target', target);
  if (!sought || sought.slotted.length === 0) return [];
  return [...wordingsOf(sought.target), ...rowConditions(sought).map(({ text }) => text)];
}

function choiceIn({ step, done }: Attempt): Choice | undefined {
  const [taught, found] = [step.action, done.action].map(targetOf);
  const picked = step.slots?.some(({ path }) => path.startsWith('action.target.'));
  return picked && taught && found ? { taught, found } : undefined;
}

function emptyMemory(): Memory {
  return { values: [], used: new WeakSet(), said: new Set() };
}

/** Plays one step at a time: finds its target, acts, and waits for what the step should cause. */
export class Player {
  readonly #senses: Senses;
  readonly #recorder: Recorder;
  #order: TabOrder;
  #memory: Memory = emptyMemory();
  #previousAt = 0;
  #idleSince = 0;
  #lastTarget: Target | undefined;

  constructor(senses: Senses, recorder: Recorder) {
    this.#senses = senses;
    this.#recorder = recorder;
    this.#order = new TabOrder(senses.tabs.current());
    senses.tabs.context.on('page', (page) => this.#order.meet(page));
  }

  async perform({ step, handle, first, last, insteadOf }: StepRequest, stop: AbortSignal): Promise<Performed> {
    const { tabs, vault, journal } = this.#senses;
    const [began, page] = [Date.now(), tabs.current()];
    if (first) {
      this.#order = new TabOrder(page);
      this.#memory = emptyMemory();
      this.#previousAt = began;
    }
    const interrupted = new AbortController();
    const attempt: Attempt = {
      ...this.#senses,
      ...{ step, handle, last, page, order: this.#order, previousAt: this.#previousAt },
      signal: AbortSignal.any([stop, interrupted.signal]),
      done: { action: step.action },
    };
    const onDialog = (opened: OpenDialog): void => {
      if (opened.type === 'beforeunload') tabs.answerDialog(true).catch(() => undefined);
      else if (step.action.type !== 'dialog') interrupted.abort();
    };
    tabs.events.on('dialogOpened', onDialog);
    let failure: Failure | undefined;
    try {
      await this.#recorder.asAgent(() => unlessAborted(stop, this.#play(attempt, stop, insteadOf)));
    } catch (error) {
      failure = failureOf(error, stop);
      if (!stop.aborted) await takePicture(attempt);
    } finally {
      tabs.events.off('dialogOpened', onDialog);
      interrupted.abort();
      // The step after a check still looks back on the one that acted.
      if (step.action.type !== 'expect') this.#previousAt = began;
    }
    const { actedAt, done, frame, remark } = attempt;
    const refused = failure && actedAt !== undefined && !stop.aborted && (await wasRefused(attempt, this.#memory));
    if (!failure) [this.#idleSince, this.#lastTarget] = [Date.now(), targetOf(done.action)];
    // A person may take long to come, and what they then do must not be forgotten before they resume.
    if (failure || first) journal.holdFrom(failure ? this.#idleSince : Infinity);
    if (!failure && step.action.type !== 'tab') {
      const time = actedAt ?? began;
      this.#recorder.record({ ...done, tab: page, by: 'agent', since: time, time, frame });
    }
    return {
      ...attempt.read,
      text: remark,
      downloads: attempt.downloads,
      failure,
      acted: actedAt !== undefined,
      ...(refused && { refused }),
      action: vault.withoutSecret(done),
      frame: await frame,
    };
  }

  /** The step's target, if it has one and it turns up. */
  async find({ step, handle }: StepRequest): Promise<Located | undefined> {
    const target = targetOf(step.action);
    if (!target || this.#senses.tabs.dialog()) return undefined;
    const attempt = this.#lookingFor(step, handle);
    // Playing the step says why not.
    return locate(soughtIn(attempt, 'target', target), attempt).catch(() => undefined);
  }

  replay(): Replay {
    const attemptAt = (step: Step): Attempt => this.#lookingFor(step);
    return { attemptAt, memory: this.#memory, previousAt: this.#previousAt, idleSince: this.#idleSince };
  }

  #lookingFor(step: Step, handle?: string): Attempt {
    return {
      ...this.#senses,
      ...{ step, handle, page: this.#senses.tabs.current(), order: this.#order, previousAt: this.#previousAt },
      signal: AbortSignal.timeout(longestPatience),
      done: { action: step.action },
    };
  }

  async #play(attempt: Attempt, stop: AbortSignal, insteadOf: Step | undefined): Promise<void> {
    const { step } = attempt;
    if (insteadOf) await vetStandIn(insteadOf, attempt, this.#lastTarget);
    await refuseBehindCaptcha(attempt);
    await noteWhatIsSaid(attempt, this.#memory);
    attempt.turned = (since): void => attempt.journal.since(since).forEach((each) => this.#memory.used.add(each));
    await this.#act(attempt);
    // A box that was ticked already causes nothing.
    if (attempt.actedAt === undefined) return;
    this.#memory.values.push(...valuesOf(step.action), ...pickedTexts(attempt));
    this.#memory.choice = choiceIn(attempt) ?? this.#memory.choice;
    const came = await awaitEffects(attempt, this.#memory, stop);
    attempt.downloads = await awaitDownloads(attempt, this.#memory, stop);
    if (pickedTexts(attempt).length > 0) {
      this.#memory.values.push(...ofKind(came, 'navigation').flatMap(({ url }) => segmentsOf(url).slice(-1)));
    }
    if (step.effects.some((effect) => effect.type === 'popup')) await this.#enterPopup(attempt);
    await this.#settle(attempt, stop);
    attempt.pictures.noteChange();
    checkAftermath(attempt);
    await checkForComplaint(attempt, this.#memory);
  }

  /** A dialog holds the input that opened it, and a popup may close under the click: either way the act is done. */
  async #act(attempt: Attempt): Promise<void> {
    const { step, page, worlds, signal, tabs } = attempt;
    const act = async (): Promise<void> => {
      if (!tabs.dialog()) await worlds.ready(page);
      if (step.action.type === 'click' && step.action.copies) await emptyClipboard(attempt);
      await (plays[step.action.type] as Play<Action>)(step.action, attempt);
    };
    const muted = worlds.of(page);
    for (const world of muted) world.tell('mute', true);
    try {
      await unlessAborted(signal, act());
    } catch (error) {
      const open = tabs.dialog();
      if (attempt.actedAt === undefined) throw open ? dialogInTheWay(open) : error;
      if (!signal.aborted && !page.isClosed()) throw error;
    } finally {
      for (const world of muted) world.tell('mute', false);
    }
  }

  async #enterPopup({ journal, tabs, previousAt }: Attempt): Promise<void> {
    const popup = ofKind(journal.since(previousAt), 'popup').at(-1)?.tab as Page | undefined;
    if (popup && !popup.isClosed()) await tabs.select(popup);
  }

  /** Lets what the step set going finish, so that the next step, or the end of the session, does not cut it off. */
  async #settle(attempt: Attempt, stop: AbortSignal): Promise<void> {
    const { tabs, worlds, journal, actedAt = 0 } = attempt;
    const began = Date.now();
    let parsedAt: number | undefined;
    while (!tabs.dialog() && Date.now() - began < longestPatience) {
      const page = tabs.current();
      const reading = worlds.ready(page).then(() => worlds.top(page)?.call('readyState'));
      const state = await within(250, reading);
      parsedAt = state === 'loading' ? undefined : (parsedAt ?? Date.now());
      const loaded = state === 'complete' || (parsedAt !== undefined && Date.now() - parsedAt > loadPatience);
      if (loaded && !journal.isBusy(actedAt)) return;
      await pause(attempt, stop, 15);
    }
  }
}
