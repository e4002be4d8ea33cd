import { isFileRef, type Routine, type Run } from '@watch-and-learn/contracts';
import { type Api, path } from '../api/api.ts';
import { Refusal } from '../api/client.ts';
import { followEvents } from '../api/events.ts';
import { afterStart, CommandError, exitCodes } from '../command.ts';
import { downloadAsNew } from '../files/save.ts';
import { plainText } from '../plain-text.ts';
import type { Values } from '../routines/arguments.ts';
import { interruption } from '../system/signals.ts';
import { output } from '../terminal/output.ts';
import { Screen } from '../terminal/screen.ts';
import { Terminal } from '../terminal/terminal.ts';
import { askForAnswer } from './answer.ts';
import { RunFollower } from './run-follower.ts';
import { describeCost, describeReply, type SavedFiles } from './wording.ts';

export interface RunOptions {
  session?: string;
  profile?: string;
  out: string;
  keepWaiting?: boolean;
}

function describeWaiting(api: Api, run: Run): string {
  return `The run waits for a person. Answer it at ${api.page('session', run.sessionId)}`;
}

/** Asks only a person who can see the question, and leaves a pipe's input alone. */
async function follow(api: Api, first: Run, keepWaiting: boolean | undefined, leaving: AbortController): Promise<Run> {
  const isAttended = process.stdin.isTTY && process.stderr.isTTY && !output.json;
  const terminal = isAttended ? new Terminal(process.stderr, () => leaving.abort()) : undefined;
  const screen = new Screen(process.stderr);
  const follower = new RunFollower(api, terminal ?? screen);
  const over = new AbortController();

  async function whenWaiting(run: Run): Promise<Run | undefined> {
    if (terminal) {
      const answer = await askForAnswer(run, terminal, follower, leaving.signal);
      if (typeof answer !== 'string') return answer;
      return api.resumeRun(run.id, answer || undefined).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        terminal.print(`Refused: ${plainText(error.message)}`);
        return api.run(run.id, 0, leaving.signal);
      });
    }
    if (!keepWaiting) return undefined;
    screen.print(plainText(`${run.waitingFor?.message ?? ''}\n${describeWaiting(api, run)}`));
    return follower.movedOn(run, leaving.signal);
  }

  followEvents(api.connection, first.sessionId, over.signal, (event) => follower.notice(event));
  try {
    return await follower.follow(first, leaving.signal, whenWaiting);
  } finally {
    over.abort();
    terminal?.close();
    screen.clearProgress();
  }
}

/** By each output's name: its path, or its paths if it is a list of files. */
async function saveFiles(api: Api, run: Run, folder: string, signal: AbortSignal): Promise<SavedFiles> {
  const saved: SavedFiles = new Map();
  for (const [output, value] of Object.entries(run.outputs)) {
    const paths: string[] = [];
    for (const { id, name } of [value].flat().filter(isFileRef)) {
      paths.push(await downloadAsNew(api, { route: path`/files/${id}/content`, signal }, folder, name));
    }
    if (paths.length > 0) saved.set(output, Array.isArray(value) ? paths : paths.join());
  }
  return saved;
}

async function stopOnInterrupt(api: Api, runId: string): Promise<CommandError> {
  const fate = await api.stopRun(runId).then(
    ({ status }) => `The run has ${status}.`,
    (error: Error) => `The run could not be stopped: ${error.message}`,
  );
  return new CommandError(`Interrupted. ${fate}`, 'interrupted');
}

/** Returns the exit code. */
export async function runRoutine(api: Api, routine: Routine, values: Values, options: RunOptions): Promise<number> {
  const leaving = interruption();
  const body = { arguments: values, sessionId: options.session, profile: options.profile };
  const started = await api.call<Run>('POST', path`/routines/${routine.id}/runs`, { body });
  output.note(`${started.text}\nWatch at ${api.page('session', started.sessionId)}`);

  try {
    const run = await follow(api, started, options.keepWaiting, leaving);
    const saved = await saveFiles(api, run, options.out, leaving.signal);
    output.result({ ...run, savedFiles: Object.fromEntries(saved) }, describeReply(run, saved));
    console.error(describeCost(run));
    if (run.status !== 'waiting') return run.status === 'succeeded' ? 0 : exitCodes.failed;
    output.note(describeWaiting(api, run));
    return exitCodes.waiting;
  } catch (error) {
    const cause = leaving.signal.aborted ? await stopOnInterrupt(api, started.id) : error;
    throw afterStart(cause, `See how far the run got at ${api.page('run', started.id)}`, { runId: started.id });
  }
}
