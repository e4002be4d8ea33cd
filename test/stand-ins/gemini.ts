/** A strict stand-in for Gemini's HTTP API. It has no wits of its own: a test scripts each reply. */
import { randomUUID } from 'node:crypto';
import { type Answer, apiError, type Reply, wrongKey } from './gemini-replies.ts';
import { type Content, findFault, GeminiBody, imagesOf } from './gemini-rules.ts';
import { type HttpReply, type Incoming, type Outcome, startJsonServer } from './json-server.ts';

export * from './gemini-replies.ts';

const models = ['gemini-3.8-flash', 'gemini-4-hydrogen'];
const largestBody = 20 * 1024 * 1024;
const tokensPerCall = { prompt: 1000, candidates: 20, thoughts: 5 };

function textOf(contents: Content[]) {
  const parts = contents.flatMap(({ parts }) => parts);
  return parts.flatMap((part) => part.text ?? Object.values(part.functionResponse?.response ?? {})).join('\n');
}

function describeRequest(body: GeminiBody, { path, bytes, hungUp }: Incoming) {
  const lastTurn = body.contents.slice(-1);
  const latest = textOf(lastTurn);
  const page = latest.slice(latest.lastIndexOf('The page now'));
  return {
    path,
    bytes,
    hungUp,
    body,
    /** All that the model is told, but for the system instruction. */
    text: textOf(body.contents),
    /** What it is told since its last reply. */
    latest,
    page,
    results: lastTurn.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? [])),
    images: imagesOf(body.contents).map(({ data }) => Buffer.from(data, 'base64')),
    tools: body.tools?.flatMap((tool) => tool.functionDeclarations) ?? [],
    /** The reference on the first line of the snapshot that matches, such as `button "Save"`. */
    ref(sought: string | RegExp) {
      const matches = (line: string) => (typeof sought === 'string' ? line.includes(sought) : sought.test(line));
      const references = page.split('\n').flatMap((line) => (matches(line) && /\[ref=(\w+)\]/.exec(line)?.[1]) || []);
      if (!references[0]) throw new Error(`No element matches ${String(sought)} in:\n${page}`);
      return references[0];
    },
  };
}

export type GeminiRequest = ReturnType<typeof describeRequest>;
export type Scripted = Reply | ((request: GeminiRequest) => Reply | Promise<Reply>);
export type GeminiStandIn = Awaited<ReturnType<typeof startGemini>>;

export async function startGemini({ port = 0 } = {}) {
  const apiKey = 'stand-in-gemini-key';
  const signatures = new Set<string>();
  const requests: GeminiRequest[] = [];
  const faults: string[] = [];
  let script: Scripted[] = [];
  let fallback: Scripted | undefined;

  function refuse(message: string) {
    faults.push(message);
    return apiError(400, 'INVALID_ARGUMENT', message);
  }

  function answer({ thought, text, calls = [], finishReason = 'STOP' }: Answer, model: string): HttpReply {
    const thoughtSignature = Buffer.from(randomUUID()).toString('base64');
    signatures.add(thoughtSignature);
    const parts = [
      ...(thought ? [{ text: thought, thought: true }] : []),
      ...(text === undefined ? [] : [{ text, ...(calls.length === 0 && { thoughtSignature }) }]),
      ...calls.map((call, index) => ({
        functionCall: { id: randomUUID().slice(0, 8), ...call },
        ...(index === 0 && { thoughtSignature }),
      })),
    ];
    const content = parts.length > 0 ? { role: 'model', parts } : finishReason === 'STOP' ? { role: 'model' } : {};
    const usageMetadata = {
      promptTokenCount: tokensPerCall.prompt,
      candidatesTokenCount: tokensPerCall.candidates,
      thoughtsTokenCount: tokensPerCall.thoughts,
    };
    const candidates = [{ content, finishReason }];
    return { status: 200, body: { candidates, usageMetadata, modelVersion: `${model}-001`, responseId: randomUUID() } };
  }

  async function handle(incoming: Incoming): Promise<Outcome> {
    const key = incoming.headers['x-goog-api-key'];
    if (!key) return apiError(403, 'PERMISSION_DENIED', 'This method needs an API key.');
    if (key !== apiKey) return wrongKey;
    const model = /^\/v1(?:beta)?\/models\/([^:]+):generateContent$/.exec(incoming.path)?.[1] ?? '';
    if (incoming.method !== 'POST' || !models.includes(model)) {
      return apiError(404, 'NOT_FOUND', `${incoming.path} is not found.`);
    }
    if (incoming.bytes > largestBody) return refuse('Request payload size exceeds the limit.');
    const fault = await findFault(incoming.json, signatures);
    if (fault) return refuse(fault);

    const request = describeRequest(GeminiBody.parse(incoming.json), incoming);
    requests.push(request);
    const next = script.shift() ?? fallback;
    if (!next) return refuse('The script has no reply left.');
    try {
      const reply = typeof next === 'function' ? await next(request) : next;
      return typeof reply === 'string' || 'status' in reply ? reply : answer(reply, model);
    } catch (error) {
      return refuse(`The script failed. ${String(error)}`);
    }
  }

  const server = await startJsonServer(handle, port);
  return {
    ...server,
    apiKey,
    /** Points the product at this stand-in. */
    settings: { GEMINI_API_KEY: apiKey, GOOGLE_GEMINI_BASE_URL: server.url },
    /** The requests that passed the checks since the script was set. */
    requests,
    /** Why bodies were refused, and what scripts threw, since the script was set. */
    faults,
    /** One entry answers one request; `thereafter` answers the rest. */
    script(replies: Scripted[], thereafter?: Scripted) {
      script = [...replies];
      fallback = thereafter;
      requests.length = 0;
      faults.length = 0;
    },
  };
}
