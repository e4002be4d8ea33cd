/** The Chat Completions format, in the part that Ollama, vLLM and OpenRouter have in common. */
import { randomUUID } from 'node:crypto';
import type { ModelReply, Tool, ToolCall, Usage } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { ModelError, type ModelRequest, type Part, textOf, type UserMessage } from './model.ts';
import { noAnswer } from './retries.ts';

/** Loose, because some servers sign a call in a field of their own, and want it back. */
const Call = z.looseObject({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.string().nullish() }),
});

export const Completion = z.object({
  model: z.string().optional(),
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({
        content: z.string().nullish(),
        refusal: z.string().nullish(),
        tool_calls: z.array(Call).nullish(),
        reasoning_content: z.string().nullish(),
        reasoning_details: z.array(z.unknown()).nullish(),
      }),
    }),
  ),
  usage: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
});
export type Completion = z.infer<typeof Completion>;

const Arguments = z.record(z.string(), z.unknown());

/** Apart from Gemini's, whose names some of these servers use too. */
function nativeName(model: string): string {
  return `openai:${model}`;
}

/** Gemini may have made a call without one. */
function idOf(call: ToolCall, message: number, place: number): string {
  return call.id ?? `call_${message}_${place}`;
}

function toPart(part: Part): object {
  return 'text' in part
    ? { type: 'text', text: part.text }
    : { type: 'image_url', image_url: { url: `data:image/jpeg;base64,${part.jpeg}` } };
}

/** Results must follow their calls at once, and hold only text. All else comes after them. */
function fromUser({ parts, results }: UserMessage, index: number, pictures: boolean): object[] {
  const answers = results.map(({ call, parts: answer }, place) => ({
    role: 'tool',
    tool_call_id: idOf(call, index - 1, place),
    content: textOf(answer),
  }));
  const shown = results.flatMap((result) => result.parts.filter((part) => 'jpeg' in part));
  const rest = [...parts, ...(shown.length > 0 ? [{ text: 'The screenshot of the page now:' }, ...shown] : [])];
  const content = pictures && rest.some((part) => 'jpeg' in part) ? rest.map(toPart) : textOf(parts);
  return content.length > 0 ? [...answers, { role: 'user', content }] : answers;
}

function fromModel({ text, calls, native }: ModelReply, index: number, model: string): object {
  if (native?.model === nativeName(model)) return JSON.parse(native.json) as object;
  const made = calls.map((call, place) => ({
    id: idOf(call, index, place),
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  return { role: 'assistant', content: text, tool_calls: made.length > 0 ? made : undefined };
}

function toFunction({ name, description, inputSchema }: Tool): object {
  return { type: 'function', function: { name, description, parameters: inputSchema } };
}

/** With no `tool_choice` or length limit: each is refused by some of these servers. */
export function toBody({ instructions, messages, tools }: ModelRequest, model: string, pictures: boolean): object {
  const blind = pictures ? '' : '\n\nYou are sent no pictures. Go by the text alone.';
  return {
    model,
    tools: tools.map(toFunction),
    messages: [
      { role: 'system', content: instructions + blind },
      ...messages.flatMap((message, index) =>
        message.role === 'user' ? fromUser(message, index, pictures) : fromModel(message, index, model),
      ),
    ],
  };
}

export function readUsage({ usage, model }: Completion): Usage {
  return { modelCalls: 1, inputTokens: usage?.prompt_tokens ?? 0, outputTokens: usage?.completion_tokens ?? 0, model };
}

function readArguments(json: string): ToolCall['arguments'] {
  try {
    return Arguments.parse(JSON.parse(json));
  } catch {
    throw noAnswer("The model's call had arguments that are not a JSON object.");
  }
}

/** Throws for a 200 that is not an answer. */
export function readReply({ choices: [choice] }: Completion, model: string): ModelReply {
  if (!choice || choice.finish_reason === 'error') throw noAnswer('The model sent no answer.');
  const { message, finish_reason: reason } = choice;
  if (reason === 'length') {
    const advice = 'Give the model a longer context on its server.';
    throw new ModelError('model_no_answer', `The model's reply was cut off at its length limit. ${advice}`);
  }
  if (reason === 'content_filter' || message.refusal) {
    throw new ModelError('model_refused', `The model refused to answer (${message.refusal?.slice(0, 300) ?? reason}).`);
  }

  const made = (message.tool_calls ?? []).map((call) => ({
    ...call,
    id: call.id || `call_${randomUUID()}`,
    type: 'function',
    function: { name: call.function.name, arguments: call.function.arguments?.trim() || '{}' },
  }));
  const calls = made.map(({ id, function: called }) => ({
    id,
    name: called.name,
    arguments: readArguments(called.arguments),
  }));
  // A server with no parser for a model's reasoning leaves that in the text.
  const text = (message.content ?? '').replace(/^[^]*<\/think>/, '').trim();
  if (!text && calls.length === 0) throw noAnswer("The model's reply was empty.");
  const json = JSON.stringify({
    role: 'assistant',
    content: text,
    tool_calls: made.length > 0 ? made : undefined,
    reasoning_content: message.reasoning_content ?? undefined,
    reasoning_details: message.reasoning_details ?? undefined,
  });
  return { text, calls, native: { model: nativeName(model), json } };
}
