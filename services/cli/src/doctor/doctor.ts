import { Check, type Finding, mapTexts, redactor, type Settings, SettingsError } from '@watch-and-learn/contracts';
import type { Sources } from '../api/connect.ts';
import { CommandError, exitCodes } from '../command.ts';
import { loadSettings } from '../settings.ts';
import { runInAgent } from '../system/run-in-agent.ts';
import { counted } from '../terminal/layout.ts';
import { output } from '../terminal/output.ts';
import { checkDataFolder, checkNode, checkPort, checkPrograms } from './machine.ts';
import { checkService } from './service.ts';

const column = 10;

function describe({ name, status, detail, remedy }: Check): string {
  const text = remedy ? `${detail}\n${remedy}` : detail;
  return (
    status.padEnd(column - 1) + name.padEnd(column) + text.trimEnd().replaceAll('\n', `\n${' '.repeat(2 * column - 1)}`)
  );
}

/** An endpoint may quote the key in its refusal. */
function keysIn({ GEMINI_API_KEY, OPENAI_API_KEY, VOYAGE_API_KEY }: Settings): string[] {
  return [GEMINI_API_KEY, OPENAI_API_KEY, VOYAGE_API_KEY].filter((key) => key !== undefined);
}

/** These errors say their own remedy. */
async function finding(look: () => Finding | Promise<Finding>): Promise<Finding> {
  try {
    return await look();
  } catch (error) {
    if (!(error instanceof CommandError || error instanceof SettingsError)) throw error;
    return { status: 'fault', detail: error.message };
  }
}

async function* examine(agentEntry: string, sources: Sources): AsyncIterable<Check> {
  yield { name: 'node', ...checkNode() };
  let settings: Settings;
  try {
    settings = loadSettings();
  } catch (error) {
    const remedy = 'Correct that in the environment or in .env. The other checks need the settings.';
    yield { name: 'settings', status: 'fault', detail: (error as SettingsError).message, remedy };
    return;
  }
  yield { name: 'settings', status: 'ok', detail: 'All are well formed.' };
  yield { name: 'programs', ...(await finding(() => checkPrograms(settings))) };
  yield { name: 'data', ...(await finding(() => checkDataFolder(settings))) };
  yield { name: 'port', ...(await finding(() => checkPort(settings))) };
  yield { name: 'service', ...(await finding(() => checkService(sources, settings))) };

  output.note('Trying a browser, and whatever else is set up…');
  const { code, said } = await runInAgent(agentEntry, ['doctor'], 'stdout');
  if (code !== 0)
    throw new CommandError('The checks did not finish.', code === exitCodes.interrupted ? 'interrupted' : 'failed');
  // Libraries may print before it.
  const checks = Check.array().parse(JSON.parse(said.trim().split('\n').at(-1) ?? ''));
  const redact = redactor(keysIn(settings));
  yield* checks.map(({ name, status, ...texts }) => ({ name, status, ...mapTexts(texts, redact) }));
}

/** Returns the exit code. */
export async function doctor(agentEntry: string, sources: Sources): Promise<number> {
  const checks: Check[] = [];
  for await (const check of examine(agentEntry, sources)) {
    checks.push(check);
    if (!output.json) output.result(check, describe(check));
  }
  const faults = checks.filter(({ status }) => status === 'fault').length;
  output.result({ ok: faults === 0, checks }, faults === 0 ? '\nNo faults.' : `\n${counted(faults, 'fault')}.`);
  return faults === 0 ? 0 : exitCodes.failed;
}
