import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Api } from '../support/product.ts';
import { startSite } from '../support/site.ts';

/** In every page. `signedIn` is what its first script found, as a site's own would. */
const script = `<script>
  const settled = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  async function inStore(name, use) {
    const request = indexedDB.open(name, 3);
    request.onupgradeneeded = () => request.result.createObjectStore('records');
    const db = await settled(request);
    const transaction = db.transaction('records', 'readwrite');
    const [result] = await Promise.all([settled(use(transaction.objectStore('records'))), settled(transaction)]);
    db.close();
    return result;
  }
  const local = localStorage.getItem('token');
  const signedIn = inStore('auth', (store) => store.get('token')).then((database = null) => ({ local, database }));
</script>`;

export const signedOut = { cookie: null, local: null, database: null };
export const signedInAs = (token: string) => ({ cookie: token, local: token, database: token });

/** Each `NAME.localhost` is a site of its own, and keeps its sign-in in a cookie, in localStorage and in IndexedDB. */
export async function startSites() {
  const site = await startSite({
    '/set': ({ query }, response) => void response.writeHead(204, { 'set-cookie': query.cookie }).end(),
  });
  const url = (name: string, path: string) => `http://${name}.localhost:${site.port}${path}`;

  async function open(api: Api, session: { id: string }, name: string, html = '') {
    const path = `/${randomUUID()}`;
    let cookies = '';
    site.route(path, (_request, response) => {
      cookies = response.req.headers.cookie ?? '';
      return script + html;
    });
    expect(await api.say(session.id, `Go to ${url(name, path)}`)).toMatchObject({ status: 'succeeded' });
    const run = <Value = unknown>(code: string) => site.evaluate<Value>(path, `(async () => { ${code} })()`);
    const setCookie = (cookie: string) => run(`await fetch('/set?cookie=${encodeURIComponent(cookie)}')`);
    return {
      url: url(name, path),
      cookies,
      run,
      setCookie,
      found: {
        cookie: /(?:^| )token=([^;]*)/.exec(cookies)?.[1] ?? null,
        ...(await run<object>('return signedIn')),
      },
      async signIn(token: string) {
        await setCookie(`token=${token}; HttpOnly`);
        await run(`localStorage.token = '${token}'; await inStore('auth', (store) => store.put('${token}', 'token'))`);
      },
      async signOut() {
        await setCookie('token=; Max-Age=0');
        await run(`localStorage.clear(); await settled(indexedDB.deleteDatabase('auth'))`);
      },
    };
  }

  return { ...site, url, open };
}

export type Sites = Awaited<ReturnType<typeof startSites>>;
