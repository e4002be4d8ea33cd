import { Problem } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { CommandError, type FailureKind } from '../command.ts';
import type { Connection } from './connect.ts';

const AnyProblem = Problem.extend({ code: z.string() });
type AnyProblem = z.infer<typeof AnyProblem>;

const badInputStatuses = [400, 404, 413, 415, 422];
const gatewayStatuses = [502, 503, 504];
const passingProblems = ['unavailable', 'request_in_progress'];
/** Longer than any `?wait=`. */
const requestSeconds = 70;

/** The service answered, and said no. */
export class Refusal extends CommandError {
  constructor({ code, status, detail }: AnyProblem) {
    const kind: FailureKind = badInputStatuses.includes(status) ? 'usage' : 'failed';
    super(detail, kind);
    this.code = code;
  }
}

/** The service did not answer, or cannot just now. The request may or may not have arrived. */
export class Unreachable extends CommandError {
  constructor(message: string) {
    super(message, 'unreachable');
  }
}

export type Method = 'GET' | 'POST' | 'DELETE';

export interface RequestOptions {
  query?: Record<string, string | number | boolean | undefined>;
  /** A `Blob` or a form goes as it is, and anything else as JSON. */
  body?: unknown;
  idempotencyKey?: string;
  /** Takes the bytes of a reply that is a file. */
  receive?: (bytes: ReadableStream<Uint8Array>) => Promise<unknown>;
  signal?: AbortSignal;
}

function send(
  { url, token }: Connection,
  method: Method,
  path: string,
  { query = {}, body, idempotencyKey, receive, signal }: RequestOptions,
): Promise<Response> {
  const address = new URL(`${url}/api/v1${path}`);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) address.searchParams.set(name, String(value));
  }
  const isFile = body instanceof Blob || body instanceof FormData;
  // A file may take any time. `fetch` itself gives up on one that stalls.
  const deadline = isFile || receive ? undefined : AbortSignal.timeout(requestSeconds * 1000);
  return fetch(address, {
    method,
    headers: {
      authorization: `Bearer ${token}`,
      ...(body !== undefined && !isFile && { 'content-type': 'application/json' }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    },
    body: isFile ? body : JSON.stringify(body),
    signal: AbortSignal.any([signal, deadline].filter((each) => each !== undefined)),
  });
}

function explain(url: string, status: number, reply: unknown): CommandError {
  const problem = AnyProblem.safeParse(reply).data;
  if (problem?.code === 'unauthenticated') {
    const advice = 'Give another with watch-and-learn login, WL_TOKEN or --token.';
    return new CommandError(`${url} does not accept this token. ${advice}`, 'unauthenticated');
  }
  if (problem?.code === 'account_disabled') return new CommandError(problem.detail, 'unauthenticated');
  if (problem) return passingProblems.includes(problem.code) ? new Unreachable(problem.detail) : new Refusal(problem);
  if (gatewayStatuses.includes(status)) return new Unreachable(`${url} answered ${status}.`);
  if (status === 413) return new CommandError(`A proxy in front of ${url} refuses a request of this size.`, 'usage');
  return new CommandError(
    `${url} does not answer as Watch and Learn does (status ${status}). Check the address.`,
    'unreachable',
  );
}

/** Replies are typed, not parsed: their enums are open, and a newer service may know more values. */
export async function request<Reply>(
  connection: Connection,
  method: Method,
  path: string,
  options: RequestOptions = {},
): Promise<Reply> {
  const { url } = connection;
  let response: Response;
  let text: string;
  let reply: unknown;
  try {
    response = await send(connection, method, path, options);
    if (response.ok && options.receive) return (await options.receive(response.body ?? new Blob([]).stream())) as Reply;
    text = await response.text();
    if (text && response.headers.get('content-type')?.includes('json')) reply = JSON.parse(text);
  } catch (error) {
    if (error instanceof CommandError) throw error;
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Unreachable(`Could not reach Watch and Learn at ${url} (${cause.message || cause.code}). Is it running?`);
  }

  if (response.ok && (reply !== undefined || response.status === 204)) return reply as Reply;
  throw explain(url, response.status, reply);
}
