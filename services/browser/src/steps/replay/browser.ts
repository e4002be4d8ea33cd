import { type ActionOf, secretMask } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { type Attempt, commit, longestPatience, patience, pause, takePicture } from './attempt.ts';

export async function navigate({ url }: ActionOf<'navigate'>, attempt: Attempt): Promise<void> {
  if (url.includes(secretMask)) {
    throw new ActionFailure('secret_unavailable', `The address ${url} held a secret, which was not recorded.`);
  }
  await takePicture(attempt);
  commit(attempt);
  await attempt.tabs.navigate(url, attempt.signal);
}

export async function history({ move }: ActionOf<'history'>, attempt: Attempt): Promise<void> {
  const { page, journal } = attempt;
  const options = { waitUntil: 'domcontentloaded', timeout: longestPatience } as const;
  await takePicture(attempt);
  commit(attempt);
  if (move === 'reload') return void (await page.reload(options));
  await (move === 'back' ? page.goBack(options) : page.goForward(options));
  if (!journal.since(attempt.actedAt ?? 0).some((each) => each.kind === 'navigation')) {
    throw new ActionFailure('navigation_failed', `There is no page to go ${move} to.`);
  }
}

export async function scroll(action: ActionOf<'scroll'>, attempt: Attempt): Promise<void> {
  await takePicture(attempt);
  commit(attempt);
  let moved: boolean | undefined;
  for (const world of attempt.worlds.of(attempt.page)) {
    if (moved === undefined && (await attempt.layout.place(world)).visible) moved = await world.call('scroll', action);
  }
  if (!moved) attempt.remark = `The page scrolls no further ${action.direction}.`;
}

export async function dialog({ accept, value, message }: ActionOf<'dialog'>, attempt: Attempt): Promise<void> {
  const deadline = Date.now() + patience;
  while (!attempt.tabs.dialog()) {
    if (Date.now() > deadline) {
      throw new ActionFailure(
        'target_not_found',
        `The page shows no dialog${message ? ` that says "${message}"` : ''}.`,
      );
    }
    await pause(attempt, attempt.signal);
  }
  await takePicture(attempt);
  commit(attempt);
  await attempt.tabs.answerDialog(accept, value);
}

export async function tab(action: ActionOf<'tab'>, attempt: Attempt): Promise<void> {
  const { tabs, order } = attempt;
  await takePicture(attempt);
  if (action.operation === 'open') {
    commit(attempt);
    const opened = await tabs.context.newPage();
    order.meet(opened);
    return tabs.select(opened);
  }
  const page = action.tab === undefined ? attempt.page : order.at(action.tab);
  if (!page || (page.isClosed() && action.operation === 'select')) {
    throw new ActionFailure('target_not_found', `The tab${action.title ? ` "${action.title}"` : ''} is not open.`);
  }
  commit(attempt);
  await (action.operation === 'select' ? tabs.select(page) : page.close());
}
