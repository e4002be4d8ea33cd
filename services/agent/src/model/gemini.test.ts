import { parseSettings, Settings, type Usage } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import * as replies from '../../../../test/stand-ins/gemini.ts';
import { createGemini } from './gemini.ts';
import { createModel, type Message, type ModelRequest } from './index.ts';
import { backoffMs } from './retries.ts';

const waits = vi.hoisted((): number[] => []);
vi.mock('node:timers/promises', async (original) => {
  const real = await original<typeof import('node:timers/promises')>();
  const setTimeout: typeof real.setTimeout = (delay = 0, ...rest) => {
    waits.push(delay);
    return real.setTimeout(delay, ...rest);
  };
  return { ...real, setTimeout };
});

const { call, together, apiError, overloaded, rateLimited, empty } = replies;
const gemini = await replies.startGemini();
afterAll(() => gemini.close());
afterEach(() => {
  waits.length = 0;
  vi.unstubAllEnvs();
  expect(gemini.faults).toEqual([]);
});

const hello: Message = { role: 'user', parts: [{ text: 'Hello' }], results: [] };
const request: ModelRequest = {
  instructions: 'Be brief.',
  messages: [hello],
  tools: [{ name: 'look', description: 'Look.', inputSchema: { type: 'object' } }],
};

type Asking = Partial<Parameters<typeof createGemini>[0] & { messages: Message[]; signal: AbortSignal }>;

function ask({ messages = request.messages, signal = new AbortController().signal, ...options }: Asking = {}) {
  const usage: Usage[] = [];
  const defaults = { apiKey: gemini.apiKey, model: 'gemini-3.8-flash', baseUrl: gemini.url };
  const model = createGemini({ ...defaults, timeoutMs: 20_000, firstRetryMs: 2, ...options });
  const reply = model.reply({ ...request, messages }, { signal, onUsage: async (more) => void usage.push(more) });
  return { reply, usage };
}

test('there is no model without a key', () => {
  expect(createModel(parseSettings(Settings, {}))).toBeUndefined();
});

test('the settings decide, not the environment, and requests are not stored', async () => {
  vi.stubEnv('GOOGLE_API_KEY', 'another-key');
  gemini.script([{ thought: 'Hm.', text: 'Hi.' }]);
  const onUsage = vi.fn();
  const model = createModel(parseSettings(Settings, gemini.settings))!;

  expect(await model.reply(request, { signal: new AbortController().signal, onUsage })).toMatchObject({ text: 'Hi.' });
  expect(onUsage.mock.calls).toEqual([
    [{ modelCalls: 1, inputTokens: 1000, outputTokens: 25, model: 'gemini-3.8-flash-001' }],
  ]);
  expect(gemini.requests[0]).toMatchObject({
    path: '/v1beta/models/gemini-3.8-flash:generateContent',
    body: { store: false, toolConfig: { functionCallingConfig: { mode: 'ANY' } } },
  });
  expect(gemini.requests[0]!.tools[0]!.parametersJsonSchema).toEqual({ type: 'object' });
});

test.each([
  ['gemini-3.8-flash', true],
  ['gemini-4-hydrogen', false],
])('a signed reply goes back whole only to its own model (%s)', async (model, whole) => {
  gemini.script([{ ...together(call('look', { at: 1 }), call('look')), thought: 'Hm.' }, { text: 'Seen.' }]);
  const first = await ask().reply;
  const results = first.calls.map((call, index) => ({ call, failed: index > 0, parts: [{ text: '{"$ref":1}' }] }));
  const messages: Message[] = [
    hello,
    { role: 'model', ...first },
    { role: 'user', parts: [{ text: 'Hurry' }], results },
  ];
  await ask({ model, messages }).reply;

  const { body, results: sent } = gemini.requests[1]!;
  if (whole) expect(body.contents[1]).toEqual(JSON.parse(first.native!.json));
  else expect(body.contents[1]!.parts[0]!.thoughtSignature).toBe('skip_thought_signature_validator');
  expect(sent.map(({ response }) => Object.keys(response))).toEqual([['output'], ['error']]);
});

const halts = ['MISSING_THOUGHT_SIGNATURE', 'SAFETY', 'RECITATION', 'PROHIBITED_CONTENT', 'SPII', 'BLOCKLIST', 'NEW'];
const garbled = ['MALFORMED_FUNCTION_CALL', 'MALFORMED_RESPONSE', 'UNEXPECTED_TOOL_CALL'];
type Row = [says: string, reply: replies.Reply, code: string, attempts: number, answered: number];

