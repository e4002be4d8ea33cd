import type { Api } from '../api/api.ts';
import { followEvents } from '../api/events.ts';
import { exitCodes } from '../command.ts';
import { plainText } from '../plain-text.ts';
import { usableSession } from '../sessions/usable-session.ts';
import { onEndingSignal } from '../system/signals.ts';
import { output } from '../terminal/output.ts';
import { Terminal } from '../terminal/terminal.ts';
import { Conversation } from './conversation.ts';

const interrupted = Symbol('interrupted');

function warn(what: string): (error: Error) => void {
  return (error) => console.error(plainText(`Could not ${what}: ${error.message}`));
}

/** Chats in the session given, or in one of its own. Returns the exit code. */
export async function chat(api: Api, joinedId: string | undefined, profile?: string): Promise<number> {
  const leaving = new AbortController();
  const leave = (): void => leaving.abort(interrupted);
  onEndingSignal(leave);
  // The reader of a pipe has gone, as `head` does.
  process.stdout.on('error', leave);

  const sessionId = joinedId ?? (await api.createSession(profile)).id;
  let stopping: string | undefined;
  const terminal = new Terminal(output.json ? process.stderr : process.stdout, () => {
    const runId = conversation.activeRunId;
    if (runId === undefined || runId === stopping) return leave();
    stopping = runId;
    api.stopRun(runId).catch(warn('stop the run'));
  });
  const conversation: Conversation = new Conversation(api, sessionId, terminal, leaving);

  try {
    terminal.showProgress('Opening a browser…');
    const session = await usableSession(api, sessionId, leaving.signal);
    terminal.print(`Watch at ${api.page('session', sessionId)}`);
    if (profile && session.profileIsNew)
      terminal.print(`The profile "${profile}" is new, so nothing is signed in yet.`);
    if (terminal.interactive)
      terminal.print('Say what to do, as in "Go to example.com". Ctrl-C stops a run; exit leaves.');

    followEvents(api.connection, sessionId, leaving.signal, (event) => conversation.notice(event));
    await conversation.hold(session.activeRunId);
    return terminal.interactive || conversation.allSucceeded ? 0 : exitCodes.failed;
  } catch (error) {
    const reason: unknown = leaving.signal.aborted ? leaving.signal.reason : error;
    if (reason !== interrupted) throw reason;
    if (conversation.activeRunId) await api.stopRun(conversation.activeRunId).catch(warn('stop the run'));
    return exitCodes.interrupted;
  } finally {
    leaving.abort();
    terminal.close();
    if (!joinedId) await api.endSession(sessionId).catch(warn(`end session ${sessionId}`));
  }
}
