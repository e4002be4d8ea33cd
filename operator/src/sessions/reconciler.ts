import type { BrowserSession, BrowserSessionStatus, OperatorSettings } from '@watch-and-learn/contracts';
import { type Pod, ServerError } from '../cluster/api.ts';
import { readAgain, writeGuarded } from '../cluster/guarded-writes.ts';
import type { ClusterView } from '../cluster/view.ts';
import { type Problem, problemOfFailedCreate } from '../pods/health.ts';
import { claimPatch, referenceTo, sessionOf } from '../pods/labels.ts';
import { backoff, timeOf } from '../time.ts';
import { type Acquisition, type Memory, type ObservedSession, planSession } from './plan.ts';
import { noticeOf } from './status.ts';

const mostSteps = 20;

export interface SessionListeners {
  started(seconds: number, start: 'warm' | 'cold'): void;
  /** Called after the status is written, so that refilling the pool does not delay that. */
  tookWarmPod(): void;
}

/** Carries out the steps of `planSession`. */
export class SessionReconciler {
  readonly #view: ClusterView;
  readonly #settings: OperatorSettings;
  readonly #listeners: SessionListeners;
  readonly #memories = new Map<string, Memory & { firstSeen: number }>();

  constructor(view: ClusterView, settings: OperatorSettings, listeners: SessionListeners) {
    this.#view = view;
    this.#settings = settings;
    this.#listeners = listeners;
  }

  /** Resolves to the time at which to look again. */
  async reconcile(uid: string): Promise<number | undefined> {
    const view = this.#view;
    const { pods, sessions } = view.api;
    const memory = this.#memories.get(uid) ?? { firstSeen: Date.now() };
    this.#memories.set(uid, memory);
    let read: ObservedSession['read'];
    let claimed = false;
    try {
      for (let step = 0; step < mostSteps; step++) {
        const session = view.sessions.get(uid);
        if (!session) {
          claimed ||= this.#settle(memory);
          this.#memories.delete(uid);
          await this.#deleteOrphans(uid);
          return undefined;
        }
        const { name, resourceVersion } = session.metadata;
        const action = planSession({
          session,
          pods: view.podsOf(uid),
          read,
          freeWarmPods: () => view.warmPods().filter((pod) => !view.reserved.has(pod.metadata.uid)),
          template: view.template,
          memory,
          settings: this.#settings,
          now: Date.now(),
        });
        switch (action.type) {
          case 'wait':
            return action.until;
          case 'claim':
          case 'create':
            claimed ||= action.type === 'claim';
            await this.#acquire(session, action, memory);
            break;
          case 'readPod':
            read = { uid: action.pod.uid, pod: await readAgain(pods, view.pods, action.pod) };
            break;
          case 'writeStatus':
            memory.recorded = action.status.pod;
            if (action.status.pod || action.status.endedAt) claimed = this.#settle(memory) || claimed;
            await this.#writeStatus(session, action.status, memory.firstSeen);
            break;
          case 'deletePod':
            await this.#deletePod(action.pod);
            break;
          case 'addOwner':
            await writeGuarded(sessions, view.sessions, session, () =>
              sessions.patch(name, { resourceVersion, ownerReferences: [action.owner] }),
            );
            break;
          case 'deleteSession':
            await writeGuarded(sessions, view.sessions, session, () => sessions.delete(name, { uid }));
        }
      }
      throw new Error('The session keeps changing.');
    } finally {
      if (claimed) this.#listeners.tookWarmPod();
    }
  }

  async #acquire(session: BrowserSession, acquisition: Acquisition, memory: Memory): Promise<void> {
    const view = this.#view;
    memory.unanswered = acquisition;
    if (acquisition.type === 'claim') {
      const { pod } = acquisition;
      view.reserved.add(pod.metadata.uid);
      // After a conflict the pod is read again, which shows whether an earlier try of this claim won.
      await writeGuarded(view.api.pods, view.pods, pod, () =>
        view.api.pods.patch(pod.metadata.name, claimPatch(pod, session)),
      );
    } else {
      try {
        const refusal = await view.createPod(acquisition.pod);
        memory.refused = refusal && this.#refused(memory, problemOfFailedCreate(refusal));
      } catch (error) {
        if (!(error instanceof ServerError)) throw error;
        memory.refused = this.#refused(memory, problemOfFailedCreate(error));
        return;
      }
    }
    this.#settle(memory);
  }

  #refused(memory: Memory, problem: Problem): Memory['refused'] {
    const { template } = this.#view;
    const count = (memory.refused?.count ?? 0) + 1;
    const templateHash = 'hash' in template ? template.hash : undefined;
    return { problem, count, retryAt: Date.now() + backoff(count, 500, 10_000), templateHash };
  }

  /** Tells whether it was a claim. */
  #settle(memory: Memory): boolean {
    const { unanswered } = memory;
    memory.unanswered = undefined;
    return unanswered?.type === 'claim' && this.#view.reserved.delete(unanswered.pod.metadata.uid);
  }

  async #writeStatus(session: BrowserSession, status: BrowserSessionStatus, firstSeen: number): Promise<void> {
    const { api, sessions } = this.#view;
    if (
      !(await writeGuarded(api.sessions, sessions, session, () => api.sessions.replaceStatus({ ...session, status })))
    ) {
      return;
    }
    if (status.phase === 'Ready' && session.status?.phase !== 'Ready') {
      // The creation time is cut to whole seconds.
      const createdAt = Math.min(firstSeen, timeOf(session.metadata.creationTimestamp) + 1000);
      this.#listeners.started((Date.now() - createdAt) / 1000, session.status ? 'cold' : 'warm');
    }
    const notice = noticeOf(session.status, status);
    if (notice) this.#view.announce(referenceTo(session), notice);
  }

  async #deletePod(pod: Pod): Promise<void> {
    const { api, pods } = this.#view;
    await writeGuarded(api.pods, pods, pod, () => api.pods.delete(pod.metadata.name, { uid: pod.metadata.uid }));
  }

  /** The garbage collector does this too, but later, and not at all after `--cascade=orphan`. */
  async #deleteOrphans(uid: string): Promise<void> {
    const { api, sessions } = this.#view;
    const pods = this.#view.podsOf(uid).filter((pod) => !pod.metadata.deletionTimestamp);
    const owner = sessionOf(pods[0]);
    if (!owner || (await readAgain(api.sessions, sessions, owner))) return;
    for (const pod of pods) await this.#deletePod(pod);
  }
}
