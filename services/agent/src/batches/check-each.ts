import { ProblemError } from '@watch-and-learn/contracts';
import { inTurns } from '../in-turns.ts';
import { refuseIfAny } from '../sheets/index.ts';

/** What `check` gives for each row. If it refuses any, the refusal names the first of them. */
export async function checkEach<Row, Checked>(
  rows: Row[],
  check: (row: Row) => Checked | Promise<Checked>,
): Promise<Checked[]> {
  const checked: Checked[] = [];
  const faults: string[] = [];
  for await (const [index, row] of inTurns(rows.entries())) {
    try {
      checked.push(await check(row));
    } catch (error) {
      if (!(error instanceof ProblemError) || error.code !== 'invalid_arguments') throw error;
      faults.push(`Row ${index + 1}: ${error.message}`);
    }
  }
  refuseIfAny(faults);
  return checked;
}
