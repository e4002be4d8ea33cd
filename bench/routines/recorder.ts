import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { WebSocketServer } from 'ws';
import type { PageInput } from '../../services/browser/src/controls/page-input.ts';
import { VncLink } from '../../services/browser/src/controls/vnc-link.ts';
import { Design } from '../../test/routines/harness/design.ts';
import { type Ending, judge, type Result, type Round } from '../../test/routines/harness/judge.ts';
import { Person } from '../../test/routines/harness/person.ts';
import { demonstrate } from '../../test/routines/harness/pupil.ts';
import { type Stage, startStage } from '../../test/routines/harness/stage.ts';
import type { Task } from '../../test/routines/harness/task.ts';
import { connectVnc } from '../../test/support/vnc-client.ts';
import { launchBareChromium } from '../stacks/bare-chromium.ts';
import { keep } from './evidence.ts';
import type { Player } from './player.ts';
import { withValues } from './script-values.ts';

type Hear = (page: Page, action: { name: string; selector?: string }, code: string) => void;
/** The recorder behind `playwright codegen`, as Playwright's own MCP server starts it. */
interface Recording {
  _startRecording(options: { language: string }, sink: Record<string, Hear>): Promise<void>;
  _stopRecording(): Promise<void>;
}

/** As long as our replay gives a page at rest. */
const patience = 5000;
/** The recorder holds a click back, to see whether a second one follows. */
const lastActionDelay = 700;
const AsyncFunction = (async (): Promise<void> => {}).constructor as new (
  ...source: string[]
) => (page: Page, context: BrowserContext, console: object) => Promise<void>;

/** The recorder names an option by its value, where a script's owner would put its label. */
async function byLabels(page: Page, selector: string, code: string): Promise<string> {
  const labels = await page.locator(selector).locator('option:checked').allTextContents();
  const quoted = labels.map((label) => `'${label.trim().replaceAll("'", "\\'")}'`);
  return quoted.length > 0 ? code.replace(/selectOption\(.*\);/, () => `selectOption([${quoted.join(', ')}]);`) : code;
}

async function record(task: Task, stage: Stage, browser: Browser, vncUrl: string): Promise<string> {
  await using context = await browser.newContext({ viewport: null });
  // With a listener, a dialog is left to the person.
  context.on('dialog', () => undefined);
  const page = await context.newPage();
  await stage.reset(new Design());
  await page.goto(stage.url(task.path));
  const lines: Promise<string>[] = [];
  const lineFor = async (...[tab, { name, selector }, code]: Parameters<Hear>): Promise<string> =>
    name === 'select' && selector ? byLabels(tab, selector, code).catch(() => code) : code;
  const update: Hear = (...heard) => void (heard[2] && lines.splice(-1, 1, lineFor(...heard)));
  const recording = context as unknown as Recording;
  await recording._startRecording(
    { language: 'javascript' },
    { actionAdded: (...heard) => void lines.push(lineFor(...heard)), actionUpdated: update, signalAdded: update },
  );
  await sleep(lastActionDelay);
  const vnc = await connectVnc(vncUrl);
  await demonstrate(task, new Person(vnc, stage)).finally(() => vnc.close());
  await sleep(lastActionDelay);
  await recording._stopRecording();
  const script = [`await page.goto('${stage.url(task.path)}');`, ...(await Promise.all(lines))].join('\n');
  // It always writes "dismiss", and that it opened the page which was open already.
  return script.replaceAll('dialog.dismiss()', 'dialog.accept()').replace(/^ *const page = .*\n.*goto.*$/m, '');
}

async function replay(script: string | undefined, stage: Stage, browser: Browser): Promise<Ending> {
  if (!script) return { succeeded: false, message: 'The script cannot be given these values.' };
  await using context = await browser.newContext({ viewport: null });
  context.setDefaultTimeout(patience);
  context.setDefaultNavigationTimeout(30_000);
  try {
    await new AsyncFunction('page', 'context', 'console', script)(await context.newPage(), context, { log() {} });
    return { succeeded: true, message: '' };
  } catch (error) {
    return { succeeded: false, message: String(error).split('\n')[0] ?? '' };
  } finally {
    // A script ends with its last click, and the page may write a moment later.
    await stage.quiet(1500);
  }
}

function inputTo(browser: Browser): PageInput {
  return {
    insertText: async (text) => browser.contexts()[0]?.pages().at(-1)?.keyboard.insertText(text),
    nextFrame: () => sleep(50),
    watched: () => Promise.resolve(),
  };
}

async function play(task: Task, rounds: Round[]): Promise<Result[]> {
  await using stack = new AsyncDisposableStack();
  const stage = stack.adopt(await startStage(await task.start()), (each) => each.stop());
  const { browser, desktop } = stack.use(await launchBareChromium());
  const bridge = stack.adopt(new WebSocketServer({ host: '127.0.0.1', port: 0 }), (each) => each.close());
  await once(bridge, 'listening');

  // The bare VNC server drops keys that its keyboard lacks, so the peer's input takes our way in.
  const link = { desktop, page: inputTo(browser), redact: async (text: string): Promise<string> => text };
  bridge.on('connection', (socket) => new VncLink(socket, Promise.resolve(), link));
  const script = await record(task, stage, browser, `http://127.0.0.1:${(bridge.address() as AddressInfo).port}`);
  await keep(task.name, 'recorded.js', script);
  const results: Result[] = [];
  for (const round of rounds) {
    await stage.reset(round.design);
    const ending = await replay(withValues(script, task.values, round.values), stage, browser);
    results.push(judge(task, round, ending, await stage.changes()));
  }
  return results;
}

/** Playwright's recorder, shown the same demonstrations over VNC in the same Chromium. */
export async function startRecorder(): Promise<Player> {
  return { name: 'Playwright’s recorder', play, async [Symbol.asyncDispose](): Promise<void> {} };
}
