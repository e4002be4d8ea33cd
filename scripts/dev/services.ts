import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { podTokenAlgorithm } from '@watch-and-learn/contracts';
import { context } from 'esbuild';
import { SignJWT } from 'jose';
import { prepareToStart } from '../../services/cli/src/start/start.ts';
import { pageBundle } from '../build/targets.ts';
import { root } from '../root.js';
import { runNode, runTool } from '../tools.ts';

const webPort = process.env.WL_DEV_WEB_PORT ?? '3001';

/** Both services that start Chromium need the system packages and the page bundle. */
async function runWatched(args: string[], signal: AbortSignal, env: NodeJS.ProcessEnv = {}): Promise<void> {
  await prepareToStart();
  const page = await context(pageBundle);
  try {
    await page.rebuild();
    await page.watch();
    await runNode('node --watch', ['--watch', '--watch-preserve-output', ...args], {
      env: { ...process.env, ...env },
      // A process that the watcher starts just as it is stopped outlives it, and learns of that when this pipe closes.
      stdio: ['pipe', 'inherit', 'inherit'],
      signal,
    });
  } finally {
    await page.dispose();
  }
}

export function runAgent(signal: AbortSignal): Promise<void> {
  return runWatched(['services/agent/src/main.ts', '--web-dev-url', `http://127.0.0.1:${webPort}`], signal);
}

export function runWeb(signal: AbortSignal): Promise<void> {
  return runTool('next', ['dev', '--hostname', '127.0.0.1', '--port', webPort], {
    cwd: join(root, 'web'),
    env: { ...process.env, NODE_ENV: 'development' },
    signal,
  });
}

/** One browser process, with a key pair made for the occasion. */
export async function runBrowser(signal: AbortSignal): Promise<void> {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const uid = randomUUID();
  const port = process.env.WL_POD_PORT ?? '3002';
  const token = await new SignJWT()
    .setProtectedHeader({ alg: podTokenAlgorithm })
    .setAudience(uid)
    .setIssuedAt()
    .setExpirationTime('12h')
    .sign(privateKey);
  console.log(`Try it:\n\n  curl -H 'Authorization: Bearer ${token}' http://127.0.0.1:${port}/state\n`);

  await runWatched(['services/browser/src/main.ts'], signal, {
    WL_POD_UID: uid,
    WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
    WL_POD_PORT: port,
    WL_POD_FOLLOW_PARENT: 'true',
    WL_POD_PRIVATE_NETWORKS: 'open',
  });
}
