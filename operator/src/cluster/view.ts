import type { V1Pod } from '@kubernetes/client-node';
import type { BrowserSession } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { isUnschedulable, type Problem } from '../pods/health.ts';
import { isWarm, sessionOf, templateHashOf } from '../pods/labels.ts';
import { readTemplate, referenceToConfigMap, type Template } from '../pods/template.ts';
import { type ClusterApi, type ConfigMap, type Notice, type Pod, type Reference, Refusal } from './api.ts';
import { Cache } from './cache.ts';

function phaseOf(session: BrowserSession): string {
  return session.status?.phase ?? 'Starting';
}

function sessionGroups(session: BrowserSession): string[] {
  const phase = phaseOf(session);
  return phase === 'Starting' && session.status && !session.status.pod ? [phase, 'refused'] : [phase];
}

function podGroups(pod: Pod): string[] {
  const session = sessionOf(pod);
  if (!session) return isWarm(pod) ? ['warm'] : [];
  return isUnschedulable(pod) ? [session.uid, `unschedulable ${templateHashOf(pod)}`] : [session.uid];
}

interface Listeners {
  session(before?: BrowserSession, after?: BrowserSession): void;
  pod(before?: Pod, after?: Pod): void;
  template(): void;
}

/** What one term of leading knows of the namespace. No question here takes longer as sessions grow in number. */
export class ClusterView {
  readonly api: ClusterApi;
  readonly sessions: Cache<BrowserSession>;
  readonly pods: Cache<Pod>;
  readonly configMaps: Cache<ConfigMap>;
  /** The UIDs of warm pods that a claim is on its way to. */
  readonly reserved = new Set<string>();
  readonly #log: Logger;
  template: Template | Problem = unusableTemplate('Its ConfigMap is missing.');

  constructor(api: ClusterApi, publicKey: string, log: Logger, listeners: Listeners) {
    this.api = api;
    this.#log = log;
    this.sessions = new Cache(sessionGroups, (before, after) => listeners.session(before, after));
    this.pods = new Cache(podGroups, (before, after) => listeners.pod(before, after));
    this.configMaps = new Cache<ConfigMap>(
      () => [],
      (_before, configMap) => {
        this.template = configMap ? this.#read(configMap, publicKey) : unusableTemplate('Its ConfigMap is missing.');
        listeners.template();
      },
    );
  }

  podsOf(sessionUid: string): Pod[] {
    return this.pods.group(sessionUid).toArray();
  }

  warmPods(): Pod[] {
    return this.pods.group('warm').toArray();
  }

  /** Sessions that could not have a pod made for them, longest waiting first. */
  refusedSessions(): IteratorObject<BrowserSession, undefined> {
    return this.sessions.group('refused');
  }

  sessionWaitsForRoom(template: Template): boolean {
    return this.pods.count(`unschedulable ${template.hash}`) > 0;
  }

  /** Resolves to the refusal if there is no such pod afterwards. An error leaves that open. */
  async createPod(pod: V1Pod): Promise<Refusal | undefined> {
    try {
      this.pods.remember(await this.api.pods.create(pod));
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // An earlier try may have made it. Admission runs first, so even a quota's refusal does not rule that out.
      const existing = await this.api.pods.read(pod.metadata?.name ?? '');
      if (existing) this.pods.remember(existing);
      else if (error.code === 409) throw error;
      return existing ? undefined : error;
    }
  }

  /** Nothing waits for an event, and one that is lost is not sent again. */
  announce(about: Reference, notice: Notice): void {
    this.#log[notice.type === 'Warning' ? 'warn' : 'info'](
      { [about.kind]: about.name, reason: notice.reason },
      notice.message,
    );
    this.api.recordEvent(about, notice).catch((err: unknown) => this.#log.warn({ err }, 'Cannot record an event.'));
  }

  #read(configMap: ConfigMap, publicKey: string): Template | Problem {
    try {
      return readTemplate(configMap, publicKey);
    } catch (error) {
      const problem = unusableTemplate(`ConfigMap ${configMap.metadata.name}: ${(error as Error).message}`);
      this.announce(referenceToConfigMap(configMap), {
        type: 'Warning',
        reason: 'InvalidTemplate',
        message: problem.message,
      });
      return problem;
    }
  }
}

function unusableTemplate(why: string): Problem {
  return {
    reason: 'BrowserFailedToStart',
    message: `The template for browser pods cannot be used. ${why}`,
    final: false,
  };
}
