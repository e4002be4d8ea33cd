import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { Api } from './api/api.ts';
import { connect, type Connection } from './api/connect.ts';
import { runInAgent } from './backup/run-in-agent.ts';
import { chat } from './chat/chat.ts';
import { exitCodes, runCommand } from './command.ts';
import { loadSettings } from './settings.ts';
import { prepareToStart, serve } from './start/start.ts';

const manifest = new URL('../../../package.json', import.meta.url);
const { version, description } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string; description: string };

const agentEntry = fileURLToPath(new URL('../../agent/dist/main.js', import.meta.url));

const program = new Command('watch-and-learn')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help to see the commands and their options.')
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : exitCodes.usage));

program
  .command('start')
  .description('start the service and print a sign-in link; settings come from the environment and .env')
  .action(async () => {
    await prepareToStart();
    await serve(agentEntry);
  });

program
  .command('chat')
  .description('send messages to a browser from a prompt, or one for each line of standard input')
  .option('--url <url>', "the service's address (default: the one running on this machine)")
  .option('--token <token>', "a bearer token (default: the first administrator's)")
  .option('--session <id>', 'join this session and leave it open (default: a new one, ended on leaving)')
  .addOption(
    new Option('--profile <name>', 'start with the sign-ins saved under this name, and keep them there').conflicts(
      'session',
    ),
  )
  .action(async (options: Partial<Connection> & { session?: string; profile?: string }) => {
    process.exitCode = await chat(new Api(connect(options, loadSettings())), options.session, options.profile);
  });

program
  .command('backup')
  .description('write all accounts, routines, runs and pictures to one file, also while the service runs')
  .argument('<file>', 'a new file, or - for standard output')
  .action((file: string) => runInAgent(agentEntry, ['backup', '--', file]));

program
  .command('restore')
  .description('fill an empty store from a backup; stop the service first')
  .argument('<file>', 'a backup, or - for standard input')
  .option('--replace', 'also if the store holds data, which is then lost')
  .action((file: string, { replace }: { replace?: boolean }) =>
    runInAgent(agentEntry, ['restore', ...(replace ? ['--replace'] : []), '--', file]),
  );

await runCommand(() => program.parseAsync());
