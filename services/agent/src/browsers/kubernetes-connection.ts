import type * as Kubernetes from '@kubernetes/client-node';

const requestMilliseconds = 10_000;
/** Short enough to pick up a rotated certificate. */
const reuseMilliseconds = 60_000;

/** Requests that have a deadline and share a connection: the client's own shake hands for each one. */
export class KubernetesConnection {
  readonly #client: typeof Kubernetes;
  readonly #config: Kubernetes.KubeConfig;
  readonly #api: Kubernetes.CustomObjectsApi;
  #shared?: { dispatcher: ReturnType<Kubernetes.RequestContext['getDispatcher']>; until: number };

  constructor(client: typeof Kubernetes, config: Kubernetes.KubeConfig) {
    const server = config.getCurrentCluster()?.server;
    if (!server) throw new Error('No Kubernetes cluster is configured.');
    this.#client = client;
    this.#config = config;
    const authentication = {
      getName: (): string => config.getName(),
      applySecurityAuthentication: (request: Kubernetes.RequestContext): Promise<void> => this.#prepare(request),
    };
    const baseServer = new client.ServerConfiguration(server, {});
    this.#api = new client.CustomObjectsApi(
      client.createConfiguration({ baseServer, authMethods: { default: authentication } }),
    );
  }

  async send<Reply>(request: (api: Kubernetes.CustomObjectsApi) => Promise<unknown>): Promise<Reply> {
    try {
      return (await request(this.#api)) as Reply;
    } catch (error) {
      // The connection may be dead without knowing it.
      if (!(error instanceof this.#client.ApiException)) this.#shared = undefined;
      throw error;
    }
  }

  async #prepare(request: Kubernetes.RequestContext): Promise<void> {
    await this.#config.applySecurityAuthentication(request);
    if (!this.#shared || Date.now() > this.#shared.until) {
      this.#shared = { dispatcher: request.getDispatcher(), until: Date.now() + reuseMilliseconds };
    }
    if (this.#shared.dispatcher) request.setDispatcher(this.#shared.dispatcher);
    request.setHeaderParam('User-Agent', 'watch-and-learn-agent');
    request.setSignal(AbortSignal.timeout(requestMilliseconds));
  }
}
