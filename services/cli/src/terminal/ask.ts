import { text } from 'node:stream/consumers';
import { CommandError } from '../command.ts';
import { plainText } from '../plain-text.ts';
import { Terminal } from './terminal.ts';

/** One line from the person at the terminal. */
export async function ask(prompt: string, { secret = false } = {}): Promise<string> {
  const interrupted = new AbortController();
  const terminal = new Terminal(process.stderr, () => interrupted.abort());
  const line = await terminal.ask(plainText(prompt), { secret, signal: interrupted.signal });
  terminal.close();
  if (line === undefined) throw new CommandError('Nothing was done.', 'interrupted');
  return line;
}

/** Typed unseen at a terminal. Otherwise all of standard input, but for its last line break. */
export async function readSecret(prompt: string): Promise<string> {
  return process.stdin.isTTY ? ask(prompt, { secret: true }) : (await text(process.stdin)).replace(/\r?\n$/, '');
}
