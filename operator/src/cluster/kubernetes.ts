import {
  CoreV1Api,
  CustomObjectsApi,
  type KubeConfig,
  PatchStrategy,
  setHeaderOptions,
  type V1Status,
  Watch,
} from '@kubernetes/client-node';
import { browserSessionApi } from '@watch-and-learn/contracts';
import type { Term } from '../leader/election.ts';
import { labels } from '../pods/labels.ts';
import type { ClusterApi, Stored, Watchable, WatchEvent } from './api.ts';
import { Connection } from './connection.ts';

/** Longer than the default deadline of an admission webhook, so that its failure is reported as such. */
const requestMilliseconds = 15_000;
/** The client gives up on a watch after 30 s of silence. The server ends a live one sooner, so silence means death. */
const watchSeconds = 25;

/** Sends nothing once `term` is over. */
export function kubernetesApi(config: KubeConfig, namespace: string, operatorName: string, term: Term): ClusterApi {
  const connection = new Connection(config, () => {
    term.check();
    return AbortSignal.any([term.signal, AbortSignal.timeout(requestMilliseconds)]);
  });
  const core = connection.client(CoreV1Api);
  const custom = connection.client(CustomObjectsApi);
  const asMerge = setHeaderOptions('Content-Type', PatchStrategy.MergePatch);
  const sessions = { ...browserSessionApi, namespace };
  const ourPods = { labelSelector: `${labels.operator}=${operatorName}` };
  const ourTemplate = { fieldSelector: `metadata.name=${operatorName}` };

  function watchable<Item extends Stored>(
    path: string,
    selector: object,
    list: () => Promise<unknown>,
  ): Watchable<Item> {
    return {
      async list(): Promise<{ items: Item[]; version: string }> {
        const { items, metadata } = await connection.send<Stored & { items: Item[] }>(list());
        return { items, version: metadata.resourceVersion };
      },
      async watch(resourceVersion, onEvent): Promise<void> {
        const ended = Promise.withResolvers<void>();
        // It can fail before anything awaits it.
        ended.promise.catch(() => undefined);
        const request = await new Watch(config).watch(
          path,
          { ...selector, resourceVersion, allowWatchBookmarks: true, timeoutSeconds: watchSeconds },
          (type, item: unknown) => {
            if (type === 'ERROR') ended.reject(new Error((item as V1Status).message));
            else onEvent({ type, item } as WatchEvent<Item>);
          },
          (error: unknown) => (error ? ended.reject(error) : ended.resolve()),
        );
        const abort = (): void => request.abort();
        if (term.signal.aborted) abort();
        term.signal.addEventListener('abort', abort);
        await ended.promise.finally(() => {
          term.signal.removeEventListener('abort', abort);
          abort();
        });
      },
    };
  }

  return {
    pods: {
      ...watchable(`/api/v1/namespaces/${namespace}/pods`, ourPods, () =>
        core.listNamespacedPod({ namespace, ...ourPods }),
      ),
      read: (name) => connection.find(core.readNamespacedPod({ namespace, name })),
      create: (body) => connection.send(core.createNamespacedPod({ namespace, body })),
      patch: (name, metadata) =>
        connection.send(core.patchNamespacedPod({ namespace, name, body: { metadata } }, asMerge)),
      async delete(name, preconditions): Promise<void> {
        await connection.send(core.deleteNamespacedPod({ namespace, name, body: { preconditions } }));
      },
    },
    sessions: {
      ...watchable(`/apis/${sessions.group}/${sessions.version}/namespaces/${namespace}/${sessions.plural}`, {}, () =>
        custom.listNamespacedCustomObject(sessions),
      ),
      read: (name) => connection.find(custom.getNamespacedCustomObject({ ...sessions, name })),
      patch: (name, metadata) =>
        connection.send(custom.patchNamespacedCustomObject({ ...sessions, name, body: { metadata } }, asMerge)),
      replaceStatus: (body) =>
        connection.send(custom.replaceNamespacedCustomObjectStatus({ ...sessions, name: body.metadata.name, body })),
      async delete(name, preconditions): Promise<void> {
        await connection.send(custom.deleteNamespacedCustomObject({ ...sessions, name, body: { preconditions } }));
      },
    },
    templates: watchable(`/api/v1/namespaces/${namespace}/configmaps`, ourTemplate, () =>
      core.listNamespacedConfigMap({ namespace, ...ourTemplate }),
    ),
    async recordEvent(about, notice): Promise<void> {
      const now = new Date();
      const body = {
        metadata: { generateName: `${about.name}-` },
        involvedObject: { ...about, namespace },
        ...notice,
        source: { component: operatorName },
        firstTimestamp: now,
        lastTimestamp: now,
        count: 1,
      };
      await connection.send(core.createNamespacedEvent({ namespace, body }));
    },
  };
}
