import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cli, run, temporaryFolder } from '../cli/command.ts';
import { startProduct } from '../support/product.ts';
import { storeKinds } from '../support/stores.ts';
import {
  expectCurrentDocuments,
  expectRoutineToRun,
  expectWhole,
  fixture,
  keepEverything,
  loadMongo,
  versions,
} from './fixtures.ts';

const [sqlite, mongo] = await storeKinds('Formats and backups');

async function start(settings: Record<string, string>) {
  const product = await startProduct({ ...settings, ...keepEverything });
  onTestFinished(product.stop);
  return product;
}

function commandsIn(cwd: string) {
  return (env: Record<string, string>, ...args: string[]) => run([...cli, ...args], { cwd, env });
}

const refused = (reason: string) => ({ code: 1, output: expect.stringContaining(reason) });

test.each(versions)('a backup in format %i is restored whole, after a cut one was refused', async (version) => {
  const [{ settings }, folder] = [sqlite.newPlace(), temporaryFolder()];
  const command = commandsIn(folder);
  const archive = gzipSync(fixture(`backup-${version}.jsonl`));
  writeFileSync(join(folder, 'whole'), archive);
  writeFileSync(join(folder, 'cut'), archive.subarray(0, -100));

  expect(await command(settings, 'backup', 'new')).toEqual(refused('nothing to back up'));
  expect(await command(settings, 'restore', 'cut')).toEqual(refused('cut short'));
  expect(await command(settings, 'restore', 'whole')).toMatchObject({ code: 0 });
  expect(await command(settings, 'backup', 'whole')).toEqual(refused('whole exists'));
  expect(readFileSync(join(folder, 'whole'))).toEqual(archive);

  await expectWhole(await start(settings));
  expect(await command(settings, 'restore', '--replace', 'whole')).toEqual(refused('in use'));
  expect(await command(settings, 'backup', 'new')).toMatchObject({ code: 0 });
  expect(readdirSync(folder)).toEqual(['cut', 'new', 'whole']);
  expect(statSync(join(folder, 'new')).mode & 0o777).toBe(0o600);
});

describe.runIf(mongo)('MongoDB', () => {
  test.each(versions)('in format %i opens whole, and its backup restores under a running service', async (version) => {
    const [from, to] = [mongo.newPlace(), mongo.newPlace()];
    const command = commandsIn(temporaryFolder());
    await loadMongo(version, from.settings.MONGODB_URI!);
    await expectWhole(await start(from.settings));
    await expectCurrentDocuments(await from.open());
    expect(await command(from.settings, 'backup', 'file')).toMatchObject({ code: 0 });

    const product = await start(to.settings);
    expect(await command(to.settings, 'restore', 'file')).toMatchObject({ code: 0 });
    await product.restart();
    expect((await product.api.call('GET', '/users')).items).toHaveLength(2);
    await expectRoutineToRun(await expectWhole(product));
  });
});
