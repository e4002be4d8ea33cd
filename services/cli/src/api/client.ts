import { Problem } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { CommandError } from '../command.ts';
import type { Connection } from './connect.ts';

/** The service answered, and said no. */
export class Refusal extends CommandError {
  readonly code: string;

  constructor(code: string, detail: string) {
    super(detail);
    this.code = code;
  }
}

/** The service did not answer, so the request may or may not have arrived. */
export class Unreachable extends CommandError {}

const AnyProblem = Problem.extend({ code: z.string() });
const gatewayStatuses = [502, 503, 504];
/** Longer than any `?wait=`. */
const requestSeconds = 70;

export interface RequestOptions {
  body?: unknown;
  signal?: AbortSignal;
}

/** Replies are typed, not parsed: their enums are open, and a newer service may know more values. */
export async function request<Reply>(
  connection: Connection,
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE',
  path: string,
  { body, signal = AbortSignal.timeout(requestSeconds * 1000) }: RequestOptions = {},
): Promise<Reply> {
  const { url, token } = connection;
  let response: Response;
  let text: string;
  try {
    response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { 'content-type': 'application/json' }) },
      body: JSON.stringify(body),
      signal,
    });
    text = await response.text();
  } catch (error) {
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Unreachable(`Could not reach Watch and Learn at ${url} (${cause.message || cause.code}). Is it running?`);
  }

  const isJson = response.headers.get('content-type')?.includes('json');
  const reply: unknown = isJson && text ? JSON.parse(text) : undefined;
  if (response.ok && (isJson || !text)) return reply as Reply;

  const problem = AnyProblem.safeParse(reply).data;
  if (problem?.code === 'unauthenticated') {
    throw new CommandError(`${url} does not accept this token. Give another with --token.`);
  }
  if (problem) throw new Refusal(problem.code, problem.detail);
  if (gatewayStatuses.includes(response.status)) throw new Unreachable(`${url} answered ${response.status}.`);
  throw new CommandError(`${url} does not answer as Watch and Learn does (status ${response.status}). Check --url.`);
}
