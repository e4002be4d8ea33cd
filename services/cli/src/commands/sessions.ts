import type { Session } from '@watch-and-learn/contracts';
import { type Command, Option } from 'commander';
import { afterStart, CommandError, exitCodes } from '../command.ts';
import { chat } from '../chat/chat.ts';
import { usableSession } from '../sessions/usable-session.ts';
import { interruption } from '../system/signals.ts';
import { table } from '../terminal/layout.ts';
import { output } from '../terminal/output.ts';
import { apiFor, asClient, type ClientOptions, wholeNumber, withExamples } from './shared.ts';

const profileHelp = 'start with the sign-ins saved under this name, and keep them there';

async function list(options: ClientOptions & { all?: boolean; limit?: number }): Promise<void> {
  const api = apiFor(options);
  const statuses = options.all ? [undefined] : ['starting', 'ready'];
  const lists: Session[] = [];
  for (const status of statuses)
    lists.push(...(await api.list<Session>('/sessions', { status }, { most: options.limit })));
  // One may have become ready between the two requests.
  const items = [...new Map(lists.map((session) => [session.id, session])).values()].slice(0, options.limit);
  const rows = items.map(({ id, status, createdAt, title, page }) => [
    id,
    status,
    createdAt,
    title ?? page?.title ?? '',
  ]);
  output.result({ items }, rows.length > 0 ? table([['ID', 'STATUS', 'STARTED', 'TITLE'], ...rows]) : '');
  if (rows.length === 0) output.note('No sessions. Start one with: watch-and-learn sessions start');
}

async function start(options: ClientOptions & { profile?: string }): Promise<void> {
  const api = apiFor(options);
  const { signal } = interruption();
  const { id } = await api.createSession(options.profile);
  try {
    output.result(await usableSession(api, id, signal), id);
    output.note(`Watch at ${api.page('session', id)}`);
  } catch (error) {
    if (!signal.aborted) throw afterStart(error, `The session is ${id}.`, { sessionId: id });
    await api.endSession(id);
    throw new CommandError('Interrupted. The session was ended.', 'interrupted');
  }
}

async function end(id: string, options: ClientOptions): Promise<void> {
  await apiFor(options).endSession(id);
  output.result({ id, ended: true }, `Ended ${id}.`);
}

async function holdChat(options: ClientOptions & { session?: string; profile?: string }): Promise<void> {
  try {
    process.exitCode = await chat(apiFor(options), options.session, options.profile);
  } catch (error) {
    // Scripts rely on this one code for all that goes wrong between a chat and the service.
    if (error instanceof CommandError) error.exitCode = exitCodes.failed;
    throw error;
  }
}

export function addSessionCommands(program: Command): void {
  const chatCommand = program
    .command('chat')
    .description('send messages to a browser from a prompt, or one for each line of standard input')
    .option('--session <id>', 'join this session and leave it open (default: a new one, ended on leaving)')
    .addOption(new Option('--profile <name>', profileHelp).conflicts('session'));
  asClient(chatCommand, 'chat', 'chat --profile work < messages.txt').action(holdChat);

  const sessions = withExamples(program.command('sessions'), 'sessions', 'sessions start').description(
    'list, start and end browsers',
  );
  asClient(sessions.command('list', { isDefault: true }), 'sessions list --all --limit 20')
    .description('list your live sessions')
    .option('--all', 'also those that are over')
    .option('--limit <count>', 'at most this many', wholeNumber)
    .action(list);
  asClient(sessions.command('start'), 'sessions start --profile work')
    .description('start a browser, and print its id once it is ready')
    .option('--profile <name>', profileHelp)
    .action(start);
  asClient(sessions.command('end'), 'sessions end s-066276304acec445')
    .description('end a session and its browser')
    .argument('<id>', "the session's id")
    .action(end);
}
