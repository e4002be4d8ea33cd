import { CommandError } from '../services/cli/src/command.ts';
import { prepare } from './prepare.ts';
import { describeMachine, writeResults } from './results.ts';
import { describe, summarize } from './summary.ts';

/** Something of which a user can have more. Each file in `growth/` exports one as `growth`. */
export interface Growth {
  name: string;
  usualSize: number;
  /** Samples of each cost at this size, by a name that ends in the unit. Or the reason why it cannot be measured here. */
  measure(size: number): Promise<Record<string, number[]> | string>;
}

const factor = 10;

export async function grow({ only }: { only?: string[] }): Promise<void> {
  const all = (await prepare<{ growth: Growth }>('growth')).map(({ growth }) => growth);
  const known = all.map(({ name }) => name);
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown) throw new CommandError(`Nothing is called "${unknown}". There are: ${known.join(', ')}.`);

  const conditions = describeMachine();
  const rows = [];
  for (const growth of all.filter(({ name }) => only?.includes(name) ?? true)) {
    const { name, usualSize } = growth;
    console.log(`${name}: ${usualSize}, then ${usualSize * factor}`);
    const atUsual = await growth.measure(usualSize);
    const atLarge = typeof atUsual === 'string' ? atUsual : await growth.measure(usualSize * factor);
    if (typeof atLarge === 'string') {
      console.log(`Left out: ${name}. ${atLarge}`);
      continue;
    }
    for (const [cost, samples] of Object.entries(atUsual)) {
      const [usual, large] = [summarize(samples as number[]), summarize(atLarge[cost] ?? [])];
      rows.push({ name, usualSize, cost, usual, large, times: Number((large.median / usual.median).toPrecision(3)) });
    }
  }
  writeResults('growth.json', { factor, rows, conditions });
  console.table(rows.map((row) => ({ ...row, usual: describe(row.usual), large: describe(row.large) })));
}
