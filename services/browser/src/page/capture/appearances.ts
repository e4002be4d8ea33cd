import { visibleSigns } from '../signs.ts';
import { report } from './report.ts';

const observer = new MutationObserver(noteChange);
let shown: Set<string> | undefined;
let changedAt: number | undefined;
let pause = 50;

function noteChange(): void {
  if (changedAt === undefined) setTimeout(reportAppearances, pause);
  changedAt = Date.now();
}

/** Reports the texts that were not on the page at the last look. */
export function reportAppearances(): void {
  if (changedAt === undefined) return;
  const [time, started] = [changedAt, performance.now()];
  changedAt = undefined;
  const texts = visibleSigns();
  const appeared = texts.filter((sign) => !shown?.has(JSON.stringify(sign)));
  if (appeared.length > 0) report({ kind: 'texts', time, appeared, initial: shown === undefined });
  if (shown || document.readyState !== 'loading') shown = new Set(texts.map((sign) => JSON.stringify(sign)));
  // A large page is read less often, so that it stays responsive.
  pause = Math.max(50, 10 * (performance.now() - started));
}

/** Reading every change has a cost, so it is done only during a recording. */
export function watchTexts(watch: boolean): void {
  observer.disconnect();
  shown = undefined;
  changedAt = undefined;
  if (!watch) return;
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  document.addEventListener('DOMContentLoaded', noteChange);
  changedAt = Date.now();
  reportAppearances();
}
