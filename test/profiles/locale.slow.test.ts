import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPod } from '../support/pod.ts';
import { startProduct, type Product } from '../support/product.ts';
import { startSite, type Site } from '../support/site.ts';

const findings = `[navigator.languages, new Intl.NumberFormat().resolvedOptions().locale, new Date(0).getHours(),
  Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.userAgentData.brands.length > 0].join(' ')`;
const report = (name: string) => `fetch('/report?name=${name}&found=' + encodeURIComponent(${findings}));`;
const swiss = 'de-CH,de de-CH 9 Asia/Tokyo true';

let product: Product;
let site: Site;
const acceptLanguages: Record<string, string | undefined> = {};

function serve(path: string, body: string) {
  site.route(path, (_request, response) => {
    acceptLanguages[path] = response.req.headers['accept-language'];
    if (!path.endsWith('.js')) return body;
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(body);
  });
}

const reports = (name: string) =>
  site.requestsTo('/report').flatMap(({ query }) => (query.name === name ? [query.found] : []));

beforeAll(async () => {
  [product, site] = await Promise.all([startProduct(), startSite()]);
});
afterAll(() => Promise.all([product.stop(), site.stop()]));

test('preferences are checked, spelled one way, and changed one at a time', async () => {
  const change = (body: object) => product.api.call('PATCH', '/me/preferences', body);
  expect(await product.api.call('GET', '/me/preferences')).toEqual({ askBeforeRiskyActions: true });
  await change({ language: 'EN-gb', timeZone: 'Asia/Kolkata' });
  expect(await change({ askBeforeRiskyActions: false })).toEqual({
    language: 'en-GB',
    timeZone: 'Asia/Kolkata',
    askBeforeRiskyActions: false,
  });
  expect(await change({ language: null, timeZone: 'europe/berlin' })).toEqual({
    timeZone: 'Europe/Berlin',
    askBeforeRiskyActions: false,
  });
  for (const language of ['', 'english', 'en_US', 'en\r\nX: y']) {
    await expect(change({ language })).rejects.toThrow(/400.*BCP 47/);
  }
  for (const timeZone of ['', 'Mars/Olympus', '+01:00'])
    await expect(change({ timeZone })).rejects.toThrow(/400.*IANA/);
});

test("every page, frame and worker has its user's language and time zone from the start", async () => {
  const { api } = product;
  const [pages, workers] = [
    ['frame', 'popup', 'tab'],
    ['worker', 'shared', 'service'],
  ];
  serve('/report', '');
  for (const name of pages) serve(`/${name}`, `<script>${report(name)}</script>`);
  for (const name of workers) serve(`/${name}.js`, report(name));
  serve(
    '/top',
    `<iframe src="${site.otherUrl('/frame')}"></iframe>
    <script>${report('top')} new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js');</script>`,
  );
  await api.call('PATCH', '/me/preferences', { language: 'de-CH', timeZone: 'Asia/Tokyo' });
  const session = await api.startSession();

  await api.say(session.id, `Go to ${site.url('/top')}`);
  await site.evaluate('/top', `open('/popup'); void open('${site.otherUrl('/tab')}', '', 'noopener')`);
  for (const name of ['top', ...pages, ...workers])
    await expect.poll(() => reports(name), { message: name }).toEqual([swiss]);
  // The request for a service worker's own script takes no notice of DevTools' overrides.
  const others = Object.entries(acceptLanguages).filter(([path]) => path !== '/service.js');
  expect(others.filter(([, header]) => header !== 'de-CH,de;q=0.9')).toEqual([]);

  await site.evaluate('/top', 'void setTimeout(() => location.reload())');
  for (const name of ['top', 'frame', 'worker'])
    await expect.poll(() => reports(name), { message: name }).toEqual([swiss, swiss]);

  // The page leaves the process that it shares with the popup, for the process of its own frame.
  await site.evaluate('/top', `void setTimeout(() => (location = '${site.otherUrl('/top')}'))`);
  await expect.poll(() => reports('top')).toEqual([swiss, swiss, swiss]);
  await expect.poll(() => site.evaluate('/popup', findings)).toBe(swiss);

  // The first shared worker has ended with its page, and starts again.
  await expect.poll(() => reports('service')).toEqual([swiss, swiss]);
  const before = reports('shared').length;
  await site.evaluate('/popup', `void (self.worker = new SharedWorker('/shared.js'))`);
  await expect.poll(() => reports('shared').length).toBeGreaterThan(before);
  expect(new Set(reports('shared'))).toEqual(new Set([swiss]));
  await api.endSession(session.id);
});

test('a browser is set up once, and a repeat changes nothing', async () => {
  const pod = await startPod();
  onTestFinished(() => pod.stop());
  const setUp = async (timeZone: string) =>
    (await pod.request('POST', '/setup', { language: 'de-CH', timeZone })).status;
  expect(await Promise.all([setUp('Asia/Tokyo'), setUp('Asia/Tokyo')])).toEqual([204, 204]);
  expect(await setUp('Europe/Paris')).toBe(204);
  serve('/once', 'Once');
  const action = { kind: 'tool', name: 'browser_navigate', arguments: { url: site.url('/once') } };
  await pod.request('POST', '/actions', { id: 'open', runId: 'run', epoch: 1, action });
  expect(await site.evaluate('/once', findings)).toBe(swiss);
});
