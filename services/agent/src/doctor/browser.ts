import { generateKeyPairSync } from 'node:crypto';
import type { Finding, Settings } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { BrowserChild, passedOn } from '../browsers/browser-child.ts';

/** Starts the process that a session would get, with its screen and Chromium, and ends it. */
export async function checkBrowser(settings: Settings, entry: string): Promise<Finding> {
  if (settings.WL_KUBERNETES_NAMESPACE) return { status: 'skipped', detail: 'Browsers run as pods of the cluster.' };
  const { publicKey } = generateKeyPairSync('ed25519');
  const given = {
    WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
    ...passedOn(settings),
  };
  const began = performance.now();
  const browser = new BrowserChild({ entry, settings: given }, pino({ level: settings.WL_LOG_LEVEL }, process.stderr));
  if (!(await browser.ready)) {
    return {
      status: 'fault',
      detail: `It did not start. ${await browser.ended}`,
      remedy: 'Install what is missing, or name another Chromium in WL_CHROMIUM_PATH. WL_LOG_LEVEL=debug shows more.',
    };
  }
  const seconds = (performance.now() - began) / 1000;
  await browser.stop();
  return { status: 'ok', detail: `One started in ${seconds.toFixed(1)} seconds.` };
}
