import type { PodSetup } from '@watch-and-learn/contracts';
import type { DevToolsEvent, SideChannel, Target } from '../chromium/side-channel.ts';

/** A page is unloaded a moment after the one that replaces it is reported. */
const unloadMilliseconds = 250;

type Locale = Pick<PodSetup, 'language' | 'timeZone'>;

/**
 * Gives every page, frame and worker a language and a time zone. Those of `Intl` and `Date` hold for a whole renderer
 * process, and only while the target that claimed it first is there. Other claims are refused, so whenever a target may
 * have left a process, those that stay claim it again.
 */
export class LocaleKeeper {
  readonly #channel: SideChannel;
  readonly #locale: Locale;
  /** Frames whose tab is on its way to another page. */
  readonly #leaving = new WeakSet<Target>();
  #again: NodeJS.Timeout | undefined;

  private constructor(channel: SideChannel, locale: Locale) {
    this.#channel = channel;
    this.#locale = locale;
    channel.events.on('starting', (target) => void Promise.allSettled(this.#apply(target)));
    channel.events.on('detached', () => this.#claimNowAndSoon());
    channel.events.on('event', (event) => this.#notice(event));
  }

  static async start(channel: SideChannel, locale: Locale): Promise<void> {
    const keeper = new LocaleKeeper(channel, locale);
    // Only the start page is open, so a refusal here is of the values.
    await Promise.all([...channel.targets.values()].flatMap((target) => keeper.#apply(target)));
  }

  #apply(target: Target): Promise<unknown>[] {
    const { language } = this.#locale;
    const claims = this.#claim(target);
    if (!language) return claims;
    const languages = new Set([language, new Intl.Locale(language).language]);
    // An empty user agent leaves Chromium's own, and its client hints, as they are.
    const override = { userAgent: '', acceptLanguage: [...languages].join() };
    return [...claims, this.#channel.to(target.sessionId)('Emulation.setUserAgentOverride', override)];
  }

  /** A frame that is leaving gives up its claim instead, since the tab's next page may load in the same process. */
  #claim(target: Target): Promise<unknown>[] {
    const { language, timeZone } = this.#locale;
    const send = this.#channel.to(target.sessionId);
    const stays = !this.#leaving.has(target);
    return [
      ...(language ? [send('Emulation.setLocaleOverride', { locale: stays ? language : '' })] : []),
      ...(timeZone ? [send('Emulation.setTimezoneOverride', { timezoneId: stays ? timeZone : '' })] : []),
    ];
  }

  #claimAll(): void {
    void Promise.allSettled([...this.#channel.targets.values()].flatMap((target) => this.#claim(target)));
  }

  #claimNowAndSoon(): void {
    this.#claimAll();
    clearTimeout(this.#again);
    this.#again = setTimeout(() => this.#claimAll(), unloadMilliseconds);
  }

  #notice({ method, params, sessionId = '' }: DevToolsEvent): void {
    const target = this.#channel.targets.get(sessionId);
    if (!target || !method.startsWith('Page.frame')) return;
    const { frame, frameId = frame?.id, navigationType = '' } = params as FrameEvent;
    if (frameId !== target.targetId) return;
    const frames = [...this.#channel.targets.values()].filter((each) => each.tab === target);

    if (method === 'Page.frameStartedNavigating' && !/sameDocument/i.test(navigationType)) {
      for (const each of frames) this.#leaving.add(each);
    } else if (method === 'Page.frameStoppedLoading') {
      // Any that are still here stay, as after a download.
      for (const each of frames) this.#leaving.delete(each);
    } else if (method !== 'Page.frameNavigated') return;
    this.#claimNowAndSoon();
  }
}

interface FrameEvent {
  frame?: { id: string };
  frameId?: string;
  navigationType?: string;
}
