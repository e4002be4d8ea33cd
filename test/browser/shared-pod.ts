import { afterAll, beforeAll, expect } from 'vitest';
import { startPod, type Pod } from '../support/pod.ts';
import { startSite, type Site } from '../support/site.ts';

export let pod: Pod;
export let site: Site;

/** One browser and one site for all the tests of a file. */
export function sharePod(env?: Record<string, string>) {
  beforeAll(async () => {
    [pod, site] = await Promise.all([startPod(env), startSite()]);
  });
  afterAll(async () => {
    await Promise.all([pod.stop(), site.stop()]);
    expect(pod.stderr().replace(/^Chromium's sandbox cannot start.*\n/, '')).toBe('');
  });
}

let pages = 0;

/** Opens that HTML at a path of its own. */
export async function show(html: string) {
  const path = `/page-${++pages}`;
  site.route(path, html);
  await pod.open(site.url(path));
  return {
    path,
    pointOf: (...selectors: string[]) => site.pointOf(path, ...selectors),
    evaluate: <Value>(code: string) => site.evaluate<Value>(path, code),
  };
}
