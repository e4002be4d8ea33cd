import type { Me } from '@watch-and-learn/contracts';
import type { Command } from 'commander';
import { Api } from '../api/api.ts';
import { checkedToken, isLoopback, originOf } from '../api/connect.ts';
import { CommandError } from '../command.ts';
import { forgetLogin, loginPath, saveLogin } from '../login/saved-login.ts';
import { readSecret } from '../terminal/ask.ts';
import { output } from '../terminal/output.ts';
import { withExamples } from './shared.ts';

async function logIn(address: string, options: { token?: string }): Promise<void> {
  const url = originOf(address, 'The address');
  if (url.startsWith('http:') && !isLoopback(url))
    output.note(`${url} is not https, so the token travels unencrypted.`);
  const given = options.token ?? (await readSecret(`An API token from ${url}/settings/ (it stays hidden): `));
  if (!given.trim()) throw new CommandError('There is no token. Give it on standard input.', 'usage');

  const connection = { url, token: checkedToken(given.trim(), 'The token') };
  const user = await new Api(connection).call<Me>('GET', '/me');
  saveLogin(connection);
  output.result({ url, user, file: loginPath() }, `Signed in to ${url} as ${user.email}. Kept in ${loginPath()}.`);
  for (const name of ['WL_URL', 'WL_TOKEN'].filter((each) => process.env[each])) {
    output.note(`${name} is set, and wins over this login.`);
  }
}

export function addLoginCommands(program: Command): void {
  withExamples(
    program.command('login'),
    'login https://watch.example.com',
    'login https://watch.example.com < token.txt',
  )
    .description("check a token, and keep it with the service's address for the other commands")
    .argument('<url>', "the service's address")
    .option('--token <token>', 'an API token (default: asked for, or read from standard input)')
    .action(logIn);

  withExamples(program.command('logout'), 'logout')
    .description('forget the login; its token stays valid until it is revoked in Settings')
    .action(() => {
      const removed = forgetLogin();
      const text = removed
        ? 'Signed out. The token stays valid until you revoke it in Settings.'
        : 'There was no login.';
      output.result({ removed }, text);
    });
}
