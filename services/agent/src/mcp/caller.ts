import { type Problem, ProblemError, type StoredSession, type User } from '@watch-and-learn/contracts';
import type { FastifyReply, InjectOptions } from 'fastify';
import type { Services } from '../api/services.ts';

/** Whoever made one request to `/mcp`. */
export class McpCaller {
  readonly services: Services;
  readonly user: User;
  /** Aborts when they hang up. */
  readonly signal: AbortSignal;
  readonly #reply: FastifyReply;

  constructor(services: Services, reply: FastifyReply) {
    const gone = new AbortController();
    reply.raw.once('close', () => gone.abort());
    this.services = services;
    this.user = reply.request.user;
    this.signal = gone.signal;
    this.#reply = reply;
  }

  /** Calls the public API in this process with their token, so that its checks, limits and audit log apply. */
  async api<Reply>(method: InjectOptions['method'], path: string[], body?: object, query = {}): Promise<Reply> {
    const { server, request } = this.#reply;
    const response = await server.inject({
      method,
      url: `/api/v1/${path.map(encodeURIComponent).join('/')}`,
      query,
      body,
      remoteAddress: request.ip,
      headers: { authorization: request.headers.authorization, 'x-request-id': request.id },
    });
    if (response.statusCode < 400) return (response.body && response.json()) as Reply;
    const { code, detail } = response.json<Problem>();
    throw new ProblemError(code, detail);
  }

  /** Of a page of the UI, or a route. */
  address(path: string, id?: string): string {
    const { protocol, host } = this.#reply.request;
    const url = new URL(path, this.services.publicUrl ?? `${protocol}://${host}`);
    if (id) url.searchParams.set('id', id);
    return url.href;
  }

  session(id: string): Promise<StoredSession> {
    return this.services.sessionRecords.owned(this.user.id, id);
  }

  /** A message from the person ends their turn at the controls. One from their agent must not. */
  async refuseWhilePersonDrives(sessionId: string): Promise<void> {
    const session = await this.session(sessionId);
    if (session.status !== 'ready') return;
    const { controller } = await (await this.services.sessions.pod(session)).state(this.signal);
    if (controller === 'person') throw new ProblemError('person_has_controls', 'A person has the controls.');
  }
}
