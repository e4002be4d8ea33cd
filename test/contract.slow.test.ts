/** Each route of the public contract, as a program that was written against it calls it. Never loosen these. */
import { once } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { picturesOf, startOpenAi } from './stand-ins/openai.ts';
import { Api, startProduct } from './support/product.ts';
import { enterSupplier, invoiceOf, startSupplierSite, taught, taughtDescription } from './support/suppliers.ts';
import { connectVnc } from './support/vnc-client.ts';

const [model, site] = await Promise.all([startOpenAi(), startSupplierSite()]);
const product = await startProduct(model.settings);
afterAll(() => Promise.all([product.stop(), site.stop(), model.close()]));

let api: Api;
let sessionId: string;
let routine: any;

const text = expect.any(String);
const takeControls = (id: string) => connectVnc(api.socketUrl(`/sessions/${id}/vnc`), api.headers);

async function answer(status: number, response: Promise<Response>): Promise<any> {
  const reply = await response;
  const body = await reply.text();
  expect(reply.status, body).toBe(status);
  return body && JSON.parse(body);
}

describe('/api/v1', () => {
  test('health, users, tokens and problems', async () => {
    for (const path of ['/healthz', '/readyz']) await answer(200, fetch(product.url + path));
    const { id } = await answer(201, product.api.fetch('POST', '/users', { email: 'ann@example.com' }));
    api = new Api(product.url, (await answer(201, product.api.fetch('POST', `/users/${id}/tokens`))).token);
    const refused = await api.fetch('GET', '/runs/none');
    expect(refused.headers.get('content-type')).toContain('application/problem+json');
    expect(await refused.json()).toMatchObject({ type: text, title: text, status: 404, detail: text });
  });

  test('the OpenAPI document names each operation once, and all that it refers to', async () => {
    const document = await answer(200, api.fetch('GET', '/openapi.json'));
    const operations = Object.values<any>(document.paths).flatMap((methods) => Object.values<any>(methods));
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
    expect(operations.filter(({ summary }) => !summary)).toEqual([]);
    const named = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)].map(([, to]) => to!.split('/').at(-1));
    expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining([...new Set(named)]));
  });

  test('sessions, messages, events, the stream and frames', async () => {
    const create = () => api.fetch('POST', '/sessions?wait=55', { profile: 'Work' }, { 'idempotency-key': 'one' });
    ({ id: sessionId } = await answer(201, create()));
    expect(await answer(201, create())).toMatchObject({ id: sessionId, status: 'ready' });
    expect(await api.call('GET', '/sessions')).toMatchObject({ items: [{ id: sessionId }], next: null });
    expect(await api.call('GET', `/sessions/${sessionId}?wait=1`)).toMatchObject({ status: 'ready' });
    await answer(404, product.api.fetch('GET', `/sessions/${sessionId}`));

    const run = await answer(
      202,
      api.fetch('POST', `/sessions/${sessionId}/messages`, { text: `go to ${site.url()}` }),
    );
    expect(await api.call('GET', `/runs/${run.id}?wait=55`)).toMatchObject({
      ...{ id: run.id, sessionId, status: 'succeeded', via: 'command', message: text, steps: [{}], outputs: {} },
      usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
    });
    const { events, close } = await api.watchEvents(sessionId, 2);
    await expect.poll(() => events.slice(0, 2).map(({ seq }) => seq)).toEqual([3, 4]);
    close();

    const stream = api.socket(`/sessions/${sessionId}/stream`);
    expect(await sharp((await once(stream, 'message'))[0]).metadata()).toMatchObject({ format: 'jpeg', width: 1280 });
    stream.close();
    const frame = await api.fetch('GET', `/sessions/${sessionId}/frame?ago=100`);
    expect(frame.headers.get('content-type')).toBe('image/jpeg');
    expect(Date.parse(frame.headers.get('x-captured-at')!)).toBeLessThan(Date.now());
    await answer(404, api.fetch('GET', `/sessions/${sessionId}/frame?ago=3600000`));
  });

  test('teaching over VNC, and the library', async () => {
    const recording = `/sessions/${sessionId}/recording`;
    await api.call('POST', recording);
    await answer(204, api.fetch('DELETE', recording));
    await api.call('POST', recording);
    const vnc = await takeControls(sessionId);
    await enterSupplier(site, vnc);
    routine = await answer(
      201,
      api.fetch('POST', `${recording}/save`, { description: taughtDescription, tags: ['buy'] }),
    );
    await vnc.close();
    expect(routine).toMatchObject({ id: text, version: 1, description: taughtDescription, steps: expect.any(Array) });
    expect(routine.parameters).toMatchObject([
      { name: 'company_name', secret: false, example: taught.name },
      { name: 'supplier_code', secret: false, example: taught.code },
    ]);
    expect(await api.call('GET', '/routines?q=supplier')).toMatchObject({ items: [{ id: routine.id }], next: null });
    await api.call('PATCH', `/routines/${routine.id}`, { tags: ['weekly'] });
    expect(await api.call('GET', `/routines/${routine.id}`)).toMatchObject({ tags: ['weekly'] });
  });

  test('a run that halts says what it expected and what it saw, and can be resumed and stopped', async () => {
    const refused = { arguments: { company_name: 'Bolt', supplier_code: 'B1' }, sessionId };
    site.state.closed = true;
    model.script([]);
    const run = await api.settled(await answer(202, api.fetch('POST', `/routines/${routine.id}/runs`, refused)));
    expect(run).toMatchObject({ status: 'waiting', via: 'routine', waitingFor: { reason: 'help' } });
    const halted = run.steps.findLast(({ error }) => error)!;
    expect(halted.expected).toEqual({ stepId: routine.steps[1].id, waitsFor: ['the page /new'] });
    expect(halted.after).toEqual({ url: site.url(), title: 'Closed', frameId: text });
    expect((await api.fetch('GET', `/frames/${encodeURIComponent(halted.after!.frameId!)}`)).status).toBe(200);

    site.state.closed = false;
    await api.call('POST', `/runs/${run.id}/resume`, {});
    expect(await api.call('POST', `/runs/${run.id}/stop`)).toMatchObject({ status: 'stopped' });
    expect((await api.call('GET', '/runs?status=stopped')).items).toMatchObject([{ id: run.id }]);
  });

  test('a batch from a CSV body', async () => {
    const headers = { ...api.headers, 'content-type': 'text/csv' };
    const body = 'company_name,supplier_code\nCog Ltd,007\n';
    const { id } = await answer(
      202,
      fetch(`${api.url}/api/v1/routines/${routine.id}/batches`, { method: 'POST', headers, body }),
    );
    const values = { company_name: 'Cog Ltd', supplier_code: '007' };
    expect(await api.call('GET', `/batches/${id}?wait=55`)).toMatchObject({
      status: 'succeeded',
      rows: [{ arguments: values, status: 'succeeded', outputs: { invoice: { name: 'invoice-007.pdf' } } }],
    });
  });

  test('export, import and delete', async () => {
    expect(await (await api.fetch('GET', `/routines/${routine.id}/export?format=playwright`)).text()).toContain(
      'playwright',
    );
    const file = await api.call('GET', `/routines/${routine.id}/export?format=json`);
    expect(file.formatVersion).toBe(1);
    const copy = await answer(201, api.fetch('POST', '/routines/import', file));
    expect(copy).toMatchObject({ description: taughtDescription, parameters: routine.parameters });
    await answer(204, api.fetch('DELETE', `/routines/${copy.id}`));
    await answer(204, api.fetch('DELETE', `/sessions/${sessionId}`));
    expect(await api.call('GET', `/sessions/${sessionId}`)).toMatchObject({ status: 'ended' });
  });
});

