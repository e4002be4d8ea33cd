import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../../../scripts/root.js';
import type { Design } from '../../harness/design.ts';
import type { App } from '../../harness/task.ts';
import { changesBetween } from './changes.ts';
import { call, serve } from './server.ts';

type Node = { id: string; type: string } & Record<string, any>;

const release = 'node-red@5.0.7';
const home = join(root, 'node_modules/.cache', release);

/** It is too large to be a dependency of everyone's checkout. */
async function install() {
  if (existsSync(home)) return;
  console.error(`Installing ${release}…`);
  await mkdir(dirname(home), { recursive: true });
  const unfinished = await mkdtemp(`${home}-`);
  await promisify(execFile)('npm', ['install', '--prefix', unfinished, '--ignore-scripts', '--no-audit', release]);
  await rename(unfinished, home);
}
let installed: Promise<void> | undefined;

const settings = {
  uiHost: '127.0.0.1',
  uiPort: 0,
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
};

const inject = {
  type: 'inject',
  props: [{ p: 'payload' }, { p: 'topic', vt: 'str' }],
  topic: '',
  payloadType: 'str',
  repeat: '',
  crontab: '',
  once: false,
  onceDelay: 0.1,
};
const code = { type: 'function', func: 'return msg;', outputs: 1 };
const debug = { type: 'debug', active: true, tosidebar: true, complete: 'payload' };

/** Sources, then functions, then outputs, as columns on the canvas. */
const columns: Record<string, any>[][] = [
  [
    { ...inject, name: 'Morning', payload: 'wake', to: ['Scale'] },
    { ...inject, name: 'Evening', payload: 'sleep', to: [] },
    { ...inject, name: 'Evening test', payload: 'ping', to: [] },
    { ...inject, name: 'Door & gate', payload: 'shut', to: [] },
  ],
  [
    { ...code, name: 'Scale', to: ['Log'] },
    { ...code, name: 'Round', to: [] },
    { ...code, name: 'Round down', to: [] },
    { ...code, name: 'To °F', to: [] },
  ],
  [
    { ...debug, name: 'Log' },
    { ...debug, name: 'Alerts' },
    { ...debug, name: 'Audit trail' },
  ],
];

/** A node in the form that it is judged in. */
export function nodeNamed(name: string) {
  return essence({ ...columns.flat().find((node) => node.name === name), flow: 'Heating' });
}

/** What a node does. The editor fills in defaults and moves things as it deploys, which changes nothing. */
function essence({
  type,
  name,
  flow,
  payload,
  payloadType,
  topic,
  repeat,
  func,
  active,
  d,
  disabled,
  info,
  to,
}: Record<string, any>) {
  const fields = { type, name, flow, payload, payloadType, topic, repeat, func, active, disabled: d || disabled, info };
  return { ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)), to: to ?? [] };
}

function flowsFor(design: Design): Node[] {
  const idOf = (name: string) => hash('sha1', design.id(name)).slice(0, 16);
  const tabs = ['Heating', 'Lights', ...(design.has('order') ? ['Garden'] : [])];
  const nodes = columns.flatMap((column, across) =>
    design.order(column, `column ${across}`).map(({ to, ...node }, down) => ({
      ...(node as Node),
      ...{ id: idOf(node.name), z: idOf('Heating'), x: 110 + across * 220, y: 60 + down * 60 },
      wires: to ? [to.map(idOf)] : [],
    })),
  );
  return [...tabs.map((label) => ({ id: idOf(label), type: 'tab', label })), ...nodes];
}

/** As they stand in its message catalogue. */
const captions = [
  ['done', 'Done', 'Apply'],
  ['deploy', 'Deploy', 'Deploy flows'],
  ['name', 'Name', 'Display name'],
  ['addFlow', 'Add flow', 'New flow'],
] as const;

function rewrite(text: string, design: Design) {
  const reworded = captions.reduce(
    (sofar, [key, taught, other]) =>
      sofar.replaceAll(`"${key}":"${taught}"`, `"${key}":"${design.word(taught, other)}"`),
    text,
  );
  // One prefix serves its classes and most of its ids. The fields of its forms have others.
  return reworded
    .replaceAll('red-ui-', `${design.class('red-ui')}-`)
    .replaceAll('node-input-', `${design.id('node-input')}-`)
    .replaceAll('"node-input"', `"${design.id('node-input')}"`);
}

export async function nodeRed(): Promise<App> {
  await (installed ??= install());
  const folder = await mkdtemp(join(tmpdir(), 'wl-node-red-'));
  await writeFile(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)};`);
  const program = join(home, 'node_modules/node-red/red.js');
  const { url, stop } = await serve(process.execPath, [program, '--userDir', folder], /Server now running/);

  async function stored() {
    const nodes: Node[] = await call('GET', `${url}/flows`);
    const nameOf = (id: string) => nodes.filter((node) => node.id === id).map((node) => node.label ?? node.name)[0];
    const records = nodes.map((node) => {
      const to = node.wires?.flat().map(nameOf).sort();
      return [node.id, essence({ ...node, name: nameOf(node.id), flow: nameOf(node.z), to })];
    });
    return Object.fromEntries(records);
  }

  let first = {};
  return {
    url,
    async reset(design) {
      const view = { 'view-show-grid': !design.has('wrappers'), 'view-node-status': !design.has('wrappers') };
      await call('POST', `${url}/settings/user`, { editor: { view } });
      await call('POST', `${url}/flows`, flowsFor(design));
      first = await stored();
    },
    changes: async () => changesBetween(first, await stored()),
    rewrite,
    async stop() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
