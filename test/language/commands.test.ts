import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';

const person = (name: string) =>
  `<tr><td>${name}</td><td><form action="/remove" method="post"><button id="${name}" name="who" value="${name}">Remove</button></form></td></tr>`;

const pages = {
  '/hub': `<header><nav><a href="/join">Sign up</a> <a href="/login">Sign in</a></nav></header>
    <main><a href="/one">Read this</a> <a href="/two">And this</a></main>`,
  '/login': `<form action="/session" method="post">
      <label>Username or email address <input name="user"></label>
      <label>Password <input name="password" type="password"></label>
      <label>Team <select name="team"><option>Red<option>Blue</select></label>
      <label><input type="checkbox" name="remember"> Remember me</label>
      <button>Log in</button>
    </form>`,
  '/shop': '<form action="/find"><input type="search" name="term" aria-label="Find things"></form>',
  '/find': '<a href="/shop">Shop</a><ul><li><a href="/one">Tent</a> red<li><a href="/two">Stove</a> small</ul>',
  '/large': '<div style="width: 6000px; height: 6000px">Large</div>',
  '/people': `<table>${['Anna', 'Ann', 'Bob'].map(person).join('')}</table>`,
  '/late': `<body><script>setTimeout(() => (document.body.innerHTML = '<a href="/one">Ready</a>'), 500)</script>`,
  '/ask': `<button onclick="confirm('Sure?') && fetch('/remove', { method: 'post' })">Erase</button>`,
  ...Object.fromEntries(
    ['/one', '/two', '/session', '/remove', '/videos', '/engine'].map((path) => [path, `<title>At ${path}</title>`]),
  ),
};

let site: Site;
let product: Product;
let sessionId: string;
let folder: string;

beforeAll(async () => {
  site = await startSite(pages);
  folder = await mkdtemp(join(tmpdir(), 'wl-sites-'));
  const sites = [
    { names: ['GitHub'], url: site.url('/hub') },
    { names: ['YouTube'], url: site.url('/videos'), search: site.url('/videos?q={query}') },
  ];
  await writeFile(join(folder, 'sites.json'), JSON.stringify({ searchEngine: site.url('/engine?q={query}'), sites }));
  product = await startProduct({ WL_SITES_FILE: join(folder, 'sites.json') });
  sessionId = (await product.api.startSession()).id;
});

beforeEach(() => void site.requests.splice(0));

afterAll(async () => {
  await product.stop();
  await site.stop();
  await rm(folder, { recursive: true });
});

const say = (text: string) => product.api.say(sessionId, text);
const visited = () => site.requests.map(({ path }) => path);

async function command(text: string) {
  const run = await say(text);
  expect(run, JSON.stringify(run.error ?? run.waitingFor)).toMatchObject({
    status: 'succeeded',
    via: 'command',
    usage: { modelCalls: 0 },
  });
  return run;
}

it('opens a bare address, and moves through history', async () => {
  await command(`Navigate to localhost:${site.port}/one`);
  const run = await command(`Open 127.0.0.1:${site.port}/two, then go back.`);
  expect(run.message).toContain('At /one');
  expect((await command('Go forward and reload')).message).toContain('At /two');
});

it('goes to a known site and clicks a loosely named target', async () => {
  const run = await command('Go to github and click on the login button');
  expect(visited()).toEqual(['/hub', '/login']);
  expect(run.steps.map(({ summary }) => summary)).toEqual([`Open ${site.url('/hub')}`, 'Click the “Sign in” link']);
});

it('clicks the first link of the content', async () => {
  await command('Navigate to github');
  await command('Click on the first link');
  expect(visited()).toEqual(['/hub', '/one']);
});

it('fills a form, and keeps its password nowhere', async () => {
  await command(`Go to ${site.url('/login')}`);
  await command("Type 'hello' into the username field");
  const run = await command(
    'Type "salt and hunter2" into the password field, select Blue from Team, tick remember me and press Log in',
  );
  expect((await site.received('/session')).body).toBe('user=hello&password=salt+and+hunter2&team=Blue&remember=on');
  expect(run.text).toContain('Type •••••• into');

  const { events, close } = await product.api.watchEvents(sessionId);
  await expect.poll(() => JSON.stringify(events)).toContain('Tick the “Remember me” checkbox');
  close();
  expect(JSON.stringify([run, events, product.output()])).not.toContain('hunter2');
});

