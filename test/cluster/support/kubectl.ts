import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { V1Pod } from '@kubernetes/client-node';
import { context, namespace } from './environment.ts';

/** The arguments that aim kubectl at the tests' namespace. */
export const here = [`--context=${context}`, `--namespace=${namespace}`];

async function run(program: string, args: string[], input?: object) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 26 });
  running.child.stdin!.end(input && JSON.stringify(input));
  try {
    return (await running).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(`${message}${stdout}`, { cause: error });
  }
}

/** What it printed. It runs in the test's namespace, and rejects with its complaint. */
export const kubectl = (...args: string[]) => run('kubectl', [...here, ...args]);
export const apply = (resource: object, ...args: string[]) =>
  run('kubectl', [...here, 'apply', '--filename=-', ...args], resource);
export const helm = (args: string[], values?: object) =>
  run(
    'helm',
    [`--kube-context=${context}`, `--namespace=${namespace}`, ...args, ...(values ? ['--values=-'] : [])],
    values,
  );

export async function get<Resource = any>(...args: string[]): Promise<Resource> {
  return JSON.parse(await kubectl('get', ...args, '--output=json'));
}

export async function list<Resource = any>(...args: string[]) {
  return (await get<{ items: Resource[] }>(...args)).items;
}

/** Also those that are starting or leaving. */
export const pods = (component: string) => list<V1Pod>('pods', `--selector=app.kubernetes.io/component=${component}`);

export const isReady = ({ metadata, status }: V1Pod) =>
  !metadata!.deletionTimestamp && status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

/** Their names. */
export const readyPods = async (component: string) =>
  (await pods(component)).filter(isReady).map(({ metadata }) => metadata!.name!);

/** Pods, sessions, events and logs, for a failure that cannot be looked into afterwards. */
export async function printState() {
  const show = async (...args: string[]) => `$ kubectl ${args.join(' ')}\n${await kubectl(...args).catch(String)}`;
  const names = (await kubectl('get', 'pods', '--output=name').catch(() => '')).split('\n').filter(Boolean);
  const parts = await Promise.all([
    show('get', 'pods', '--output=wide'),
    show('get', 'browsersessions'),
    show('events').then((text) => text.split('\n').slice(-60).join('\n')),
    ...names.map((name) => show('logs', name, '--all-containers', `--tail=${name.includes('mongo') ? 3 : 30}`)),
  ]);
  process.stderr.write(`${parts.join('\n')}\n`);
}
