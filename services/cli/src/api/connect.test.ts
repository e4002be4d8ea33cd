import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseSettings, Settings } from '@watch-and-learn/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { connect as connectFrom } from './connect.ts';

function settingsWith(files: Record<string, string>, environment = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'wl-connect-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return parseSettings(Settings, { WL_DATA_DIR: folder, ...environment });
}

const connect = (options, settings, more = {}) => connectFrom({ options, environment: {}, ...more }, settings);

const running = { 'service.json': '{"url":"http://127.0.0.1:4321"}', 'admin-token': 'generated\n' };

test('finds the service that runs on this machine', () => {
  expect(connect({}, settingsWith(running))).toEqual({ url: 'http://127.0.0.1:4321', token: 'generated' });
});

test('falls back on the settings', () => {
  const settings = settingsWith({}, { WL_HOST: '::1', WL_PORT: '8080', WL_ADMIN_TOKEN: 'set' });
  expect(connect({}, settings)).toEqual({ url: 'http://[::1]:8080', token: 'set' });
});

test('options win, and an address copied from the UI will do', () => {
  const options = { url: 'https://watch.example/session/?id=1', token: 'given' };
  expect(connect(options, settingsWith(running))).toEqual({ url: 'https://watch.example', token: 'given' });
});

test('the generated token stays on this machine', () => {
  expect(connect({ url: 'http://localhost:4321' }, settingsWith(running)).token).toBe('generated');
  expect(() => connect({ url: 'https://watch.example' }, settingsWith(running))).toThrow('no token');
});

test('a wrong option is named', () => {
  expect(() => connect({ url: 'localhost:3000' }, settingsWith(running))).toThrow('--url');
  expect(() => connect({ token: 'a\nb' }, settingsWith(running))).toThrow('--token');
});

test('an option wins over the environment, that over the login, and that over the data folder', () => {
  const login = () => ({ url: 'https://login.example', token: 'saved' });
  const environment = { WL_URL: 'https://environment.example', WL_TOKEN: 'exported' };
  const options = { url: 'https://option.example', token: 'given' };
  const settings = settingsWith(running, { WL_ADMIN_TOKEN: 'set' });

  expect(connect(options, settings, { environment, login })).toEqual(options);
  expect(connect({}, settings, { environment, login })).toEqual({ url: environment.WL_URL, token: 'exported' });
  expect(connect({}, settings, { login })).toEqual(login());
});

test("the login's token goes to no other address", () => {
  const login = () => ({ url: 'https://login.example', token: 'saved' });
  expect(() => connect({ url: 'https://other.example' }, settingsWith(running), { login })).toThrow('no token');
  expect(connect({ url: 'http://127.0.0.1:4321' }, settingsWith(running), { login }).token).toBe('generated');
});
