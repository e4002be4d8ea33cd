import type { Problem } from '@watch-and-learn/contracts';
import { mutate } from 'swr';

export const apiPrefix = '/api/v1';

/** The service's refusal. Any other error leaves open whether the request arrived. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export function isRefusal(error: unknown, code: Problem['code']): boolean {
  return error instanceof Refusal && error.problem.code === code;
}

/** A tag for paths: whatever is put into one is escaped. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** The shell leaves for the sign-in page when this finds the sign-in gone. */
export function recheckSignIn(): void {
  void mutate('/me');
}

export async function request<Reply = void>(
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  route: string,
  body?: object,
  headers?: Record<string, string>,
): Promise<Reply> {
  const isFile = body instanceof Blob || body instanceof FormData;
  const response = await fetch(apiPrefix + route, {
    method,
    headers: { ...(body && !isFile && { 'content-type': 'application/json' }), ...headers },
    body: isFile ? body : body && JSON.stringify(body),
  }).catch((cause: unknown) => {
    throw new Error('Watch and Learn cannot be reached. Check that it is running, then try again.', { cause });
  });
  const isJson = response.headers.get('content-type')?.includes('json');
  if (response.ok) return (isJson ? await response.json() : undefined) as Reply;
  if ([401, 403].includes(response.status) && route !== '/me') recheckSignIn();
  if (isJson) throw new Refusal((await response.json()) as Problem);
  throw new Error(`Watch and Learn is not answering (HTTP ${response.status}). Try again in a moment.`);
}

export function get<Reply>(route: string): Promise<Reply> {
  return request<Reply>('GET', route);
}

const unanswered = new Map<string, { body: string; key: string }>();

/** A POST that is safe to try again: until the service has answered, the same request keeps its Idempotency-Key. */
export async function create<Reply>(route: string, body: object = {}): Promise<Reply> {
  const json = JSON.stringify(body);
  const earlier = unanswered.get(route);
  // `crypto.randomUUID` is missing on plain HTTP.
  const key = earlier?.body === json ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join('-');
  unanswered.set(route, { body: json, key });
  try {
    const reply = await request<Reply>('POST', route, body, { 'idempotency-key': key });
    unanswered.delete(route);
    return reply;
  } catch (error) {
    if (error instanceof Refusal && !isRefusal(error, 'request_in_progress')) unanswered.delete(route);
    throw error;
  }
}
