import { type Action, type Effect, type FileRef, type Routine, RoutineTask } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { filesOfUser, type SessionFile } from '../../files/run-files.ts';
import { UserFiles } from '../../files/user-files.ts';
import type { RunContext } from '../../runs/context.ts';
import { openSqliteStore } from '../../store/sqlite-store.ts';
import { learnRoutine, redescribeRoutine } from '../learning/index.ts';
import { matchRoutines } from '../wording/index.ts';
import { withFiles } from './file-arguments.ts';
import { advanceRoutine, planRoutine, resumeRoutine } from './index.ts';

const files = new UserFiles(openSqliteStore(':memory:'), { WL_MAX_FILE_BYTES: 99, WL_MAX_FILE_BYTES_PER_USER: 999 });
const add = (name: string, owner = 'ann') => files.add(owner, name, [Buffer.from(crypto.randomUUID())]);
const [contract, terms, offer] = [await add('Acme contract.pdf'), await add('terms.txt'), await add('offer.dwg')];
const [, twin] = [await add('twin.pdf'), await add('twin.pdf'), await add('Acme contract.pdf', 'bob')];

const field = (label: string) => ({ tag: 'input', label, attributes: { type: 'file' } });
const upload = (label: string, ...chosen: FileRef[]): Action => ({
  type: 'upload',
  target: field(label),
  files: chosen.map(({ id, name }) => ({ id, name })),
});
const type = (label: string, value: string): Action => ({
  type: 'type',
  target: { ...field(label), attributes: {} },
  value,
});
const click = (name: string): Action => ({ type: 'click', target: { tag: 'a', role: 'link', name, attributes: {} } });
const download = (name: string): Effect => ({ type: 'download', name });
const shows = (text: string): Effect => ({ type: 'text', text });

function teach(description: string, ...taught: (Action | [Action, ...Effect[]])[]) {
  const steps = taught.map((each, index) => {
    const [action, ...effects] = Array.isArray(each) ? each : [each];
    return { step: { id: String(index), action, effects } };
  });
  const demonstration = { id: 'r', startUrl: 'http://site.test/', startedAt: '', description: [description], steps };
  return { ...learnRoutine(demonstration), id: 'routine', version: 1, createdAt: '' } as Routine;
}

/** Plays against a browser in which every step works, and the nth download is `got-n.pdf`. */
function browser(inSession: SessionFile[] = [], owner = 'ann') {
  const seen = { steps: 0, uploads: [] as string[][], awaited: [] as string[] };
  let downloaded = 0;
  const context = {
    files: { ...filesOfUser(files, owner), inSession: async () => inSession },
    skip: async () => undefined,
    repairParts: {},
    async act(_key: string, _summary: string, { step: { action, effects } }: { step: Routine['steps'][number] }) {
      seen.steps++;
      if (action.type === 'upload') seen.uploads.push(action.files.map(({ id }) => id));
      seen.awaited.push(...effects.flatMap((effect) => (effect.type === 'text' ? effect.text : [])));
      const downloads = effects
        .filter((effect) => effect.type === 'download')
        .map(() => ({ id: `got-${++downloaded}`, name: `got-${downloaded}.pdf`, mediaType: '', bytes: 1 }));
      return { acted: true, page: { url: '', title: '' }, downloads };
    },
  } as unknown as RunContext;
  async function run(task: RoutineTask): Promise<any> {
    const progress = await advanceRoutine(RoutineTask.parse(task), context);
    return progress.status === 'continue' ? run(progress.task) : progress;
  }
  const say = (text: string, routine: Routine) =>
    run(planRoutine(routine, matchRoutines(text, [routine])[0]!.values, text).task);
  return { seen, run, say };
}
const attached = (file: FileRef): SessionFile => ({ ...file, how: 'attached', isNew: true });

const steps = [type('Company', 'Acme'), upload('Upload signed contract', contract)];
const named = teach('Attach Acme contract.pdf to Acme', ...steps, [click('Save'), shows('Acme contract.pdf saved')]);
const unnamed = teach('File the papers of Acme', ...steps);

test('a file that the description names is required, and the next one takes its place everywhere', async () => {
  expect(named.wordings).toEqual([['Attach ', { parameter: 'signed_contract' }, ' to ', { parameter: 'company' }]]);
  expect(named.parameters[1]).toMatchObject({ kind: 'file', required: true, example: 'Acme contract.pdf' });
  expect(named.steps[2]!.summary).toBe('Upload “Acme contract.pdf” to Upload signed contract');
  for (const routine of [
    named,
    { ...named, ...redescribeRoutine(named, { description: 'Attach Acme contract.pdf to Acme.' }) },
  ]) {
    const { say, seen } = browser();
    expect((await say('Attach OFFER.dwg to Bolt', routine)).message).toContain('signed_contract “offer.dwg”');
    expect(seen).toMatchObject({ uploads: [[offer.id]], awaited: ['offer.dwg saved'] });
  }
});

test.each([
  ['Choose file', 'file'],
  ['Passport photo (JPEG)', 'passport_photo'],
  ['添付', 'file'],
])('the field %s gives the parameter %s', (label, name) => {
  expect(teach('Send it', upload(label, terms)).parameters).toMatchObject([{ name }]);
});

