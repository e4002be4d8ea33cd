import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileRef, PodEvent, Step, Trail } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { readRecording, useClassroom } from '../steps/classroom.ts';

const limit = 100_000;
const room = useClassroom({ WL_MAX_FILE_BYTES: String(limit), WL_DENIED_DOMAINS: 'denied.localhost' });
const patience = { timeout: 15_000, interval: 25 };
const pdf = '%PDF-1.4\nInvoice 7\n%%EOF';
let events: PodEvent[];

const eventsOf = <Type extends PodEvent['type']>(type: Type) =>
  events.filter((event): event is Extract<PodEvent, { type: Type }> => event.type === type);
const bytesOf = async ({ id }: FileRef) => (await room.pod.request('GET', `/downloads/${id}`)).text();
const tabCount = async () => (await room.pod.observe()).tabs.length;

function sending(body: string, type: string, disposition?: string) {
  const headers = { 'content-type': type, ...(disposition && { 'content-disposition': disposition }) };
  return (_: unknown, response: ServerResponse) => void response.writeHead(200, headers).end(body);
}

function putting(id: string, name: string, body: string, mediaType = 'text/plain') {
  const query = new URLSearchParams({ name, mediaType });
  return fetch(`${room.pod.url}/files/${id}?${query}`, { method: 'PUT', headers: room.pod.headers, body });
}

async function put(name: string, body: string, mediaType?: string) {
  const id = randomUUID();
  expect((await putting(id, name, body, mediaType)).status).toBe(204);
  return { id, name };
}

async function chooserAfter(...selectors: string[]) {
  events.length = 0;
  await room.click(...selectors);
  return vi.waitUntil(() => eventsOf('file-chooser').at(-1)?.chooser, patience);
}

/** Ends the recording once it has an effect of that type. */
async function taught(effect: string) {
  const steps = await vi.waitFor(async () => {
    const read = (await readRecording(room.pod)).steps.map(({ step }) => step);
    expect(read.flatMap(({ effects }) => effects.map(({ type }) => type))).toContain(effect);
    return read;
  }, patience);
  await room.pod.json('DELETE', '/recording');
  await room.pod.json('DELETE', '/control');
  return steps;
}

const play = (step: Step) => room.pod.act({ kind: 'step', step, first: true });

