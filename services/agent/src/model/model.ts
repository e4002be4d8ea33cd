import type { Failure, ModelReply, Tool, ToolCall, Usage } from '@watch-and-learn/contracts';

export type Part = { text: string } | { jpeg: string };

export function textOf(parts: Part[]): string {
  return parts.flatMap((part) => ('text' in part ? [part.text] : [])).join('\n\n');
}

export interface ToolResult {
  call: ToolCall;
  failed: boolean;
  parts: Part[];
}

/** `results` answer every call of the message before, in order; `parts` go beside them. */
export interface UserMessage {
  role: 'user';
  parts: Part[];
  results: ToolResult[];
}

export type Message = UserMessage | ({ role: 'model' } & ModelReply);

export interface ModelRequest {
  instructions: string;
  /** The roles alternate, beginning and ending with the user. */
  messages: Message[];
  /** The model is made to call one, where the provider can enforce that. */
  tools: Tool[];
}

export interface CallOptions {
  signal: AbortSignal;
  /** Called for every answered attempt, also one whose answer is of no use. */
  onUsage(usage: Usage): Promise<void>;
}

export interface Model {
  /** Gives text, calls or both. Throws a `ModelError` once retries are spent, or the signal's reason. */
  reply(request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export interface RetryAdvice {
  /** How many failures with this code are worth another attempt. */
  times: number;
  /** The wait that the server asked for. */
  afterMs?: number;
}

export class ModelError extends Error {
  readonly code: Failure['code'];
  readonly retry: RetryAdvice | undefined;

  constructor(code: Failure['code'], message: string, retry?: RetryAdvice) {
    super(message);
    this.code = code;
    this.retry = retry;
  }
}
