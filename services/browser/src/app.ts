import { join } from 'node:path';
import type { ActionResult, PodSettings } from '@watch-and-learn/contracts';
import { ActionQueue } from './actions/action-queue.ts';
import { perform } from './actions/perform.ts';
import { launchChromium } from './chromium/launch.ts';
import { Controls } from './controls/controls.ts';
import { pageInput } from './controls/page-input.ts';
import { startDesktop } from './desktop/desktop.ts';
import type { Programs } from './desktop/programs.ts';
import { EventLog } from './event-log.ts';
import { FileAftermath } from './files/aftermath.ts';
import { createFiles } from './files/index.ts';
import { apiServer } from './http/server.ts';
import { tokenCheck } from './http/tokens.ts';
import { readAuthorities } from './network/authorities.ts';
import { Port } from './network/port.ts';
import { startPageServer } from './network/start-page.ts';
import { Observer } from './observer.ts';
import type { Steps } from './parts.ts';
import { Setup } from './profile/setup.ts';
import { askOwnApi, openStartPageAsStep } from './rehearsal.ts';
import { Framebuffer } from './screen/framebuffer.ts';
import { LiveScreen } from './screen/live-screen.ts';
import { createSteps } from './steps/index.ts';
import { BrowserTabs } from './tabs/browser-tabs.ts';
import { BrowserTools } from './tools/browser-tools.ts';
import { PlaywrightMcp } from './tools/playwright-mcp.ts';

const actionDeadlineMilliseconds = 90_000;

export interface AppOptions {
  settings: PodSettings;
  programs: Programs;
  /** The folder of files needed at run time. */
  assets: string;
  /** A part without which the browser is of no use has failed. */
  onLost: (error: Error) => void;
}

export interface RunningApp {
  port: number;
  /** For an orderly end: lets the agent service save what it has not yet. */
  handOver: () => Promise<void>;
}

/** Starts everything, and returns once the browser is usable. */
export async function startApp({ settings, programs, assets, onLost }: AppOptions): Promise<RunningApp> {
  const checkToken = tokenCheck(settings);
  const authorities = await readAuthorities(settings.WL_EXTRA_CA_FILE);
  const port = await Port.listen(settings, authorities, await startPageServer(assets));
  const desktop = await startDesktop(programs, assets);
  const chromium = await launchChromium(programs, {
    command: settings.WL_CHROMIUM_PATH ?? 'chromium',
    env: desktop.env,
    proxy: `socks5://${port.address}`,
    authorities,
    sandbox: settings.WL_CHROMIUM_SANDBOX,
  });
  const setup = new Setup(chromium.channel);
  const tabs = await BrowserTabs.open(chromium, port.guard, settings.WL_MAX_TABS);
  const screen = new LiveScreen(await Framebuffer.open(desktop));
  screen.events.once('failed', (cause) => {
    // If a program has ended, that is the better reason, and comes first.
    setTimeout(onLost, 1_000, new Error(`The screen can no longer be read. ${cause.message}`));
  });
  // Another tab in front, or a new title, always shows on the screen.
  screen.events.on('frame', () => void tabs.refresh());

  const events = new EventLog();
  const controls: Controls = new Controls({
    desktop,
    page: pageInput(tabs, (page) => steps.watching(page)),
    redact: (text) => steps.redact(text),
    actionsIdle: () => actions.idle(),
    beforeTakingBack: () => tabs.refresh().then(() => steps.flush()),
    onChange: (controller) => events.add({ type: 'control', controller }),
  });
  const files = await createFiles({
    tabs,
    session: chromium.session,
    folder: programs.folder,
    fileBytes: settings.WL_MAX_FILE_BYTES,
    emit: (event) => events.add(event),
    redact: (text) => steps.redact(text),
    lastInput: () => (controls.hand === 'person' ? { at: controls.pressedAt } : actions.latest),
  });
  const steps: Steps = await createSteps({
    tabs,
    channel: chromium.channel,
    files,
    screen,
    hands: controls,
    emit: (event) => events.add(event),
  });
  const tools = new BrowserTools(await PlaywrightMcp.connect(tabs, join(programs.folder, 'mcp')), tabs, files.choosers);
  const observer = new Observer(tabs, steps);
  const performers = { tabs, screen, steps, tools, observer, aftermath: new FileAftermath(files) };
  const actions: ActionQueue = new ActionQueue({
    perform: (request, signal): Promise<ActionResult> => perform(request, signal, performers),
    personHasControls: (): boolean => controls.controller === 'person',
    deadlineMilliseconds: actionDeadlineMilliseconds,
    isExcused: (since): boolean => files.downloads.isBusy(since),
  });

  const [api] = await Promise.all([
    apiServer({ ...performers, actions, controls, events, files, setup }, checkToken),
    openStartPageAsStep(actions),
  ]);
  // Until this, keys go to the address bar.
  await tabs.select(tabs.current());
  await Promise.all([tabs.refresh(), screen.catchUp()]);
  observer.followPage((page) => events.add({ type: 'page', page }));
  port.serve(api);
  await askOwnApi(port.address);
  return { port: port.number, handOver: () => setup.handOver() };
}