test.each([
  ['none.pdf', 'You have no file called “none.pdf”'],
  ['twin.pdf', 'You have 2 files called “twin.pdf”'],
])('%s is refused, or in a chat asked about, before any step', async (name, why) => {
  const planned = planRoutine(named, { company: 'Bolt', signed_contract: name }).task;
  await expect(withFiles(planned, filesOfUser(files, 'ann'))).rejects.toThrow(`signed_contract: ${why}`);

  const { say, run, seen } = browser();
  const { task, waitingFor } = await say(`Attach ${name} to Bolt`, named);
  expect([waitingFor.file, waitingFor.message, seen.steps]).toEqual([
    { multiple: false },
    expect.stringContaining(why),
    0,
  ]);
  await run(resumeRoutine(task, { waitedFor: waitingFor, text: twin.id, handSteps: [] }));
  expect(seen.uploads).toEqual([[twin.id]]);
});

test('a file that the description leaves out is reused, but only by its owner', async () => {
  const [ann, bob] = [browser(), browser([], 'bob')];
  expect((await ann.say('File the papers of Bolt', unnamed)).message).toMatch(
    /with company “Bolt”\. Reused as taught: signed_contract “Acme contract.pdf”/,
  );
  expect(ann.seen.uploads).toEqual([[contract.id]]);
  expect((await bob.say('File the papers of Bolt', unnamed)).waitingFor.message).toContain('not among your files');

  const byName = JSON.parse(JSON.stringify(unnamed).replace(contract.id, contract.name));
  expect((await bob.say('File the papers of Bolt', byName)).status).toBe('waiting');
  expect(bob.seen.steps).toBe(0);
});

test.each([
  ['File the papers of Bolt', unnamed],
  ['Attach this file to Bolt', named],
  ['Attach twin.pdf to Bolt', named],
])('“%s” takes the file that came with it', async (text, routine) => {
  const { say, seen } = browser([attached(twin)]);
  expect((await say(text, routine)).message).not.toContain('Reused');
  expect(seen.uploads).toEqual([[twin.id]]);
});

test('an attached file does not stand in for one that is named, and of two neither is guessed', async () => {
  expect((await browser([attached(twin)]).say('Attach none.pdf to Bolt', named)).status).toBe('waiting');
  expect((await browser([twin, terms].map(attached)).say('Attach this to Bolt', named)).status).toBe('waiting');
});

test('several files chosen at once are one parameter that takes any number', async () => {
  const routine = teach('Archive the papers terms.txt and offer.dwg', [
    upload('Papers', terms, offer),
    shows('terms.txt'),
  ]);
  expect(routine.parameters).toMatchObject([{ name: 'papers', kind: 'file', multiple: true, required: true }]);
  const { say, run, seen } = browser();
  await say('Archive the papers offer.dwg, terms.txt and Acme contract.pdf', routine);
  await run(planRoutine(routine, { papers: [twin.id] }).task);
  expect(seen).toMatchObject({ uploads: [[offer.id, terms.id, contract.id], [twin.id]], awaited: [] });
});

test.each([
  ['Download the monthly statement for Acme', 'PDF', 'doc-77.pdf', 'monthly_statement'],
  ['Look up Acme', 'Download invoice', 'x7.pdf', 'invoice'],
  ['Look up Acme', 'Download', 'Acme_receipt_2027-03.pdf', 'receipt'],
  ['Look up Acme', 'Export', '0042.csv', 'file'],
])('“%s” by “%s” giving %s returns %s', async (description, caption, name, output) => {
  const routine = teach(description, type('Company', 'Acme'), [click(caption), download(name), shows(`Got ${name}`)]);
  expect(routine.outputs).toEqual([{ name: output, kind: 'file' }]);
  expect(redescribeRoutine(routine, { description: 'Fetch the thing of Acme' }).outputs).toEqual(routine.outputs);
  expect(routine.steps.at(-1)!.summary).toBe(`Click the “${caption}” link, and keep the download as “${output}”`);
  const { run, seen } = browser();
  expect(await run(planRoutine(routine, { company: 'Bolt' }).task)).toMatchObject({
    outputs: { [output]: { id: 'got-1' } },
    message: expect.stringContaining('I downloaded “got-1.pdf”.'),
  });
  expect(seen.awaited).toEqual([]);
});

test('a download for each item of a list gives a list of files', async () => {
  const rounds = ['Acme', 'Bolt'].flatMap((name) => [
    type('Company', name),
    [click('Invoice'), download(`${name}.pdf`)],
  ]);
  const routine = teach('Bill the companies Acme and Bolt', ...(rounds as Action[]));
  const { outputs } = await browser().say('Bill the companies Cog, Dyn and Eel', routine);
  expect(outputs).toMatchObject({ invoice: [{ id: 'got-1' }, { id: 'got-2' }, { id: 'got-3' }] });
});

test("a file that was downloaded and then uploaded is each run's own download", async () => {
  const routine = teach(
    'Pass it on',
    [click('Terms'), download(terms.name)],
    [upload('File', terms), shows(terms.name)],
  );
  const { say, seen } = browser();
  await say('Pass it on', routine);
  expect([routine.parameters, seen.uploads, seen.awaited]).toEqual([[], [['got-1']], ['got-1.pdf']]);
});

test('a download done by hand is returned, and a run without it does not succeed', async () => {
  const routine = teach('Get it', [click('Terms'), download('terms.pdf')]);
  const task = { ...planRoutine(routine, {}).task, leftOut: [{ position: 1, why: 'done' as const }] };
  expect((await browser().run(task)).error.code).toBe('download_not_kept');
  const byHand = browser([{ ...offer, how: 'downloaded', isNew: true }]);
  expect((await byHand.run(task)).outputs).toMatchObject({ terms: { id: offer.id } });
});
