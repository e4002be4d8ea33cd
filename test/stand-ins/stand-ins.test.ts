import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import sharp from 'sharp';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { call, startGemini, together } from './gemini.ts';
import { startRelay } from './relay.ts';
import { startVoyage } from './voyage.ts';

const gemini = await startGemini();
const voyage = await startVoyage();
afterAll(() => Promise.all([gemini.close(), voyage.close()]));

const picture = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
  .jpeg()
  .toBuffer();
const image = (data = picture.toString('base64')) => ({ inlineData: { mimeType: 'image/jpeg', data } });
const user = (...parts: object[]) => ({ role: 'user', parts });
const model = (...parts: object[]) => ({ role: 'model', parts });
const hello = user({ text: 'Hello' });

async function post(url: string, headers: Record<string, string>, body: object) {
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  return { status: response.status, text: await response.text() };
}

function generate(
  body: object,
  { key = gemini.apiKey, name = 'gemini-3.8-flash', base = `${gemini.url}/v1beta` } = {},
) {
  return post(`${base}/models/${name}:generateContent`, { 'x-goog-api-key': key }, { contents: [hello], ...body });
}

describe('the Gemini stand-in', () => {
  const functionCall = (id: string, thoughtSignature?: string) => ({
    functionCall: { id, name: 'look' },
    thoughtSignature,
  });
  const calls = model(functionCall('a', 'skip_thought_signature_validator'), functionCall('b'));
  const result = (id: string, more = {}) => ({
    functionResponse: { id, name: 'look', response: { output: 'ok' }, ...more },
  });
  const answered = (...parts: object[]) => ({ contents: [hello, calls, user(...parts)] });
  const declaring = (...functionDeclarations: object[]) => ({ tools: [{ functionDeclarations }] });
  const withProperty = (one: object) => declaring({ name: 'f', parameters: { type: 'OBJECT', properties: { one } } });

  test('gives each call an id, signs only the first, and takes that back under /v1 too', async () => {
    gemini.script([together(call('look'), call('look')), { text: 'Seen.' }]);
    const { content } = JSON.parse((await generate({})).text).candidates[0];
    expect(content.parts.map((part: object) => 'thoughtSignature' in part)).toEqual([true, false]);

    const [first, second] = content.parts.map((part: ReturnType<typeof functionCall>) => part.functionCall.id);
    const results = user({ text: 'Go on' }, result(first), result(second, { parts: [image()] }));
    const reply = await generate({ contents: [hello, content, results] }, { base: `${gemini.url}/v1` });
    expect(reply).toMatchObject({ status: 200, text: expect.stringContaining('Seen.') });
  });

  test.each([
    [{ key: '' }, 403, 'PERMISSION_DENIED'],
    [{ key: 'other' }, 400, 'API_KEY_INVALID'],
    [{ name: 'gemini-2.0-flash' }, 404, 'NOT_FOUND'],
  ])('refuses %o', async (options, status, reason) => {
    expect(await generate({}, options)).toEqual({ status, text: expect.stringContaining(reason) });
  });

  test.each<[string, object, string]>([
    ['an unknown field', { colour: 'red' }, 'colour'],
    ['no contents', { contents: [] }, 'at contents'],
    ['no parts', { contents: [user()] }, 'contents[0].parts'],
    ['another role', { contents: [{ ...hello, role: 'tool' }] }, 'contents[0].role'],
    ['a last turn by the model', { contents: [hello, model({ text: 'Hi' })] }, 'ending with a model turn'],
    ['calls with no user turn before', { contents: [calls, user(result('a'), result('b'))] }, 'after a user turn'],
    ['responses with no calls before', { contents: [hello, user(result('a'))] }, 'after a function call turn'],
    ['too few responses', answered(result('a')), 'must match'],
    ['responses out of order', answered(result('b'), result('a')), 'must match'],
    ['a response with another id', answered(result('a'), result('c')), 'must match'],
    ['a response with another name', answered(result('a'), result('b', { name: 'see' })), 'must match'],
    ['a part after a response', answered(result('a'), result('b'), image()), 'No other part'],
    [
      'a response that is no object',
      answered(result('a'), result('b', { response: 'ok' })),
      'functionResponse.response',
    ],
    ['$ref in a response', answered(result('a'), result('b', { response: { output: [{ $ref: 'x' }] } })), '$ref'],
    ['a missing signature', { contents: [hello, model(functionCall('a')), user(result('a'))] }, 'lacks its thought'],
    ['a foreign signature', { contents: [hello, model(functionCall('a', 'eA==')), user(result('a'))] }, 'Corrupted'],
    ['minimal thinking', { generationConfig: { thinkingConfig: { thinkingLevel: 'MINIMAL' } } }, 'thinkingLevel'],
    ['a thinking budget', { generationConfig: { thinkingConfig: { thinkingBudget: 9 } } }, 'thinkingBudget'],
    ['two candidates', { generationConfig: { candidateCount: 2 } }, 'candidateCount'],
    ['a presence penalty', { generationConfig: { presencePenalty: 1 } }, 'presencePenalty'],
    ['a frequency penalty', { generationConfig: { frequencyPenalty: 1 } }, 'frequencyPenalty'],
    ['a bad function name', declaring({ name: 'two words' }), '[0].name'],
    ['a name twice', declaring({ name: 'f' }, { name: 'f' }), 'Duplicate'],
    ['both schema fields', declaring({ name: 'f', parameters: {}, parametersJsonSchema: {} }), 'both'],
    ['a root that is no object', declaring({ name: 'f', parametersJsonSchema: { type: 'string' } }), 'not an object'],
    ['const', withProperty({ const: 1 }), 'subset'],
    ['propertyNames', withProperty({ propertyNames: {} }), 'subset'],
    ['exclusiveMinimum', withProperty({ exclusiveMinimum: 0 }), 'subset'],
    ['uniqueItems', withProperty({ type: 'ARRAY', items: {}, uniqueItems: true }), 'subset'],
    ['an array with no items', withProperty({ type: 'ARRAY' }), 'subset'],
    ['a data URL', { contents: [user(image(`data:image/jpeg;base64,${image().inlineData.data}`))] }, 'base64'],
    ['data that is no image', answered(result('a'), result('b', { parts: [image('aGVsbG8=')] })), 'input image'],
    ['a body over 20 MB', { contents: [user({ text: 'x'.repeat(21 * 1024 * 1024) })] }, 'size'],
  ])('refuses %s', async (_, body, reason) => {
    gemini.script([{ text: 'Accepted.' }]);
    expect(await generate(body)).toEqual({ status: 400, text: expect.stringContaining('INVALID_ARGUMENT') });
    expect(gemini.faults).toEqual([expect.stringContaining(reason)]);
  });
});

