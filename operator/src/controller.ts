import type { OperatorSettings } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import type { ClusterApi, Pod } from './cluster/api.ts';
import { Informer } from './cluster/informer.ts';
import { ClusterView } from './cluster/view.ts';
import { isUnschedulable } from './pods/health.ts';
import { isWarm, sessionOf } from './pods/labels.ts';
import { PoolReconciler } from './pool/reconciler.ts';
import { SessionReconciler } from './sessions/reconciler.ts';
import { WorkQueue } from './work-queue.ts';

const resyncMilliseconds = 300_000;
const sessionWorkers = 16;
/** A pod that starts takes a core, which the first command of a session on the same node would have to share. */
const refillDelayMilliseconds = 500;

export interface Measurements {
  sessionStarted(seconds: number, start: 'warm' | 'cold'): void;
  reconcileFailed(reconciler: 'session' | 'pool'): void;
}

/** Lives for one term of leading. It starts with empty caches, so all it knows is at least as fresh as the election. */
export class Controller {
  readonly view: ClusterView;
  readonly #informers: Pick<Informer<Pod>, 'current' | 'run'>[];
  readonly #sessionQueue: WorkQueue;
  readonly #poolQueue: WorkQueue;
  readonly #resync: NodeJS.Timeout;

  constructor(api: ClusterApi, settings: OperatorSettings, measurements: Measurements, log: Logger, term: AbortSignal) {
    const view = new ClusterView(api, settings.WL_POD_PUBLIC_KEY, log, {
      session: (before, after): void => this.#wakeSession((after ?? before)?.metadata.uid),
      pod: (before, after): void => this.#podChanged(before, after),
      template: (): void => this.#wakeAll(),
    });
    this.view = view;

    const failed = (reconciler: 'session' | 'pool', err: unknown, session?: string): void => {
      if (term.aborted) return;
      measurements.reconcileFailed(reconciler);
      log.warn({ err, reconciler, session }, 'A step failed. It will be tried again.');
    };
    const pool = new PoolReconciler(view, settings);
    const sessions = new SessionReconciler(view, settings, {
      started: (seconds, start): void => measurements.sessionStarted(seconds, start),
      tookWarmPod: (): void => void setTimeout(() => this.#wakePool(), refillDelayMilliseconds),
    });
    this.#poolQueue = new WorkQueue(
      () => pool.reconcile(),
      1,
      (error) => failed('pool', error),
    );
    this.#sessionQueue = new WorkQueue(
      (uid) => sessions.reconcile(uid),
      sessionWorkers,
      (error, uid) => failed('session', error, view.sessions.get(uid)?.metadata.name),
    );

    this.#informers = [
      new Informer(api.sessions, view.sessions, log.child({ watch: 'sessions' })),
      new Informer(api.pods, view.pods, log.child({ watch: 'pods' })),
      new Informer(api.templates, view.configMaps, log.child({ watch: 'template' })),
    ];
    const listed = this.#informers.map((informer) => new Promise<void>((resolve) => void informer.run(term, resolve)));
    void Promise.all(listed).then(() => {
      this.#sessionQueue.start();
      this.#poolQueue.start();
    });
    this.#resync = setInterval(() => this.#wakeAll(), resyncMilliseconds);
    term.addEventListener('abort', () => void this.stop());
  }

  get watching(): boolean {
    return this.#informers.every((informer) => informer.current);
  }

  /** Resolves when the steps in hand are done. */
  async stop(): Promise<void> {
    clearInterval(this.#resync);
    await Promise.all([this.#sessionQueue.stop(), this.#poolQueue.stop()]);
  }

  #podChanged(before: Pod | undefined, after: Pod | undefined): void {
    for (const pod of [before, after]) {
      if (!pod) continue;
      const session = sessionOf(pod);
      this.#wakeSession(session?.uid);
      if (session && isUnschedulable(pod)) this.#wakePool();
      // The session that claims a pod wakes the pool itself, once its status is written.
      if (isWarm(pod) && !this.view.reserved.has(pod.metadata.uid)) this.#wakePool();
    }
    // The pool may have got the last of a quota that a session is waiting for.
    if (after && isWarm(after)) this.#wakeSession(this.view.refusedSessions().next().value?.metadata.uid);
  }

  #wakeSession(uid: string | undefined): void {
    if (uid) this.#sessionQueue.add(uid);
  }

  #wakePool(): void {
    this.#poolQueue.add('pool');
  }

  #wakeAll(): void {
    for (const session of this.view.sessions.all()) this.#wakeSession(session.metadata.uid);
    for (const pod of this.view.pods.all()) this.#wakeSession(sessionOf(pod)?.uid);
    this.#wakePool();
  }
}
