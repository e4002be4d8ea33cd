import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { parse } from 'content-disposition';
import { afterAll, expect, test } from 'vitest';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { startInstallation } from '../accounts/installation.ts';
import type { Api } from '../support/product.ts';

const site = await startInstallation(openSqliteStore(':memory:'), { WL_MAX_FILE_BYTES: String(3 * 2 ** 20) });
afterAll(() => site.stop());

async function upload(api: Api, name: string, body: RequestInit['body'], headers = {}) {
  const address = `${api.url}/api/v1/files?${new URLSearchParams({ name })}`;
  const response = await fetch(address, {
    method: 'POST',
    headers: { ...api.headers, ...headers },
    body,
    duplex: 'half',
  });
  return { ...((await response.json()) as any), status: response.status };
}

test.each([
  ['請求書 "№1"; é.pdf', 'application/pdf', 'application/pdf'],
  ['data.json', 'application/json', 'application/json'],
  ['page.html', 'text/html; charset=utf-8', 'application/octet-stream'],
  ['logo.svg', 'image/svg+xml', 'application/octet-stream'],
  ['code.js', 'text/javascript', 'application/octet-stream'],
  ['untyped', undefined, 'application/octet-stream'],
])('%s comes back whole, under its name, and never as a page', async (name, type, served) => {
  const bytes = randomBytes(1_200_000);
  const file = await upload(site.admin, name, bytes, type ? { 'content-type': type } : {});
  expect(file).toMatchObject({ status: 201, name, bytes: bytes.length, source: 'upload' });
  expect(file).not.toHaveProperty('ownerId');

  const response = await site.admin.fetch('GET', `/files/${file.id}/content`);
  expect(bytes.equals(await response.bytes())).toBe(true);
  expect(parse(response.headers.get('content-disposition')!)).toMatchObject({
    type: 'attachment',
    parameters: { filename: name },
  });
  expect(response.headers.get('content-type')!.split(';')[0]).toBe(served);
  expect(response.headers.get('content-security-policy')).toContain('sandbox');
});

test('what cannot be kept is refused with its cause, and leaves nothing', async () => {
  const { api } = await site.addUser();
  const large = Buffer.alloc(6 * 2 ** 20);
  const form = new FormData();
  form.set('file', new Blob(['a']));
  for (const body of [large, Readable.from([large])]) {
    expect(await upload(api, 'big.zip', body)).toMatchObject({ status: 413, detail: expect.stringContaining('3 MB') });
  }
  expect((await upload(api, 'a.txt', form)).status).toBe(415);
  expect((await upload(api, ' ', 'a')).status).toBe(400);
  expect((await api.call('GET', '/files')).items).toEqual([]);
});

test('a repeat under one Idempotency-Key is one file, other bytes are refused, and deleting is audited', async () => {
  const { api } = await site.addUser();
  const send = (body: string) => upload(api, 'a.txt', body, { 'idempotency-key': 'once' });
  const first = await send('');
  expect(await send('')).toEqual(first);
  expect((await send('other')).code).toBe('idempotency_key_reused');
  expect((await api.call('GET', '/files')).items).toMatchObject([{ id: first.id, bytes: 0 }]);

  await api.call('DELETE', `/files/${first.id}`);
  expect((await api.fetch('GET', `/files/${first.id}/content`)).status).toBe(404);
  const { items } = await site.admin.call('GET', `/admin/audit?subject=${first.id}`);
  expect(items).toMatchObject([{ action: 'file.deleted' }, { action: 'file.uploaded' }]);
});

test("another's file cannot be attached, nor reached through their shared routine", async () => {
  const [ann, bob] = [await site.addUser(), await site.addUser()];
  const { id, name } = await upload(ann.api, 'salary.pdf', 'hers');
  const lesson = {
    description: 'Send it',
    wordings: [['Send it']],
    parameters: [{ name: 'file', label: 'File', kind: 'file' as const, secret: false, required: false, example: name }],
    steps: [
      {
        ...{ id: 'up', summary: 'Upload', effects: [] },
        action: { type: 'upload' as const, target: { tag: 'input', attributes: {} }, files: [{ id, name }] },
        slots: [{ path: 'action.files.0.id', template: [{ parameter: 'file' }] }],
      },
    ],
  };
  const routine = await site.services.library.add(ann.id, lesson, [], new Map());
  await ann.api.call('PATCH', `/routines/${routine.id}`, { visibility: 'team' });
  for (const given of [{}, { file: id }, { file: name }]) {
    expect((await bob.api.fetch('POST', `/routines/${routine.id}/runs`, { arguments: given })).status).toBe(422);
  }
  expect((await bob.api.call('GET', '/sessions')).items).toEqual([]);

  const session = await site.addSession(bob.id);
  const message = { text: 'Upload it', fileIds: [id] };
  expect((await bob.api.fetch('POST', `/sessions/${session.name}/messages`, message)).status).toBe(404);
});
