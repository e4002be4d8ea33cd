import type { Finding, Me, Settings } from '@watch-and-learn/contracts';
import { Api } from '../api/api.ts';
import { announcedUrl, connect, givenUrl, type Sources } from '../api/connect.ts';
import { CommandError } from '../command.ts';

const answerSeconds = 10;

/** The service that the other commands would talk to. */
export async function checkService(sources: Sources, settings: Settings): Promise<Finding> {
  const start = 'Start it with: watch-and-learn start';
  if (!(givenUrl(sources) ?? sources.login?.() ?? announcedUrl(settings))) {
    return { status: 'skipped', detail: 'None is running from the data folder, and there is no login.', remedy: start };
  }
  try {
    const api = new Api(connect(sources, settings));
    const { email, features } = await api.call<Me>('GET', '/me', { signal: AbortSignal.timeout(answerSeconds * 1000) });
    const agent = features.model ? 'It has a model.' : 'It has no model.';
    return { status: 'ok', detail: `${api.connection.url} knows you as ${email}. ${agent}` };
  } catch (error) {
    if (!(error instanceof CommandError && error.code === 'unreachable')) throw error;
    return {
      status: 'fault',
      detail: error.message,
      remedy: `Check the address in --url, WL_URL or the login. ${start}`,
    };
  }
}