describe('/mcp', () => {
  async function connect({ headers }: Pick<Api, 'headers'>) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', product.url), { requestInit: { headers } }));
    const { tools } = await client.listTools();
    async function call(name: string, given: Record<string, unknown> = {}) {
      const {
        content,
        isError = false,
        structuredContent,
      } = (await client.callTool({ name, arguments: given })) as any;
      return { isError, content, text: content[0].text as string, value: structuredContent };
    }
    return { tools, call, routineTools: tools.filter(({ name }) => name.startsWith('routine_')) };
  }
  const refOf = (snapshot: string, line: RegExp) => new RegExp(`${line.source}.*\\[ref=(\\w+)\\]`).exec(snapshot)![1];

  test('it takes only a token, and only POST', async () => {
    await expect(connect({ headers: {} })).rejects.toThrow('unauthenticated');
    await expect(connect({ headers: { authorization: 'Bearer wrong' } })).rejects.toThrow('unauthenticated');
    await answer(405, fetch(`${product.url}/mcp`, { headers: api.headers }));
  });

  test('a routine is a typed tool, whose name outlasts a new description', async () => {
    const { routineTools, call } = await connect(api);
    expect(routineTools).toMatchObject([
      {
        name: expect.stringMatching(/^routine_add_the_supplier\w*_[\da-f]{8}$/),
        inputSchema: { required: ['company_name', 'supplier_code'], properties: { company_name: { type: 'string' } } },
        outputSchema: { properties: { outputs: { properties: { invoice: { type: 'object' } } } } },
      },
    ]);
    const { name } = routineTools[0]!;
    await api.call('PATCH', `/routines/${routine.id}`, { description: 'Enter Acme Tools as number 0042' });
    expect(await call(name, { company_name: 'Dye' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('supplier_code'),
    });

    const { isError, value } = await call(name, { company_name: 'Dye & Co', supplier_code: '08' });
    expect({ isError, ...value }, value.message).toMatchObject({ isError: false, status: 'succeeded' });
    expect(value.watchUrl).toBe(`${product.url}/session/?id=${value.sessionId}`);
    expect(site.records.at(-1)).toEqual({ name: 'Dye & Co', code: '08' });
    const { content } = await call('get_file', { fileId: value.outputs.invoice.id });
    expect(content[1].resource.text).toBe(invoiceOf(site.records.at(-1)!));
    expect((await api.call('GET', `/runs/${value.runId}`)).steps.at(-1).after.frameId).toEqual(text);

    const stranger = await connect(product.api);
    expect(stranger.routineTools).toEqual([]);
    await expect(stranger.call(name, { company_name: 'Eve', supplier_code: '9' })).rejects.toThrow('There is no tool');
    for (const [tool, given] of Object.entries({
      get_run: { runId: value.runId },
      get_file: { fileId: value.outputs.invoice.id },
    })) {
      expect((await stranger.call(tool, given)).text).toMatch(/^not_found/);
    }
  });

  test('browser tools drive a session that its owner can follow, and yield to their hand', async () => {
    site.route(
      '/note',
      `<input aria-label="Note"><input type="file" aria-label="Scan" onchange="files[0].text().then((all) => fetch('/scan', { method: 'POST', body: all }))">`,
    );
    const [{ call, tools, routineTools }, stranger] = [await connect(api), await connect(product.api)];
    expect(
      tools.map(({ name }) => name).filter((name) => /evaluate|code|network/.test(name) && !/^routine/.test(name)),
    ).toEqual([]);
    ({ sessionId } = (await call('start_session')).value);
    expect((await call('list_sessions')).value.sessions).toMatchObject([{ sessionId }]);
    const { events, close } = await api.watchEvents(sessionId);

    const { text: page } = await call('browser_navigate', { sessionId, url: site.url('/note') });
    const note = { sessionId, target: refOf(page, /textbox "Note"/) };
    expect((await call('browser_type', { ...note, text: 'Hello' })).text).toMatch(/textbox "Note".*: Hello/);
    const { id } = (await call('add_file', { name: 'scan.txt', content: 'Größe' })).value;
    await call('browser_upload_file', { sessionId, target: refOf(page, /button "Scan"/), fileIds: [id] });
    expect((await site.received('/scan')).body).toBe('Größe');
    expect((await call('browser_take_screenshot', { sessionId })).content).toMatchObject([{ type: 'image' }]);
    expect((await call('browser_snapshot', { sessionId, filename: 'out.txt' })).isError).toBe(true);
    const steps = () => events.flatMap((event) => (event.type === 'client.step' ? [event.step.summary] : []));
    await expect.poll(steps).toEqual([expect.stringMatching(/^Open/), expect.stringMatching(/“Hello”.*Note/), text]);
    close();

    const onSession: [string, object][] = [
      ['browser_type', { ...note, text: 'Intruding' }],
      ['send_message', { text: 'go back' }],
      ['end_session', {}],
    ];
    for (const [tool, given] of [...onSession, ['browser_snapshot', {}], ['browser_take_screenshot', {}]] as const) {
      expect((await stranger.call(tool, { sessionId, ...given })).text, tool).toMatch(/^not_found/);
    }
    const vnc = await takeControls(sessionId);
    for (const [tool, given] of [
      ...onSession,
      [routineTools[0]!.name, { company_name: 'A', supplier_code: '1' }],
    ] as const) {
      expect(await call(tool, { sessionId, ...given }), tool).toMatchObject({
        isError: true,
        text: expect.stringMatching(/^person_has_controls/),
      });
    }
    expect((await call('browser_snapshot', { sessionId })).text).toMatch(/textbox "Note".*: Hello/);
    await vnc.close();
    await api.call('DELETE', `/sessions/${sessionId}/control`);
    expect((await call('browser_type', { ...note, text: 'Again' })).isError).toBe(false);
  });

  test('a message reaches the agent, here on an OpenAI-compatible model', async () => {
    const { call } = await connect(api);
    model.script([
      ({ messages }) => ({
        calls: [
          [
            'browser_type',
            { target: refOf(JSON.stringify(messages).replaceAll('\\n', '\n'), /textbox ..Note/), text: 'Thanks' },
          ],
        ],
      }),
      { calls: [['finish', { outcome: 'done', message: 'It says thanks.', evidence: 'Thanks' }]] },
    ]);
    const { value } = await call('send_message', { sessionId, text: 'Make the note more grateful' });
    expect(value).toMatchObject({ status: 'succeeded', message: 'It says thanks.' });
    expect(await site.evaluate('/note', 'document.querySelector("input").value')).toBe('Thanks');
    expect(picturesOf(model.requests[1]!).length).toBeGreaterThan(0);
    expect((await api.call('GET', `/runs/${value.runId}`)).usage).toMatchObject({ modelCalls: 2, inputTokens: 1800 });
    expect((await call('end_session', { sessionId })).isError).toBe(false);
  });
});
