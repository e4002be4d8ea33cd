import type { ProfileEntry } from '@watch-and-learn/contracts';
import type { CDPSession } from 'playwright-core';
import { siteOf } from './site.ts';

/** The `scope` of every cookie; that of a site's storage is its origin. */
export const cookieScope = 'cookies';

export async function readCookies(send: CDPSession['send']): Promise<ProfileEntry[]> {
  const { cookies } = await send('Storage.getCookies');
  // A cookie in an opaque partition belongs to one frame, and could not be put back.
  return cookies
    .filter(({ partitionKeyOpaque }) => !partitionKeyOpaque)
    .map(({ domain, path, name, partitionKey, value, secure, httpOnly, sameSite, priority, session, expires }) => ({
      id: JSON.stringify([cookieScope, { domain, path, name, partitionKey }]),
      site: siteOf(URL.parse(partitionKey?.topLevelSite ?? '')?.hostname ?? domain.replace(/^\./, '')),
      value: JSON.stringify({ value, secure, httpOnly, sameSite, priority }),
      expiresAt: session ? undefined : Math.round(expires * 1000),
    }));
}

export async function writeCookies(send: CDPSession['send'], entries: ProfileEntry[]): Promise<void> {
  const cookies = entries.map(({ id, value, expiresAt }) => ({
    ...(JSON.parse(id) as [string, { name: string }])[1],
    ...(JSON.parse(value!) as { value: string }),
    expires: expiresAt && expiresAt / 1000,
  }));
  // One that a newer Chromium no longer accepts would take the rest with it.
  await send('Storage.setCookies', { cookies }).catch(() =>
    Promise.allSettled(cookies.map((cookie) => send('Storage.setCookies', { cookies: [cookie] }))),
  );
}
