import type { Check, Finding, Settings } from '@watch-and-learn/contracts';
import { checkBrowser } from './browser.ts';
import { checkModel, checkVoyage } from './providers.ts';
import { checkMongo, checkRedis } from './servers.ts';

/** What `watch-and-learn doctor` can learn only through the service's own clients. It changes no data. */
export function runChecks(settings: Settings, browserEntry: string): Promise<Check[]> {
  const looks: [Check['name'], Promise<Finding>][] = [
    ['browser', checkBrowser(settings, browserEntry)],
    ['mongodb', checkMongo(settings)],
    ['redis', checkRedis(settings)],
    ['model', checkModel(settings)],
    ['voyage', checkVoyage(settings)],
  ];
  // The clients' errors name the setting to correct.
  const fault = ({ message }: Error): Finding => ({ status: 'fault', detail: message });
  return Promise.all(looks.map(async ([name, look]) => ({ name, ...(await look.catch(fault)) })));
}
