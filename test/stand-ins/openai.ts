/** A strict stand-in for a Chat Completions endpoint: it refuses what OpenAI's own, Ollama or vLLM would. */
import { randomUUID } from 'node:crypto';
import sharp from 'sharp';
import { z } from 'zod';
import { type Incoming, type Outcome, startJsonServer } from './json-server.ts';

const Name = z.string().regex(/^[\w-]{1,64}$/);
const Json = z.string().refine((text) => z.object({}).safeParse(JSON.parse(text)).success);
const Part = z.union([
  z.strictObject({ type: z.literal('text'), text: z.string() }),
  z.strictObject({ type: z.literal('image_url'), image_url: z.object({ url: z.string().startsWith('data:image/') }) }),
]);
const Call = z.object({
  id: z.string().min(1),
  type: z.literal('function'),
  function: z.object({ name: Name, arguments: Json }),
});
const Message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: z.string() }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string().min(1), z.array(Part).min(1)]) }),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
  z.strictObject({
    role: z.literal('assistant'),
    content: z.string().nullable(),
    tool_calls: z.array(Call).min(1).optional(),
    reasoning_details: z.array(z.unknown()).optional(),
  }),
]);
const Declared = z.strictObject({
  name: Name,
  description: z.string(),
  parameters: z.looseObject({ type: z.literal('object') }),
});
const Body = z.strictObject({
  model: z.string(),
  messages: z.array(Message).min(1),
  tools: z
    .array(z.strictObject({ type: z.literal('function'), function: Declared }))
    .min(1)
    .max(128),
});
export type ChatBody = z.infer<typeof Body>;

export type ChatReply = Outcome | { text?: string; calls?: [string, unknown][]; finish?: string; more?: object };

export const chatError = (status: number, message: string, code?: string) => ({
  status,
  body: { error: { message, code } },
});

export function picturesOf({ messages }: ChatBody) {
  const parts = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  return parts.flatMap((part) =>
    part.type === 'image_url' ? [Buffer.from(part.image_url.url.split(',')[1]!, 'base64')] : [],
  );
}

function orderFault({ messages }: ChatBody) {
  let unanswered: string[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'system' && index > 0) return 'The system message must come first.';
    if (message.role === 'tool') {
      if (!unanswered.includes(message.tool_call_id)) return 'A tool message answers no call before it.';
      unanswered = unanswered.filter((id) => id !== message.tool_call_id);
    } else if (unanswered.length > 0) return 'Each call must be followed by its tool message.';
    else if (message.role === 'assistant') unanswered = message.tool_calls?.map(({ id }) => id) ?? [];
  }
  return unanswered.length > 0 || messages.at(-1)?.role === 'assistant' ? 'The last turn is unanswered.' : undefined;
}

/** It serves the models `sighted` and `blind`. */
export async function startOpenAi() {
  const apiKey = 'stand-in-openai-key';
  const requests: ChatBody[] = [];
  let script: (ChatReply | ((body: ChatBody) => ChatReply))[] = [];

  async function handle({ method, path, headers, json }: Incoming): Promise<Outcome> {
    if (method !== 'POST' || path !== '/v1/chat/completions') return { status: 404, body: '404 page not found' };
    const key = headers.authorization?.replace('Bearer ', '');
    if (key !== apiKey) return chatError(401, `Incorrect API key provided: ${key}.`, 'invalid_api_key');
    const { data: body, error } = Body.safeParse(json);
    if (!body) return chatError(400, z.prettifyError(error));
    if (!['sighted', 'blind'].includes(body.model)) return chatError(404, `model '${body.model}' not found`);
    const fault = orderFault(body);
    if (fault) return chatError(400, fault);
    if (body.model === 'blind' && picturesOf(body).length > 0) return chatError(400, 'blind is not a multimodal model');
    for (const picture of picturesOf(body)) await sharp(picture).stats();

    requests.push(body);
    const next = script.shift() ?? chatError(400, 'The script has no reply left.');
    const reply = typeof next === 'function' ? next(body) : next;
    if (typeof reply === 'string' || 'status' in reply) return reply;
    const calls = reply.calls?.map(([name, given]) => ({
      id: `call_${randomUUID().slice(0, 8)}`,
      type: 'function',
      function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
    }));
    const message = { role: 'assistant', content: reply.text ?? null, refusal: null, tool_calls: calls, ...reply.more };
    const choices = [{ index: 0, message, finish_reason: reply.finish ?? (calls ? 'tool_calls' : 'stop') }];
    return { status: 200, body: { model: body.model, choices, usage: { prompt_tokens: 900, completion_tokens: 30 } } };
  }

  const server = await startJsonServer(handle);
  return {
    ...server,
    settings: { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_MODEL: 'sighted', OPENAI_API_KEY: apiKey },
    requests,
    script(replies: typeof script) {
      script = [...replies];
      requests.length = 0;
    },
  };
}
