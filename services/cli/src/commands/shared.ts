import { type Command, InvalidArgumentError } from 'commander';
import { Api } from '../api/api.ts';
import { connect, type Connection, type Sources } from '../api/connect.ts';
import { readLogin } from '../login/saved-login.ts';
import { loadSettings } from '../settings.ts';

export type ClientOptions = Partial<Connection>;

export const routineArgument = 'its id, or a part of its description that fits no other';

/** The examples leave out the program's name. */
export function withExamples(command: Command, ...examples: string[]): Command {
  const lines = examples.map((example) => `  watch-and-learn ${example}`);
  return command.addHelpText('after', `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.join('\n')}`);
}

/** For a command that talks to the service. */
export function asClient(command: Command, ...examples: string[]): Command {
  return withExamples(command, ...examples)
    .option('--url <url>', "the service's address (default: WL_URL, the login's, or the one on this machine)")
    .option('--token <token>', "a bearer token (default: WL_TOKEN, the login's, or the first administrator's)");
}

export function withHiddenValues(command: Command): Command {
  return command
    .option('--from-env <name[=variable]>', 'take a parameter from an environment variable; may be repeated', collect)
    .option('--from-stdin <name>', 'take a parameter from standard input, unseen at a terminal');
}

export function sourcesOf(options: ClientOptions): Sources {
  return { options, environment: process.env, login: readLogin };
}

export function apiFor(options: ClientOptions): Api {
  return new Api(connect(sourcesOf(options), loadSettings()));
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Expected a whole number, 1 or more.');
  return Number(text);
}
