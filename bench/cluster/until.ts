import { setTimeout as sleep } from 'node:timers/promises';

const patienceMilliseconds = 180_000;
/** Each look starts kubectl, which takes CPU from what is measured. */
const pollMilliseconds = 500;

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + patienceMilliseconds;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}.`);
    await sleep(pollMilliseconds);
  }
}
