import assert from 'node:assert/strict';
import { join } from 'node:path';
import { type Lesson, parseSettings, Settings, type Step, type Target } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { loadSites } from '../../services/agent/src/commands/index.ts';
import { createRetrieval } from '../../services/agent/src/retrieval/index.ts';
import { learnRoutine } from '../../services/agent/src/routines/learning/index.ts';
import { Library } from '../../services/agent/src/routines/library.ts';
import { createPrecedence } from '../../services/agent/src/runs/precedence.ts';
import { planWithoutModel } from '../../services/agent/src/runs/routing.ts';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import type { Growth } from '../grow.ts';
import { Scratch } from '../stacks/scratch.ts';

const owner = 'ann';
const samples = 9;
const pageSize = 50;
const verbs = ['Add', 'Create', 'Register', 'Enter', 'File'];
const things = ['supplier', 'customer', 'order', 'invoice', 'contract', 'ticket', 'product', 'shipment'];
const entries = { Name: 'Acme Tools', City: 'Leeds', Street: 'Mill Lane', Phone: '555 0100', Code: '0042' };

/** With as much as the recorder notes of a form's control. */
function targetOf(tag: string, role: string, name: string, index: number): Target {
  const others = Object.keys(entries).filter((label) => label !== name);
  return {
    ...{ tag, role, name, label: name, classes: ['form-control', 'wide'] },
    attributes: { id: `record-${name.toLowerCase()}`, name: name.toLowerCase() },
    group: { action: '/records', fields: others.map((label) => label.toLowerCase()), companions: others },
    neighbours: { before: name, after: others[0], heading: 'New record', title: 'Purchasing' },
    position: { index: 0, count: 1 },
    path: `body > div > main > form > div:nth-of-type(${index + 1}) > ${tag}`,
    bounds: { x: 40, y: 120 + 50 * index, width: 300, height: 32 },
  };
}

/** Seven steps: a page, five fields and a button. */
function teach(): Lesson {
  const startUrl = 'https://purchasing.example.com/new';
  const typing = Object.entries(entries).map(([label, value], index): Step => {
    const target = targetOf('input', 'textbox', label, index);
    return { id: label, action: { type: 'type', target, value }, effects: [] };
  });
  const saving: Step = {
    id: 'Save',
    action: { type: 'click', target: targetOf('button', 'button', 'Save', typing.length) },
    effects: [
      { type: 'request', method: 'POST', url: startUrl, status: 200 },
      { type: 'text', text: 'Saved Acme Tools' },
    ],
  };
  const steps = [...typing, saving].map((step) => ({ step }));
  const description = ['Add Acme Tools from Leeds'];
  return learnRoutine({ id: 'Open', startUrl, startedAt: new Date().toISOString(), description, steps });
}

/** A fifth of them begin with the same word. */
function openingOf(index: number): string {
  return `${verbs[index % verbs.length]} the branch${index}x ${things[index % things.length]} `;
}

async function time(work: (turn: number) => Promise<void>): Promise<number[]> {
  const times: number[] = [];
  for (let turn = 0; turn <= samples; turn += 1) {
    const began = performance.now();
    await work(turn);
    times.push(performance.now() - began);
  }
  // The first warms up.
  return times.slice(1);
}

/** The service's own code on a SQLite file, without HTTP, since a message there would start a run. */
async function measure(size: number): Promise<Record<string, number[]>> {
  await using cleanUp = new AsyncDisposableStack();
  const scratch = cleanUp.adopt(new Scratch(), (made) => made.clear());
  const store = cleanUp.adopt(openSqliteStore(join(scratch.folder, 'store.sqlite')), (open) => open.close());
  const openLibrary = (): Library => new Library(store, { byId: () => Promise.resolve(new Map()) });
  const library = openLibrary();
  const settings = parseSettings(Settings, {});
  const retrieval = createRetrieval({ settings, routines: library, log: pino({ level: 'silent' }) });
  const [sites, lesson] = [await loadSites(), teach()];

  const ids: string[] = [];
  for (let index = 0; index < size; index += 1) {
    const description = lesson.description.replace('Add ', openingOf(index));
    const wordings = lesson.wordings.map((wording) => wording.with(0, openingOf(index)));
    ids.push((await library.add(owner, { ...lesson, description, wordings }, [`week ${index % 4}`], new Map())).id);
  }

  async function match(within: Library, text: string): Promise<string | undefined> {
    const byPrecedence = createPrecedence(within, store.runs);
    const plan = await byPrecedence(owner, text, (all) => Promise.resolve(planWithoutModel(text, all, sites)));
    return plan?.task.kind === 'routine' ? plan.task.use.id : plan?.task.kind;
  }

  return {
    'match a replica’s first message, ms': await time(async (turn) => {
      assert.equal(await match(openLibrary(), `${openingOf(turn)}Bolt from York`), ids[turn]);
    }),
    'match a message, ms': await time(async (turn) => {
      assert.equal(await match(library, `${openingOf(turn)}Bolt from York`), ids[turn]);
    }),
    'find that none fits, ms': await time(async () => {
      assert.equal(await match(library, 'Add up what we owe to each supplier'), undefined);
    }),
    'list a page, ms': await time(async () => {
      assert.equal((await library.page(owner, { limit: pageSize })).items.length, pageSize);
    }),
    'list a page of one tag, ms': await time(async () => {
      assert.equal((await library.page(owner, { limit: pageSize, tag: 'week 1' })).items.length, pageSize);
    }),
    'search, ms': await time(async (turn) => {
      assert.equal((await retrieval.search(owner, `branch${turn}x tools`))[0]?.id, ids[turn]);
    }),
  };
}

export const growth: Growth = { name: 'routines', usualSize: 200, measure };