describe('the Voyage stand-in', () => {
  const send = (route: string, body: object, key = voyage.apiKey) =>
    post(`${voyage.url}/v1/${route}`, { authorization: `Bearer ${key}` }, body);
  const valid = {
    embeddings: { model: 'voyage-4', input: ['a'], input_type: 'query' },
    rerank: { model: 'rerank-3', query: 'a', documents: ['a'] },
  };

  test.each(['embeddings', 'rerank'] as const)('answers %s only with the right key', async (route) => {
    expect((await send(route, valid[route])).status).toBe(200);
    expect((await send(route, valid[route], 'other')).status).toBe(401);
  });

  test.each<[keyof typeof valid, string, object]>([
    ['embeddings', 'an unknown model', { model: 'voyage-9' }],
    ['embeddings', 'an unknown input type', { input_type: 'passage' }],
    ['embeddings', 'an unknown field', { dimensions: 256 }],
    ['embeddings', 'an empty string', { input: [''] }],
    ['embeddings', 'an empty list', { input: [] }],
    ['embeddings', '1,001 inputs', { input: Array(1001).fill('a') }],
    ['embeddings', 'too many tokens', { input: Array(20).fill('word '.repeat(20_000)) }],
    ['rerank', 'an unknown model', { model: 'voyage-4' }],
    ['rerank', 'an unknown field', { top_n: 3 }],
    ['rerank', 'an empty query', { query: '' }],
    ['rerank', 'an empty document', { documents: [''] }],
    ['rerank', 'an empty list', { documents: [] }],
    ['rerank', '1,001 documents', { documents: Array(1001).fill('a') }],
    ['rerank', 'too long a query', { query: 'word '.repeat(9000) }],
  ])('refuses %s with %s', async (route, _, change) => {
    expect((await send(route, { ...valid[route], ...change })).status).toBe(400);
  });
});

test('the relay writes a request out and answers from the reply file', async () => {
  const folder = await mkdtemp(path.join(tmpdir(), 'relay-'));
  const relay = await startRelay(folder);
  onTestFinished(() => relay.close().then(() => rm(folder, { recursive: true })));
  const file = (name: string) => path.join(folder, '001', name);

  const reply = generate({ contents: [user({ text: 'What is this?' }, image())] }, { base: `${relay.url}/v1beta` });
  await expect
    .poll(() => readFile(file('request.txt'), 'utf8'))
    .toContain(`What is this?\n\n[picture ${file('image-1.jpg')}]`);
  expect(await readFile(file('image-1.jpg'))).toEqual(picture);
  await writeFile(file('reply.json'), '{"txet": "A red square."}');
  await expect.poll(() => readFile(file('reply-error.txt'), 'utf8')).toContain('txet');
  await writeFile(file('reply.json'), '{"text": "A red square."}');
  expect((await reply).text).toContain('A red square.');
});
