import type { Content, FunctionDeclaration, Part as GeminiPart, GenerateContentResponse } from '@google/genai';
import type { ModelReply, Tool, Usage } from '@watch-and-learn/contracts';
import { type Message, ModelError, type Part, textOf, type ToolResult } from './model.ts';
import { noAnswer } from './retries.ts';

const garbledReasons = new Set(['MALFORMED_FUNCTION_CALL', 'MALFORMED_RESPONSE', 'UNEXPECTED_TOOL_CALL']);
/** Gemini's documented signature for a call that it did not make itself. */
const unsigned = 'skip_thought_signature_validator';

function toPart(part: Part): GeminiPart {
  return 'text' in part ? part : { inlineData: { mimeType: 'image/jpeg', data: part.jpeg } };
}

/** Nothing may follow a response in its turn, so its pictures go inside it. */
function toResponse({ call, failed, parts }: ToolResult): GeminiPart {
  const text = textOf(parts);
  const pictures = parts.filter((part) => 'jpeg' in part).map(toPart);
  return {
    functionResponse: {
      id: call.id,
      name: call.name,
      response: failed ? { error: text } : { output: text },
      parts: pictures.length > 0 ? pictures : undefined,
    },
  };
}

export function toContent(message: Message, model: string): Content {
  if (message.role === 'user') {
    return { role: 'user', parts: [...message.parts.map(toPart), ...message.results.map(toResponse)] };
  }
  if (message.native?.model === model) return JSON.parse(message.native.json) as Content;
  const calls = message.calls.map(({ id, name, arguments: args }, index) => ({
    functionCall: { id, name, args },
    thoughtSignature: index === 0 ? unsigned : undefined,
  }));
  return { role: 'model', parts: [...(message.text ? [{ text: message.text }] : []), ...calls] };
}

export function toDeclaration({ name, description, inputSchema }: Tool): FunctionDeclaration {
  return { name, description, parametersJsonSchema: inputSchema };
}

export function readUsage({ usageMetadata: counts, modelVersion }: GenerateContentResponse): Usage {
  return {
    modelCalls: 1,
    inputTokens: counts?.promptTokenCount ?? 0,
    outputTokens: (counts?.candidatesTokenCount ?? 0) + (counts?.thoughtsTokenCount ?? 0),
    model: modelVersion,
  };
}

/** Throws for a 200 that is not an answer. */
export function readReply({ candidates, promptFeedback }: GenerateContentResponse, model: string): ModelReply {
  const candidate = candidates?.[0];
  if (!candidate) {
    throw promptFeedback?.blockReason
      ? new ModelError('model_refused', `Gemini blocked the request (${promptFeedback.blockReason}).`)
      : new ModelError('model_no_answer', 'Gemini sent no answer, and no reason.');
  }

  const reason: string = candidate.finishReason ?? 'STOP';
  if (garbledReasons.has(reason)) throw noAnswer(`Gemini's reply was garbled (${reason}).`);
  if (reason === 'MAX_TOKENS') {
    throw new ModelError('model_no_answer', "Gemini's reply was cut off at its length limit (MAX_TOKENS).");
  }
  if (reason !== 'STOP') throw new ModelError('model_refused', `Gemini broke off its reply (${reason}).`);

  const parts = (candidate.content?.parts ?? []).filter(({ thought }) => !thought);
  const text = parts.map((part) => part.text ?? '').join('');
  const calls = parts.flatMap(({ functionCall: call }) =>
    call ? [{ id: call.id, name: call.name ?? '', arguments: call.args ?? {} }] : [],
  );
  if (!text.trim() && calls.length === 0) throw noAnswer("Gemini's reply was empty.");
  return { text: text.trim(), calls, native: { model, json: JSON.stringify({ role: 'model', ...candidate.content }) } };
}