test.each<Row>([
  ['empty', empty, 'model_no_answer', 3, 3],
  ['empty', { thought: 'Hm.', text: ' ' }, 'model_no_answer', 3, 3],
  ['garbled', { finishReason: 'MALFORMED_FUNCTION_CALL' }, 'model_no_answer', 3, 3],
  ...garbled.map((finishReason): Row => [finishReason, { ...call('look'), finishReason }, 'model_no_answer', 3, 3]),
  ['MAX_TOKENS', { text: 'Half an', finishReason: 'MAX_TOKENS' }, 'model_no_answer', 1, 1],
  ...halts.map((finishReason): Row => [finishReason, { text: 'No', finishReason }, 'model_refused', 1, 1]),
  ['blocked the request (PROHIBITED_CONTENT)', replies.blocked, 'model_refused', 1, 1],
  ['no answer', { status: 200, body: {} }, 'model_no_answer', 1, 1],
  ['daily quota', replies.dailyQuotaSpent, 'model_quota_spent', 1, 0],
  ['no quota', replies.noQuota, 'model_quota_spent', 1, 0],
  ['rate of requests', rateLimited('0s'), 'model_unavailable', 4, 0],
  ['rate of requests', apiError(429, 'RESOURCE_EXHAUSTED', 'Try later.'), 'model_unavailable', 4, 0],
  ['3600 seconds', rateLimited('3600s'), 'model_unavailable', 1, 0],
  ['overloaded', overloaded, 'model_unavailable', 4, 0],
  ['500', apiError(500, 'INTERNAL', 'Oops.'), 'model_unavailable', 4, 0],
  ['504', { status: 504, body: '<h1>Gateway timeout</h1>' }, 'model_unavailable', 4, 0],
  ['No answer could be had', { status: 200, body: '<h1>Sign in to the network</h1>' }, 'model_unavailable', 4, 0],
  ['No answer could be had', 'drop', 'model_unavailable', 4, 0],
  ['GEMINI_API_KEY', apiError(403, 'PERMISSION_DENIED', 'Leaked.'), 'model_key_rejected', 1, 0],
  ['not supported here', apiError(400, 'FAILED_PRECONDITION', 'It is not supported here.'), 'model_refused', 1, 0],
])('fails saying "%s" (%#)', async (says, scripted, code, attempts, answered) => {
  gemini.script([], scripted);
  const { reply, usage } = ask();
  await expect(reply).rejects.toMatchObject({ code, message: expect.stringContaining(says) });
  expect([gemini.requests.length, usage.length]).toEqual([attempts, answered]);
});

test.each([
  [{ apiKey: 'wrong' }, 'model_key_rejected', 'GEMINI_API_KEY'],
  [{ model: 'gemini-2.0-flash' }, 'model_unavailable', 'GEMINI_MODEL'],
  [{ timeoutMs: 50 }, 'model_unavailable', 'did not answer in time. It was tried 4 times'],
])('with %o it fails and says why', async (options, code, says) => {
  gemini.script([], 'hang');
  await expect(ask(options).reply).rejects.toMatchObject({ code, message: expect.stringContaining(says) });
});

test("recovers within three retries, waiting out the server's delay", async () => {
  gemini.script([overloaded, rateLimited('0.25s'), empty, { text: 'At last.' }]);
  const { reply, usage } = ask();
  expect((await reply).text).toBe('At last.');
  expect(usage).toHaveLength(2);
  expect(waits.map((delay) => delay >= 250)).toEqual([false, true, false]);
});

test('mixed troubles share the three retries', async () => {
  gemini.script([overloaded, empty, overloaded, empty, { text: 'Too late.' }]);
  await expect(ask().reply).rejects.toMatchObject({ code: 'model_no_answer' });
});

test('an abort ends a hanging call', async () => {
  gemini.script(['hang']);
  const stop = new AbortController();
  const { reply } = ask({ signal: stop.signal, timeoutMs: 600_000 });
  await expect.poll(() => gemini.requests, { timeout: 20_000 }).toHaveLength(1);
  stop.abort('stopped');
  await expect(reply).rejects.toBe('stopped');
  await expect.poll(() => gemini.requests[0]!.hungUp.aborted, { timeout: 20_000 }).toBe(true);
});

test('an abort ends the wait before a retry', async () => {
  gemini.script([rateLimited('80s')]);
  const stop = new AbortController();
  const { reply } = ask({ signal: stop.signal });
  await expect.poll(() => waits, { timeout: 20_000 }).toHaveLength(1);
  stop.abort('stopped');
  await expect(reply).rejects.toBe('stopped');
  expect(gemini.requests).toHaveLength(1);
});

test("backoff is jittered, grows, and is never below the server's delay", async () => {
  const property = fc.property(fc.nat(3), fc.nat(90_000), fc.nat(98), (retry, asked, percent) => {
    const delay = backoffMs(retry, 1000, asked, percent / 100);
    expect(delay).toBeGreaterThan(asked);
    expect(backoffMs(retry, 1000, asked, 0.99)).toBeGreaterThan(delay);
    expect(backoffMs(retry + 1, 1000, asked, 0)).toBeGreaterThan(delay);
  });
  await fc.assert(property, { seed: 1 });
});
