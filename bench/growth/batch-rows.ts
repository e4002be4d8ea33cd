import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch, BatchPreview, List, Routine, Run } from '@watch-and-learn/contracts';
import { rowId } from '../../services/agent/src/batches/row-records.ts';
import { readSheet } from '../../services/agent/src/sheets/index.ts';
import { openSqliteStore, sqliteFileName } from '../../services/agent/src/store/sqlite-store.ts';
import { type Api, startProduct } from '../../test/support/product.ts';
import { startSite } from '../../test/support/site.ts';
import type { Growth } from '../grow.ts';

const rounds = 5;
const polls = 30;
const rowsRun = 15;

function confirm(isSo: boolean, fault: string): void {
  if (!isSo) throw new Error(`Rows per batch: ${fault}`);
}

/** After one call that is not timed, in which code is loaded. `check` is not timed either. */
async function timed<Result>(
  times: number,
  work: () => Promise<Result>,
  check: (result: Result) => unknown,
): Promise<number[]> {
  const samples: number[] = [];
  while (samples.length <= times) {
    const began = performance.now();
    const result = await work();
    samples.push(performance.now() - began);
    await check(result);
  }
  return samples.slice(1);
}

async function teach(api: Api, sessionId: string, url: string): Promise<Routine> {
  await api.say(sessionId, `Navigate to ${url}`);
  await api.call('POST', `/sessions/${sessionId}/recording`);
  await api.say(sessionId, 'Type Acme into Name and click Save');
  return api.call<Routine>('POST', `/sessions/${sessionId}/recording/save`, { description: 'Add supplier Acme' });
}

async function stop(api: Api, { id }: Batch): Promise<Batch> {
  await api.call('POST', `/batches/${id}/stop`);
  return api.call<Batch>('GET', `/batches/${id}?wait=55&rows=none`);
}

/** Running them would take an hour. */
async function markAsDone(dataDir: string, { id }: Batch, rows: number): Promise<void> {
  const store = openSqliteStore(join(dataDir, sqliteFileName));
  for (let number = 1; number <= rows; number++) {
    await store.batchRows.update(rowId(id, number), (row) => ({ ...row, status: 'succeeded', tries: 1 }));
  }
  await store.close();
}

/** From the end of each run to the start of the next: one row is settled and counted, and another is claimed. */
async function gapsBetweenRuns(api: Api, { id }: Batch): Promise<number[]> {
  const runs = (await api.call<List<Run>>('GET', `/runs?batchId=${id}`)).items.toReversed();
  return runs.slice(1).map((run, index) => Date.parse(run.createdAt) - Date.parse(runs[index]?.finishedAt ?? ''));
}

async function measure(size: number): Promise<Record<string, number[]>> {
  await using cleanUp = new AsyncDisposableStack();
  const site = await startSite({
    '/': '<form method="post" action="/saved"><label>Name <input name="name"></label><button>Save</button></form>',
    '/saved': '<p role="status">The supplier was saved.</p>',
  });
  cleanUp.defer(async () => void (await site.stop()));
  const product = await startProduct({ WL_MAX_SESSIONS: '1' });
  cleanUp.defer(() => product.stop());
  const { api } = product;
  // While this one has the only place, no row runs.
  const session = await api.startSession();
  const routine = await teach(api, session.id, site.url('/'));

  const lines = Array.from({ length: size }, (_, index) => `Supplier${index + 1};00${index};"Oslo; Norway"\r\n`);
  const file = { method: 'POST', headers: { ...api.headers, 'content-type': 'text/csv' } };
  const body = `Name;Code;Town\r\n${lines.join('')}`;
  const send = async <Reply>(route: string): Promise<Reply> =>
    (await fetch(`${api.url}/api/v1/routines/${routine.id}/${route}`, { ...file, body })).json() as Promise<Reply>;
  const checkTotal = ({ total }: { total: number }): void => confirm(total === size, `it has ${total} rows.`);

  const reading = await timed(rounds, () => send<BatchPreview>('batches/preview'), checkTotal);
  const making = await timed(
    rounds,
    () => send<Batch>('batches'),
    async (made) => checkTotal(await stop(api, made)),
  );

  const batch = await stop(api, await send<Batch>('batches'));
  const half = size / 2;
  await markAsDone(product.dataDir, batch, half);
  await api.call('POST', `/batches/${batch.id}/resume`);
  const poll = (): Promise<Batch> => api.call<Batch>('GET', `/batches/${batch.id}?rows=none`);
  const progress = await timed(polls, poll, ({ status }) => confirm(status === 'running', `it is ${status}.`));

  await api.endSession(session.id);
  for (let now = await poll(); now.counts.succeeded < half + rowsRun; now = await poll()) {
    confirm(now.status === 'running', `it is ${now.status}. ${now.message}`);
    await sleep(500);
  }
  const { counts } = await stop(api, batch);
  const received = site.requestsTo('/saved').slice(1);
  const inOrder = received.every((request, index) => request.body === `name=Supplier${half + index + 1}`);
  confirm(inOrder && received.length === counts.succeeded - half, 'the site did not get each row once.');

  const download = (format: string): Promise<number[]> =>
    timed(
      rounds,
      async () => (await api.fetch('GET', `/batches/${batch.id}/results?format=${format}`)).arrayBuffer(),
      async (bytes) => checkTotal({ total: (await readSheet(Buffer.from(bytes), routine)).rows.length }),
    );
  return {
    read_file_ms: reading,
    make_batch_ms: making,
    dispatch_row_ms: await gapsBetweenRuns(api, batch),
    progress_ms: progress,
    results_csv_ms: await download('csv'),
    results_xlsx_ms: await download('xlsx'),
  };
}

export const growth: Growth = { name: 'batch_rows', usualSize: 1_000, measure };