beforeAll(async () => {
  events = (await room.pod.events()).messages;
  room.site.route('/invoice.pdf', sending(pdf, 'application/pdf'));
  room.site.route('/print.php', sending(pdf, 'application/pdf'));
  room.site.route('/plain.txt', sending('plain', 'text/plain'));
  const awkward = `attachment; filename*=UTF-8''${encodeURIComponent('../发票 ١.csv')}`;
  room.site.route('/export', sending('a;b', 'text/csv', awkward));
});
afterAll(() => expect(room.pod.stderr().replace(/^Chromium's sandbox cannot start.*\n/, '')).toBe(''));

describe('uploads', () => {
  const send = `<script>
    const send = async ({ target: { files }, isTrusted }) => {
      const told = await Promise.all([...files].map(async (file) => [file.name, file.type, await file.text(), isTrusted].join('|')));
      await fetch('/save', { method: 'POST', body: told.join() });
    };
    const pick = () => Object.assign(document.createElement('input'), { type: 'file', onchange: send }).click();
  </script>`;
  const field = '<label>Contract <input id="go" type="file" onchange="send(event)"></label>';

  test.each([
    ['a plain field', () => field, ['#go']],
    [
      'a label for a hidden field',
      () => '<label id="go">Attach<input type="file" hidden onchange="send(event)"></label>',
      ['#go'],
    ],
    [
      'a button whose field is never in the document',
      () => '<button id="go" onclick="pick()">Attach</button>',
      ['#go'],
    ],
    [
      'a large drop zone',
      () =>
        '<div id="go" style="height: 60vh">Drop files here</div><script>go.addEventListener("click", pick)</script>',
      ['#go'],
    ],
    ['a frame of another site', () => `<iframe src="${room.site.otherUrl('/framed')}"></iframe>`, ['iframe', '#go']],
  ])('%s is taught as one step, and replayed with another file', async (_, html, selectors) => {
    room.site.route('/framed', send + field);
    const first = await put('合同 عقد 😀.scan', 'first', 'image/x-scan');
    await room.teach(send + html());
    const chooser = await chooserAfter(...selectors);
    await room.pod.json('POST', '/file-chooser', { chooserId: chooser.id, fileIds: [first.id] });
    const steps = await taught('request');
    expect(room.saved()).toEqual([`${first.name}|image/x-scan|first|true`]);
    expect(steps).toMatchObject([{ action: { type: 'upload', files: [first] }, effects: [{ method: 'POST' }] }]);
    expect(eventsOf('file-chooser').map((event) => event.chooser?.id)).toEqual([chooser.id, undefined]);

    await room.open(send + html());
    const second = await put('../second.csv', 'second', 'application/octet-stream');
    const result = await play({ ...steps[0], action: { ...steps[0]!.action, files: [second] } } as Step);
    expect(result.failure).toBeUndefined();
    expect(room.saved()).toEqual(['../second.csv|text/csv|second|true']);
    expect(eventsOf('file-chooser')).toHaveLength(2);
  });

  test('a chooser refuses what it cannot take, is no step when cancelled, and closes with its page', async () => {
    const [one, other] = [await put('a.txt', 'a'), await put('b.txt', 'b')];
    await room.teach('<input id="go" type="file" accept=".txt" oncancel="cancelled = true">');
    const chooser = await chooserAfter('#go');
    expect(chooser).toMatchObject({ multiple: false, accept: '.txt', origin: room.site.url('') });
    const answer = async (fileIds: string[]) =>
      (await room.pod.request('POST', '/file-chooser', { chooserId: chooser.id, fileIds })).status;
    expect([await answer([one.id, other.id]), await answer(['never-put']), await answer([])]).toEqual([400, 400, 204]);
    expect(await answer([one.id])).toBe(404);
    await expect.poll(() => room.evaluate('window.cancelled')).toBe(true);
    await room.expectSteps([]);

    await chooserAfter('#go');
    await room.evaluate('setTimeout(() => location.reload())');
    await expect.poll(() => eventsOf('file-chooser').at(-1)?.chooser).toBeUndefined();
    expect((await putting('big', 'big.txt', 'x'.repeat(limit + 1))).status).toBe(413);
  });

  test('the tool fills a form, says what it would do, and leaves a step in the trail', async () => {
    const files = [await put('Ünï.txt', 'one'), await put('two.txt', 'two')];
    const fileIds = files.map(({ id }) => id);
    await room.open(`<form method="post" action="/save" enctype="multipart/form-data">
      <label>Scans<input id="scans" name="scan" type="file" multiple hidden></label><button>Send</button></form>`);
    const given = { target: 'label', fileIds };
    const intents = await room.pod.json('POST', '/intents', {
      kind: 'tool',
      name: 'browser_upload_file',
      arguments: given,
    });
    expect(intents).toMatchObject([{ action: { type: 'upload', files } }]);
    expect((await room.pod.tool('click', { target: 'label' })).text).toContain('call browser_upload_file');
    const unknown = await room.pod.tool('upload_file', { ...given, fileIds: ['notes.txt'] });
    expect(unknown).toMatchObject({ acted: false, failure: { code: 'invalid_action' } });
    expect((await room.pod.tool('upload_file', { ...given, target: '#scans' })).failure).toBeUndefined();

    await room.pod.json('POST', '/trail', { runId: 'run', maxSteps: 10 });
    expect((await room.pod.tool('upload_file', given)).text).toBe('The page took "Ünï.txt", "two.txt".');
    await room.pod.tool('click', { target: 'button' });
    expect(room.saved()[0]).toMatch(/filename="Ünï.txt"\r\nContent-Type: text\/plain\r\n\r\none.*"two.txt"/s);
    const trail = await room.pod.json<Trail>('POST', '/trail/read', { runId: 'run', description: '' });
    expect(trail.steps.map(({ step }) => step.action)).toMatchObject([{ type: 'upload', files }, { type: 'click' }]);
    await room.pod.json('DELETE', '/trail/run');
  });
});

describe('downloads', () => {
  const blob = `window.URL.createObjectURL(new Blob([${JSON.stringify(pdf).replaceAll('"', "'")}], { type: 'application/pdf' }))`;
  const button = (code: string) => `<button id="go" onclick="${code}">Get</button>`;

  test.each([
    ['an attachment', '<a id="go" href="/export">Get</a>', /^_?发票 ١\.csv$/, 'a;b'],
    ['a download attribute', '<a id="go" href="/plain.txt" download="notes.txt">Get</a>', /^notes\.txt$/, 'plain'],
    ['a data address', '<a id="go" href="data:text/csv,1;2" download="rows.csv">Get</a>', /^rows\.csv$/, '1;2'],
    ['a PDF in a new tab', '<a id="go" href="/invoice.pdf" target="_blank">Get</a>', /^invoice\.pdf$/, pdf],
    [
      'a posted PDF',
      '<form method="post" action="/print.php"><button id="go">Get</button></form>',
      /^print\.pdf$/,
      pdf,
    ],
    ['a blob in a new tab', button(`window.open(${blob})`), /\.pdf$/, pdf],
    [
      'a tab that opens empty',
      button("const tab = window.open(''); setTimeout(() => tab.location = '/invoice.pdf', 300)"),
      /^invoice\.pdf$/,
      pdf,
    ],
  ])('%s is taught and replayed, and leaves no tab', async (_, link, name, content) => {
    await room.teach(`${link} <button id="next">Next</button>`);
    events.length = 0;
    await room.click('#go');
    const { file } = await vi.waitUntil(() => eventsOf('download')[0], patience);
    expect(file).toMatchObject({ name: expect.stringMatching(name), bytes: content.length });
    expect(await bytesOf(file)).toBe(content);
    await expect.poll(tabCount).toBe(1);
    await room.click('#next');
    await room.expectSteps(['click Get', 'click Next']);
    const [step] = await taught('download');
    expect(step!.effects.map(({ type }) => type)).not.toContain('popup');

    const { failure, downloads = [] } = await play(step!);
    expect(failure).toBeUndefined();
    expect(await Promise.all(downloads.map(bytesOf))).toEqual([content]);
    expect(await tabCount()).toBe(1);
  });

  test('a popup that starts the download and closes itself adds no step', async () => {
    room.site.route(
      '/soon',
      `Starting…<script>setTimeout(() => { location = '/export'; setTimeout(close, 500) }, 300)</script>`,
    );
    await room.teach(button("window.open('/soon', '', 'width=400,height=300')"));
    events.length = 0;
    await room.click('#go');
    await vi.waitUntil(() => eventsOf('download')[0], patience);
    await expect.poll(tabCount).toBe(1);
    const steps = await taught('download');
    expect(steps).toHaveLength(1);
    const { failure, downloads } = await play(steps[0]!);
    expect([failure, downloads?.length]).toEqual([undefined, 1]);
    await expect.poll(tabCount).toBe(1);
  });

  test('an address that is a file opens for a tool, a command and the address bar', async () => {
    await room.open('<h1>Home</h1>');
    const url = room.site.url('/invoice.pdf');
    const { failure, text, downloads: [file] = [] } = await room.pod.tool('navigate', { url });
    expect(failure).toBeUndefined();
    expect(text).toBe(`Downloaded "invoice.pdf" (application/pdf, ${pdf.length} bytes). Its file id is ${file?.id}.`);
    expect(await room.pod.json('GET', '/downloads')).toContainEqual({ file, runId: 'run' });
    await room.pod.json('DELETE', `/downloads/${file!.id}`);
    expect((await room.pod.request('GET', `/downloads/${file!.id}`)).status).toBe(404);

    const inNewTab = await room.pod.tool('tabs', { action: 'new', url });
    expect([inNewTab.failure, inNewTab.downloads?.length, await tabCount()]).toEqual([undefined, 1, 1]);
    const command = await play({ id: 'go', action: { type: 'navigate', url }, effects: [] });
    expect([command.failure, command.text]).toEqual([undefined, 'Downloaded "invoice.pdf".']);

    await room.teach('<h1>Home</h1>');
    await room.vnc.press('Control+l');
    await room.vnc.type(`${url}\n`);
    expect(await taught('download')).toMatchObject([{ action: { type: 'navigate', url } }]);
  });

  test('a replay waits for a slow file, and fails with a web page, an error or nothing in its place', async () => {
    const page = '<a id="go" href="/varying" download="bill.pdf">Get</a>';
    room.site.route('/varying', sending(pdf, 'application/pdf'));
    await room.teach(page);
    await room.click('#go');
    const step = (await taught('download'))[0]!;

    room.site.route('/varying', async (_, response) => {
      response.writeHead(200, { 'content-type': 'application/pdf' }).write(pdf.padEnd(2000));
      // Longer than a missing effect is waited for.
      await sleep(5500);
      response.end('end');
    });
    expect((await play(step)).downloads).toMatchObject([{ name: 'bill.pdf', bytes: 2003 }]);
    room.site.route('/varying', '<h1>Please sign in</h1>');
    expect((await play(step)).failure?.message).toContain('which is a web page');
    room.site.route('/varying', (_, response) => void response.writeHead(500).end());
    expect((await play(step)).failure?.message).toContain('could not download');
    await room.open('<a id="go" href="/varying" onclick="return false">Get</a>');
    expect((await play(step)).failure?.message).toContain('downloaded nothing like "bill.pdf"');
  });

  test('one past the limit is cancelled, and a refused address gives none', async () => {
    room.site.route('/endless', (_, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment; filename=big.bin' }).write(Buffer.alloc(2 * limit));
    });
    await room.open('<a href="/endless">Get</a>');
    events.length = 0;
    const message = `Could not download "big.bin": a file is limited to ${limit} bytes (WL_MAX_FILE_BYTES).`;
    expect((await room.pod.tool('click', { target: 'a' })).failure?.message).toBe(message);
    await expect.poll(() => eventsOf('download-failed')).toMatchObject([{ name: 'big.bin', message }]);

    room.site.route('/away', (_, response) => {
      response
        .writeHead(302, { location: room.site.otherUrl('/invoice.pdf').replace('localhost', 'denied.localhost') })
        .end();
    });
    await room.open('<a href="/away" download>Get</a>');
    expect((await room.pod.tool('click', { target: 'a' })).downloads).toBeUndefined();
    expect([room.site.requestsTo('/away').length, room.site.requestsTo('/invoice.pdf'), eventsOf('download')]).toEqual([
      1,
      [],
      [],
    ]);
  });
});

test('what the person pastes is taught as typed, and is gone when the agent has the controls', async () => {
  await room.teach('<button>Copy order</button> <input aria-label="Note">');
  await room.click('button');
  await room.enter('input');
  const text = Buffer.from('café', 'latin1');
  await room.vnc.send(Buffer.concat([Buffer.from([6, 0, 0, 0, 0, 0, 0, text.length]), text]));
  await room.vnc.press('Control+v');
  await room.expectSteps(['click Copy order', 'type Note café']);
  await room.pod.json('DELETE', '/control');
  await room.pod.tool('press_key', { key: 'Control+v' });
  expect(await room.evaluate('document.querySelector("input").value')).toBe('café');
});
