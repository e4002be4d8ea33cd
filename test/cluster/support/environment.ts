import { spawnSync } from 'node:child_process';

const current = spawnSync('kubectl', ['config', 'current-context'], { encoding: 'utf8' });

/** Read once, so that switching in another terminal moves nothing to another cluster. Empty if there is none. */
export const context = current.status === 0 ? current.stdout.trim() : '';

/** What differs between clusters. The defaults suit kind on Linux; CONTRIBUTING.md lists them. */
const {
  WL_TEST_NAMESPACE = 'watch-and-learn-test',
  WL_TEST_IMAGE_PREFIX = 'watch-and-learn',
  WL_TEST_IMAGE_TAG = 'dev',
  WL_TEST_INGRESS_URL = context.startsWith('kind-') ? 'http://127.0.0.1:8080' : 'http://127.0.0.1',
  WL_TEST_HOST_ADDRESS,
  WL_TEST_KEEP,
} = process.env;

export const namespace = WL_TEST_NAMESPACE;
export const ingressUrl = WL_TEST_INGRESS_URL;
export const givenHostAddress = WL_TEST_HOST_ADDRESS;
export const keepRelease = Boolean(WL_TEST_KEEP);

export const image = (name: string) => ({ repository: `${WL_TEST_IMAGE_PREFIX}/${name}`, tag: WL_TEST_IMAGE_TAG });
