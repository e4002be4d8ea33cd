import type { OpenDialog } from '../parts.ts';
import { within } from '../waiting.ts';
import type { BrowserTabs } from './browser-tabs.ts';

/** Past this, the step that follows finds out what is wrong, and says so. */
const patienceMilliseconds = 5000;

/** Leaves one blank tab, whatever the last run left open or unsaved. Sign-ins stay, also those kept by the tab. */
export async function startAfresh(tabs: BrowserTabs): Promise<void> {
  const answer = ({ type }: OpenDialog): Promise<void> =>
    tabs.answerDialog(type === 'beforeunload').catch(() => undefined);
  const onDialog = (dialog: OpenDialog): void => void answer(dialog);
  const clear = async (): Promise<void> => {
    const open = tabs.dialog();
    if (open) await answer(open);
    const [first, ...others] = tabs.context.pages();
    await Promise.all(others.map((page) => page.close()));
    if (first && others.length > 0) await tabs.select(first);
    if (first && first.url() !== 'about:blank') await first.goto('about:blank');
  };
  tabs.events.on('dialogOpened', onDialog);
  await within(
    patienceMilliseconds,
    clear().catch(() => undefined),
  );
  tabs.events.off('dialogOpened', onDialog);
}