describe('a search', () => {
  it('uses the address of a known site', async () => {
    await command("Search for 'AI tools' on YouTube");
    expect(site.requests).toMatchObject([{ path: '/videos', query: { q: 'AI tools' } }]);
  });

  it('uses the search box of the page', async () => {
    await command(`Go to ${site.url('/shop')}`);
    await command('Search for salt and pepper and open the second result');
    expect(site.requests).toMatchObject([{}, { path: '/find', query: { term: 'salt and pepper' } }, { path: '/two' }]);
  });

  it('uses the engine on a page with no search box', async () => {
    await command(`Go to ${site.url('/login')}`);
    await command('Search for weather in New York');
    expect(site.requests).toMatchObject([{}, { path: '/engine', query: { q: 'weather in New York' } }]);
  });
});

it('scrolls four ways, a little or all the way', async () => {
  const after = async (text: string) => {
    await command(text);
    return site.evaluate<[number, number]>(
      '/large',
      '((e) => [scrollX / (e.scrollWidth - e.clientWidth), scrollY / (e.scrollHeight - e.clientHeight)])(document.documentElement)',
    );
  };
  await command(`Go to ${site.url('/large')}`);
  expect(await after('Scroll to the bottom of the page')).toEqual([0, 1]);
  expect(await after('Scroll all the way right')).toEqual([1, 1]);
  for (const share of await after('Scroll up a little and scroll left a little')) {
    expect(share).toBeGreaterThan(0.8);
    expect(share).toBeLessThan(1);
  }
  expect(await after('Scroll to the top, then scroll all the way left')).toEqual([0, 0]);
});

it('waits for a page that is still rendering', async () => {
  await command(`Go to ${site.url('/late')} and click Ready`);
  expect(visited()).toEqual(['/late', '/one']);
});

it('tells of a dialog, and answers it when asked', async () => {
  expect((await command(`Go to ${site.url('/ask')} and click Erase`)).message).toContain('Sure?');
  await command('Accept the dialog');
  await site.received('/remove');
});

describe('equally good targets', () => {
  async function ask() {
    const run = await say(`Go to ${site.url('/people')} and click Remove`);
    expect(run).toMatchObject({
      status: 'waiting',
      waitingFor: { reason: 'help', message: expect.stringMatching(/Anna[^]*Ann[^]*Bob/) },
    });
    expect(visited()).toEqual(['/people']);
    return run;
  }
  const removed = () => site.requestsTo('/remove').map(({ body }) => body);

  it('are chosen between by an answer', async () => {
    await ask();
    expect((await say('the second one')).status).toBe('succeeded');
    expect(removed()).toEqual(['who=Ann']);
  });

  it('or by hand, and not clicked again', async () => {
    const run = await ask();
    const vnc = await connectVnc(product.api.socketUrl(`/sessions/${sessionId}/vnc`), product.api.headers);
    await vnc.click(await site.pointOf('/people', '#Bob'));
    await site.received('/remove');
    expect(await product.api.resume(run)).toMatchObject({
      status: 'succeeded',
      message: expect.stringContaining('by hand'),
    });
    expect(removed()).toEqual(['who=Bob']);
  });

  it('or by naming the row', async () => {
    await command(`Go to ${site.url('/people')} and click Remove next to Ann`);
    expect(removed()).toEqual(['who=Ann']);
  });
});

it('fails, saying what it looked for, when nothing fits', async () => {
  const run = await say('Go to github and click Pricing');
  expect(run).toMatchObject({
    status: 'failed',
    error: { code: 'target_not_found', message: expect.stringContaining('Pricing') },
  });
  expect(visited()).toEqual(['/hub']);
});

it.each([
  "don't click Sign in",
  'Go to github and find the most starred repo',
  'Search for flights and book the cheapest',
])('does no part of: %s', async (text) => {
  expect(await say(text)).toMatchObject({ status: 'failed', error: { code: 'no_model' }, steps: [] });
  expect(visited()).toEqual([]);
});

it('opens an address in a new tab, and sends a form there', async () => {
  await command(`Open ${site.url('/login')} in a new tab`);
  await command('Type bob into username and hunter3 as password and log in');
  expect((await site.received('/session')).body).toBe('user=bob&password=hunter3&team=Red');
});
