import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exitCodeOf } from './outcome.ts';
import { localFiles } from './prepare-batch.ts';
import { progressBar } from './progress.ts';

const counts = (some = {}) => ({ queued: 0, running: 0, waiting: 0, succeeded: 0, failed: 0, unknown: 0, ...some });

test('the bar counts every row that is over, and gives the time left', () => {
  const batch = { total: 8, counts: counts({ succeeded: 3, failed: 1, waiting: 1 }), secondsLeft: 7170 };
  expect(progressBar(batch)).toBe(
    `[${'█'.repeat(12)}${'░'.repeat(12)}] 4/8 rows, 1 failed, 1 waiting, about 2 h 0 min left`,
  );
  expect(progressBar({ total: 0, counts: counts() })).toBe(`[${'░'.repeat(24)}] 0/0 rows`);
});

test.each([
  ['succeeded', undefined, {}, false, 0],
  ['failed', undefined, { failed: 1 }, false, 1],
  ['stopped', undefined, {}, false, 1],
  ['paused', 'failures', { failed: 5 }, false, 1],
  ['paused', 'needs_person', {}, false, 3],
  ['paused', 'tried', {}, true, 0],
  ['paused', 'tried', { unknown: 1 }, true, 1],
  ['paused', 'tried', {}, false, 3],
  ['a later status', undefined, {}, false, 1],
])('%s (%s) with %j, on trial: %s, exits with %i', (status, pausedBecause, some, isTrial, code) => {
  expect(exitCodeOf({ status, pausedBecause, counts: counts(some) }, isTrial)).toBe(code);
});

test('a cell reaches the files in the folder, and none outside it', () => {
  const outer = mkdtempSync(join(tmpdir(), 'wl-sheet-'));
  onTestFinished(() => rmSync(outer, { recursive: true }));
  const folder = join(outer, 'week');
  mkdirSync(join(folder, 'scans'), { recursive: true });
  for (const file of ['private.txt', 'week/scans/a.pdf']) writeFileSync(join(outer, file), '');
  symlinkSync(join(outer, 'private.txt'), join(folder, 'link.txt'));

  expect([...localFiles(['scans\\a.pdf', 'stored.pdf'], folder)]).toEqual([
    ['scans\\a.pdf', join(folder, 'scans/a.pdf')],
  ]);
  expect(() => localFiles(['scans/b.pdf'], folder)).toThrow('there is no');
  for (const cell of ['../private.txt', join(outer, 'private.txt'), 'link.txt']) {
    expect(() => localFiles([cell], folder)).toThrow('--files-from');
  }
});
