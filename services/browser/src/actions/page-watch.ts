import { addAbortListener } from 'node:events';
import { pageTextTools, type PodAction } from '@watch-and-learn/contracts';
import type { ActionFailure } from '../action-failure.ts';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import type { TabRefusal } from '../tabs/tab-limit.ts';

/** What an action needs of the tab in front. Leaving it is the way out of a page that hangs or has crashed. */
function needOf(action: PodAction): 'page' | 'read' | 'leave' | 'new-tab' | 'nothing' {
  if (action.kind === 'tool') {
    if (action.name === 'browser_tabs') return action.arguments.action === 'new' ? 'new-tab' : 'nothing';
    if (pageTextTools.has(action.name)) return 'read';
    return action.name.startsWith('browser_navigate') ? 'leave' : 'page';
  }
  const { action: step } = action.step;
  if (step.type === 'tab') return step.operation === 'open' ? 'new-tab' : 'nothing';
  return step.type === 'navigate' || step.type === 'history' ? 'leave' : 'page';
}

/** Why the action cannot begin, if it cannot. Otherwise `halt` hears of what goes wrong with the page until `over`. */
export async function watchPageFor(
  action: PodAction,
  tabs: BrowserTabs,
  halt: (failure: ActionFailure) => void,
  over: AbortSignal,
): Promise<ActionFailure | undefined> {
  const need = needOf(action);
  if (need === 'nothing') return undefined;
  if (need === 'new-tab') return tabs.limit.refusal();
  const tab = tabs.currentTab();
  if (need === 'leave') {
    await tab.pulse.endIfHung(over);
    void tab.pulse.nextFault(over, true).then((fault) => fault && halt(fault));
    return undefined;
  }
  const fault = await tab.pulse.fault();
  // Reading a very large page keeps it busy too.
  if (fault || need === 'read') return fault;
  void tab.pulse.nextFault(over).then((later) => later && halt(later));
  const onRefused = ({ failure, openerId }: TabRefusal): void =>
    void (openerId && openerId === tab.id && halt(failure));
  tabs.limit.events.on('refused', onRefused);
  addAbortListener(over, () => tabs.limit.events.off('refused', onRefused));
  return undefined;
}
