import { execFileSync } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { build } from '../scripts/build/build.ts';
import { root } from '../scripts/root.js';
import { ensureInstalled } from '../services/cli/src/system/install.ts';
import { browserPackages } from '../services/cli/src/system/packages.ts';
import { idleCpu } from './measures/idle-cpu.ts';
import { localStart } from './measures/local-start.ts';
import type { Effort, Turn } from './measures/measure.ts';
import { memory } from './measures/memory.ts';
import { streamLatency } from './measures/stream-latency.ts';
import { startSite } from './site.ts';
import { startOurs } from './stacks/ours.ts';
import { referencePackages, startReference } from './stacks/reference.ts';
import { describe, summarize } from './summary.ts';

const stacks = { ours: startOurs, peer: startReference };
type Side = keyof typeof stacks;

/** In this order: each takes the session as the one before left it. */
const measures = [localStart, idleCpu, memory, streamLatency].map((measure) => ({
  ...measure,
  samples: { ours: new Array<number>(), peer: new Array<number>() },
}));

async function takeTurn(side: Side, effort: Effort): Promise<void> {
  await using site = await startSite();
  await using stack = await stacks[side]();
  const turn: Turn = { stack, site, effort, viewer: new EventEmitter() };
  for (const measure of measures) measure.samples[side].push(...(await measure.take(turn)));
}

function report(conditions: object): void {
  const rows = measures.map(({ name, unit, samples }) => {
    const [ours, peer] = [summarize(samples.ours), summarize(samples.peer)];
    return { name, unit, ours, peer, ratio: Number((ours.median / peer.median).toPrecision(3)) };
  });
  const results = {
    ratios: Object.fromEntries(rows.map(({ name, ratio }) => [name, ratio])),
    measures: Object.fromEntries(rows.map(({ name, unit, ours, peer }) => [name, { unit, ours, peer }])),
    conditions,
  };
  mkdirSync(join(root, 'bench/out'), { recursive: true });
  writeFileSync(join(root, 'bench/out/results.json'), `${JSON.stringify(results, null, 2)}\n`);
  console.table(rows.map((row) => ({ ...row, ours: describe(row.ours), peer: describe(row.peer) })));
}

export async function compare({ rounds, ...effort }: Effort & { rounds: number }): Promise<void> {
  await ensureInstalled([...browserPackages(process.env.WL_CHROMIUM_PATH), ...referencePackages]);
  await build();
  const conditions = {
    rounds,
    ...effort,
    cpu: cpus()[0]?.model,
    cores: availableParallelism(),
    loadBefore: loadavg()[0],
    node: process.version,
    chromium: execFileSync(process.env.WL_CHROMIUM_PATH || 'chromium', ['--version'], { stdio: 'pipe' })
      .toString()
      .trim(),
  };

  for (let round = 1; round <= rounds; round += 1) {
    const order: Side[] = round % 2 === 1 ? ['ours', 'peer'] : ['peer', 'ours'];
    for (const side of order) {
      console.log(`Round ${round} of ${rounds}: ${side}`);
      await takeTurn(side, effort);
    }
  }
  report(conditions);
}
