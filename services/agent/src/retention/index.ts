import type { Settings } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import type { Store } from '../store/store.ts';
import { sweep, sweepAudit, sweepFiles } from './sweep.ts';

const sweepMilliseconds = 3_600_000;

/** Now and every hour. Each is a job of its own, so that one that fails holds up no other. */
export function keepErasing(store: Store, settings: Settings, background: Background): void {
  const { stopping } = background;
  const sweeps = {
    history: (): Promise<void> => sweep(store, settings, stopping),
    downloads: (): Promise<void> => sweepFiles(store, settings.WL_KEEP_DOWNLOADS_DAYS, stopping),
    'audit entries': (): Promise<void> => sweepAudit(store, settings.WL_KEEP_AUDIT_DAYS),
  };
  for (const [what, work] of Object.entries(sweeps)) background.every(sweepMilliseconds, `erase old ${what}`, work)();
}
