import type { PodSetup } from '@watch-and-learn/contracts';
import type { SideChannel, Target } from './side-channel.ts';

/** A page is unloaded a moment after the one that replaces it is reported. */
const unloadMilliseconds = 250;

type Locale = Pick<PodSetup, 'language' | 'timeZone'>;

/** Each of these holds for a whole renderer process, and only while the target that first set it is in that process. */
function claimProcess(channel: SideChannel, { sessionId }: Target, { language, timeZone }: Locale): Promise<unknown>[] {
  const send = channel.to(sessionId);
  return [
    ...(language ? [send('Emulation.setLocaleOverride', { locale: language })] : []),
    ...(timeZone ? [send('Emulation.setTimezoneOverride', { timezoneId: timeZone })] : []),
  ];
}

function apply(channel: SideChannel, target: Target, locale: Locale): Promise<unknown>[] {
  const claims = claimProcess(channel, target, locale);
  if (!locale.language) return claims;
  const languages = new Set([locale.language, new Intl.Locale(locale.language).language]);
  // An empty user agent leaves Chromium's own, and its client hints, as they are.
  const override = { userAgent: '', acceptLanguage: [...languages].join() };
  return [...claims, channel.to(target.sessionId)('Emulation.setUserAgentOverride', override)];
}

/** Gives every page, frame and worker, present and future, a language and a time zone. */
export async function takeLocale(channel: SideChannel, locale: Locale): Promise<void> {
  // A target is refused if another in its process came first, which is as good.
  channel.events.on('starting', (target) => void Promise.allSettled(apply(channel, target, locale)));

  const claimAll = (): void =>
    void Promise.allSettled([...channel.targets.values()].flatMap((target) => claimProcess(channel, target, locale)));
  let again: NodeJS.Timeout | undefined;
  const onLeaving = (): void => {
    if (again) return;
    claimAll();
    again = setTimeout(() => {
      again = undefined;
      claimAll();
    }, unloadMilliseconds);
  };
  channel.events.on('detached', onLeaving);
  channel.events.on('event', ({ method }) => method === 'Page.frameNavigated' && onLeaving());

  // Only the start page is open, so a refusal here is of the values.
  await Promise.all([...channel.targets.values()].flatMap((target) => apply(channel, target, locale)));
}
