import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { exitCodes } from '../command.ts';
import { onEndingSignal } from './signals.ts';

let unfinished = 0;

/**
 * Waits for a child, and says how it failed if it did.
 * A signal that would end this process ends its children first, and then this process.
 */
export async function finished(child: ChildProcess): Promise<string | undefined> {
  let interrupted = false;
  const stopListening = onEndingSignal(() => {
    interrupted = true;
    child.kill('SIGTERM');
  });
  unfinished += 1;
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    if (code === 0) return undefined;
    return signal ? `was killed by ${signal}` : `ended with code ${code}`;
  } finally {
    stopListening();
    unfinished -= 1;
    if (interrupted && unfinished === 0) process.exit(exitCodes.interrupted);
  }
}
