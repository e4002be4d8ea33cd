import {
  type ApiConstructor,
  ApiException,
  type ApiType,
  createConfiguration,
  type KubeConfig,
  type RequestContext,
  ServerConfiguration,
  type V1Status,
} from '@kubernetes/client-node';
import { Refusal, ServerError } from './api.ts';

/** Short enough to pick up a rotated certificate. */
const reuseMilliseconds = 60_000;

/** Typed clients whose requests have a deadline and share connections: the client's own shake hands for each one. */
export class Connection {
  readonly #config: KubeConfig;
  readonly #permit: () => AbortSignal;
  #shared?: { dispatcher: ReturnType<RequestContext['getDispatcher']>; until: number };

  /** `permit` is asked at the last moment before each request. It may throw, and its signal cuts the request off. */
  constructor(config: KubeConfig, permit: () => AbortSignal) {
    this.#config = config;
    this.#permit = permit;
  }

  client<Api extends ApiType>(Client: ApiConstructor<Api>): Api {
    const server = this.#config.getCurrentCluster()?.server;
    if (!server) throw new Error('No Kubernetes cluster is configured.');
    const authentication = {
      getName: (): string => this.#config.getName(),
      applySecurityAuthentication: (request: RequestContext): Promise<void> => this.#prepare(request),
    };
    return new Client(
      createConfiguration({
        baseServer: new ServerConfiguration(server, {}),
        authMethods: { default: authentication },
      }),
    );
  }

  /** Turns the server's own errors into a `ServerError` or a `Refusal`. */
  async send<Reply>(request: Promise<unknown>): Promise<Reply> {
    try {
      return (await request) as Reply;
    } catch (error) {
      if (!(error instanceof ApiException)) {
        // The connection may be dead without knowing it.
        this.#shared = undefined;
        throw error;
      }
      if (!error.headers['content-type']?.includes('json')) throw error;
      const status = (typeof error.body === 'string' ? JSON.parse(error.body) : error.body) as V1Status | undefined;
      const refused = error.code < 500 && ![401, 408, 429].includes(error.code);
      throw new (refused ? Refusal : ServerError)(error.code, status?.message ?? error.message);
    }
  }

  async find<Item>(request: Promise<unknown>): Promise<Item | undefined> {
    try {
      return await this.send<Item>(request);
    } catch (error) {
      if (error instanceof Refusal && error.code === 404) return undefined;
      throw error;
    }
  }

  async #prepare(request: RequestContext): Promise<void> {
    await this.#config.applySecurityAuthentication(request);
    if (!this.#shared || Date.now() > this.#shared.until) {
      this.#shared = { dispatcher: request.getDispatcher(), until: Date.now() + reuseMilliseconds };
    }
    if (this.#shared.dispatcher) request.setDispatcher(this.#shared.dispatcher);
    request.setHeaderParam('User-Agent', 'watch-and-learn-operator');
    request.setSignal(this.#permit());
  }
}
