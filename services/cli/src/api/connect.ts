import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dataFolderPath, Settings, SettingsError } from '@watch-and-learn/contracts';
import { CommandError } from '../command.ts';

export interface Connection {
  /** An origin. */
  url: string;
  token: string;
}

/** Where a connection can come from besides the service on this machine. The first to say something wins. */
export interface Sources {
  options: Partial<Connection>;
  environment: { WL_URL?: string; WL_TOKEN?: string };
  /** Called only if the others leave something open. */
  login?: () => Connection | undefined;
}

export function isLoopback(url: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname);
}

export function dataFolder(settings: Settings): string {
  return dataFolderPath(settings, process.env.XDG_DATA_HOME, homedir());
}

function readDataFile(settings: Settings, name: string): string | undefined {
  const path = join(dataFolder(settings), name);
  try {
    return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  } catch (error) {
    throw new CommandError(`Could not read ${path}: ${(error as Error).message}`);
  }
}

/** The address that a service last announced in the data folder. One that was killed leaves it behind. */
export function announcedUrl(settings: Settings): string | undefined {
  const running = readDataFile(settings, 'service.json');
  return running ? (JSON.parse(running) as { url: string }).url : undefined;
}

function localUrl(settings: Settings): string {
  const host = isIPv6(settings.WL_HOST) ? `[${settings.WL_HOST}]` : settings.WL_HOST;
  return new URL(announcedUrl(settings) ?? settings.WL_PUBLIC_URL ?? `http://${host}:${settings.WL_PORT}`).origin;
}

export function originOf(address: string, source: string): string {
  const url = URL.parse(address);
  if (url && ['http:', 'https:'].includes(url.protocol)) return url.origin;
  throw new SettingsError(
    `${source} is ${JSON.stringify(address)}. Expected an address such as http://127.0.0.1:3000.`,
  );
}

export function checkedToken(token: string, source: string): string {
  if (Settings.shape.WL_ADMIN_TOKEN.safeParse(token).success) return token;
  throw new SettingsError(`${source} is wrong. Expected printable ASCII with no spaces.`);
}

export function givenUrl({ options, environment: { WL_URL } }: Sources): string | undefined {
  if (options.url !== undefined) return originOf(options.url, '--url');
  return WL_URL ? originOf(WL_URL, 'WL_URL') : undefined;
}

function givenToken({ options, environment: { WL_TOKEN } }: Sources): string | undefined {
  if (options.token !== undefined) return checkedToken(options.token, '--token');
  return WL_TOKEN ? checkedToken(WL_TOKEN.trim(), 'WL_TOKEN') : undefined;
}

export function connect(sources: Sources, settings: Settings): Connection {
  const given = { url: givenUrl(sources), token: givenToken(sources) };
  const login = given.url && given.token ? undefined : sources.login?.();
  const url = given.url ?? login?.url ?? localUrl(settings);
  const isLocal = (): boolean => isLoopback(url) || url === localUrl(settings);

  // A saved token goes only to its own address, and the generated one never to another machine.
  const token =
    given.token ??
    (url === login?.url ? login.token : undefined) ??
    settings.WL_ADMIN_TOKEN ??
    (isLocal() ? readDataFile(settings, 'admin-token') : undefined);
  if (token) return { url, token };

  const ways = 'one with watch-and-learn login, WL_TOKEN or --token.';
  throw isLocal() && !given.url
    ? new CommandError(`There is no token for ${url}. Start Watch and Learn first, or give ${ways}`, 'unreachable')
    : new CommandError(`There is no token for ${url}. Give ${ways}`, 'unauthenticated');
}
