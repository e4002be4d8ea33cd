import { join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { temporaryFolder } from '../cli/command.ts';
import { startProduct } from '../support/product.ts';
import {
  expectCurrentDocuments,
  expectRoutineToRun,
  expectWhole,
  keepEverything,
  loadSqlite,
  versions,
} from './fixtures.ts';

test.each(versions)('SQLite in format %i opens whole, and its routine runs', async (version) => {
  const folder = temporaryFolder();
  loadSqlite(version, folder);
  const product = await startProduct({ WL_DATA_DIR: folder, ...keepEverything });
  onTestFinished(product.stop);
  await expectCurrentDocuments(openSqliteStore(join(folder, 'store.sqlite')));
  await expectRoutineToRun(await expectWhole(product));
});
