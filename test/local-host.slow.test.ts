import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import { LocalHost } from '../services/agent/src/browsers/local-host.ts';
import { testBrowserHost } from './support/host-suite.ts';

testBrowserHost(async () => {
  const { publicKey } = generateKeyPairSync('ed25519');
  const command = {
    entry: fileURLToPath(new URL('../services/browser/dist/main.js', import.meta.url)),
    settings: {
      WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
      WL_CHROMIUM_PATH: process.env.WL_CHROMIUM_PATH,
    },
  };
  const settings = { WL_WARM_BROWSERS: 0, WL_IDLE_SECONDS: 0, WL_LIFETIME_SECONDS: 0 };
  const host = new LocalHost(() => command, settings, pino({ level: 'error' }));
  return {
    host,
    getJson: async (url) => (await fetch(url)).json(),
    async killBrowser({ route }) {
      const children = execFileSync('pgrep', ['-P', String(process.pid), '-f', command.entry], { encoding: 'utf8' });
      const isIt = (pid: string) => readFileSync(`/proc/${pid}/environ`, 'utf8').includes(route!.uid);
      process.kill(Number(children.trim().split('\n').find(isIt)), 'SIGKILL');
    },
    createWithIdleLimit(name, spec, seconds) {
      settings.WL_IDLE_SECONDS = seconds;
      return host.create(name, spec);
    },
  };
});
