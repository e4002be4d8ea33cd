import { parseSettings, Settings } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { chatError, type ChatReply, picturesOf, startOpenAi } from '../../../../test/stand-ins/openai.ts';
import { createModel, type Message } from './index.ts';
import { createOpenAi } from './openai.ts';

const server = await startOpenAi();
afterAll(() => server.close());

const picture = sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } });
const jpeg = (await picture.jpeg().toBuffer()).toString('base64');
const opening: Message = { role: 'user', parts: [{ text: 'Save it.' }, { jpeg }], results: [] };
const tools = [{ name: 'click', description: 'Click.', inputSchema: { type: 'object' } }];
const click: ChatReply = { calls: [['click', { target: 'e1' }]] };

function ask(replies: ChatReply[], options = {}, messages = [opening]) {
  server.script(replies);
  const { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: baseUrl } = server.settings;
  const model = createOpenAi({
    apiKey,
    baseUrl,
    model: 'sighted',
    pictures: true,
    timeoutMs: 20_000,
    firstRetryMs: 1,
    ...options,
  });
  return model.reply(
    { instructions: 'Work.', messages, tools },
    { signal: new AbortController().signal, onUsage: async () => {} },
  );
}

test('results follow their calls, ahead of a steering message and the picture; signed reasoning goes back', async () => {
  const reasoning_details = [{ type: 'reasoning.encrypted', data: 'signed' }];
  const reply = await ask([
    {
      calls: [
        ['click', { target: 'e1' }],
        ['click', ''],
      ],
      more: { reasoning_details },
    },
  ]);
  expect(reply.calls.map((call) => call.arguments)).toEqual([{ target: 'e1' }, {}]);

  const results = reply.calls.map((call) => ({ call, failed: false, parts: [{ text: 'Done.' }] as any[] }));
  results[1]!.parts.push({ jpeg });
  await ask([click], {}, [opening, { role: 'model', ...reply }, { role: 'user', parts: [{ text: 'Stop.' }], results }]);
  const { messages } = server.requests[0]!;
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'tool', 'user']);
  expect(messages[2]).toMatchObject({ reasoning_details });
  expect(messages[5]!.content).toMatchObject([{ text: 'Stop.' }, { type: 'text' }, { type: 'image_url' }]);
});

test('a conversation that Gemini began goes on', async () => {
  const call = { name: 'click', arguments: { target: 'e1' } };
  const native = { model: 'sighted', json: '{"role":"model","parts":[]}' };
  const answered: Message = {
    role: 'user',
    parts: [],
    results: [{ call, failed: true, parts: [{ text: 'Failed.' }] }],
  };
  const reply = await ask([click], {}, [opening, { role: 'model', text: '', calls: [call], native }, answered]);
  expect(reply.calls).toHaveLength(1);
});

test('a model that reads only text gets no picture, and no reasoning reaches the person', async () => {
  const reply = await ask([{ text: '<think>Hmm.</think>\nIt is saved.' }], { model: 'blind', pictures: false });
  expect(reply.text).toBe('It is saved.');
  expect(picturesOf(server.requests[0]!)).toEqual([]);
});

test.each<[string, ChatReply]>([
  ['a rate limit', chatError(429, 'Too many tokens per minute')],
  ["a proxy's error page", { status: 502, body: '<html>Bad gateway</html>' }],
  ['an error inside a 200', { status: 200, body: { error: { code: 502, message: 'Provider returned error' } } }],
  ['a cut connection', 'drop'],
  ['an empty reply', { text: ' ' }],
  ['broken arguments', { calls: [['click', '{"target": "e']] }],
])('%s is tried again', async (_name, first) => {
  expect((await ask([first, click])).calls).toMatchObject([{ name: 'click' }]);
  expect(server.requests).toHaveLength(2);
});

test.each<[string, ChatReply[], object, string, RegExp]>([
  ['a wrong key', [], { apiKey: 'sk-wrong' }, 'model_key_rejected', /provided: \[key\].*OPENAI_API_KEY/],
  ['an unknown model', [], { model: 'other' }, 'model_unavailable', /'other' not found.*OPENAI_MODEL/],
  ['no version path', [], { baseUrl: server.url }, 'model_unavailable', /such as \/v1/],
  ['pictures for a text model', [], { model: 'blind' }, 'model_refused', /OPENAI_PICTURES=false/],
  ['no tool calls', [chatError(404, 'No endpoints found that support tool use')], {}, 'model_refused', /tool calls/],
  [
    'a short context',
    [{ status: 400, body: { message: 'maximum context length is 4096' } }],
    {},
    'model_refused',
    /longer context/,
  ],
  ['no credit', [chatError(429, 'Quota exceeded', 'insufficient_quota')], {}, 'model_quota_spent', /no credit/],
  ['a cut-off reply', [{ ...click, finish: 'length' }], {}, 'model_no_answer', /cut off/],
  ['a slow server', ['hang'], { timeoutMs: 50 }, 'model_unavailable', /OPENAI_TIMEOUT_SECONDS/],
])('%s is named, and not tried again', async (_name, replies, options, code, message) => {
  await expect(ask([...replies, click], options)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test("another tool's key in the environment turns nothing on, and a model needs its address", () => {
  const create = (given: Record<string, string>) => createModel(parseSettings(Settings, given));
  expect(create({ OPENAI_API_KEY: 'sk-1', OPENAI_BASE_URL: server.url })).toBeUndefined();
  expect(() => create({ OPENAI_MODEL: 'sighted', GEMINI_API_KEY: 'key' })).toThrow('OPENAI_BASE_URL is not');
});
