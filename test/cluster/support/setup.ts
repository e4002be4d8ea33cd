import type { TestProject } from 'vitest/node';
import { context, keepRelease } from './environment.ts';
import { findHostAddress } from './host-address.ts';
import { printState } from './kubectl.ts';
import { makeNamespace, removeNamespace } from './namespace.ts';
import { install, readAdminToken } from './values.ts';

declare module 'vitest' {
  interface ProvidedContext {
    cluster: { hostAddress: string; adminToken: string };
  }
}

/** One release for all the files. Each leaves it whole, with no session. */
export default async function setup(project: TestProject) {
  if (!context) throw new Error('The cluster tests need a current kube context.');
  const hostAddress = await findHostAddress();
  const cleanUp = async () => void (keepRelease || (await removeNamespace()));
  await makeNamespace({ reuse: keepRelease });
  try {
    await install(hostAddress);
    project.provide('cluster', { hostAddress, adminToken: await readAdminToken() });
  } catch (error) {
    await printState();
    await cleanUp();
    throw error;
  }
  return cleanUp;
}
