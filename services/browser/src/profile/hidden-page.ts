import { randomUUID } from 'node:crypto';
import type { CDPSession } from 'playwright-core';
import { unlessAborted } from '../waiting.ts';
import { makeCodec, type Codec } from './in-page/values.ts';
import type { SideChannel } from '../chromium/side-channel.ts';

const answerMilliseconds = 15_000;
/** It costs a renderer process while open, and the start of one to open again. */
const lingerMilliseconds = 10_000;

interface OpenPage {
  targetId: string;
  send: CDPSession['send'];
  origin?: string;
}

/**
 * Runs code with an origin's storage. The page has no window, Playwright takes it for no tab, and its one request, to
 * `path`, is answered inside the browser by whoever owns `browser`.
 */
export class HiddenPage {
  readonly path = `/${randomUUID()}`;
  readonly #channel: SideChannel;
  readonly #browser: CDPSession['send'];
  #page: OpenPage | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #linger: NodeJS.Timeout | undefined;

  constructor(channel: SideChannel, browser: CDPSession['send']) {
    this.#channel = channel;
    this.#browser = browser;
  }

  /** One call at a time. */
  run<Given, Result>(
    origin: string,
    code: (codec: Codec, given: Given) => Promise<Result>,
    given: Given,
  ): Promise<Result> {
    const result = this.#turn.then(async () => {
      clearTimeout(this.#linger);
      try {
        const answer = this.#call(origin, code.toString(), JSON.stringify(given));
        return (JSON.parse(await unlessAborted(AbortSignal.timeout(answerMilliseconds), answer)) as [Result])[0];
      } catch (error) {
        this.#close();
        throw error;
      } finally {
        this.#linger = setTimeout(() => this.#close(), lingerMilliseconds);
      }
    });
    this.#turn = result.catch(() => undefined);
    return result;
  }

  /** Values travel as JSON text, which keeps even the broken Unicode that compressing libraries store. */
  async #call(origin: string, code: string, json: string): Promise<string> {
    const page = (this.#page ??= await this.#open());
    if (page.origin !== origin) {
      const { errorText } = await page.send('Page.navigate', { url: origin + this.path });
      if (errorText) throw new Error(errorText);
      page.origin = origin;
    }
    const { result: scope } = await page.send('Runtime.evaluate', { expression: 'globalThis' });
    const { result, exceptionDetails } = await page.send('Runtime.callFunctionOn', {
      objectId: scope.objectId,
      functionDeclaration: `async (json) => JSON.stringify([await (${code})((${makeCodec.toString()})(), JSON.parse(json))])`,
      arguments: [{ value: json }],
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.className ?? exceptionDetails.text);
    return result.value as string;
  }

  async #open(): Promise<OpenPage> {
    const { targetId } = await this.#browser('Target.createTarget', {
      url: 'about:blank',
      hidden: true,
      background: true,
    });
    const { sessionId } = await this.#browser('Target.attachToTarget', { targetId, flatten: true });
    const send = this.#channel.to(sessionId);
    // Otherwise a site's service worker would answer with its own page, or pass the request on.
    await Promise.all([send('Network.enable'), send('Network.setBypassServiceWorker', { bypass: true })]);
    return { targetId, send };
  }

  #close(): void {
    if (this.#page) this.#browser('Target.closeTarget', { targetId: this.#page.targetId }).catch(() => undefined);
    this.#page = undefined;
  }
}
