import { randomUUID } from 'node:crypto';
import { mapTexts, type Redact, redactor, textsIn } from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';

/**
 * A user's saved secrets, to be kept out of text. This is done here and not in their browser process,
 * which is given one only to type it, or when it turns out to have it already.
 */
export class KnownSecrets {
  readonly redact: Redact;
  /** Differs once one of them has been saved, replaced or deleted. */
  readonly edition: string;
  readonly #typable: string[];

  constructor(typable: string[], seeds: string[], edition = '') {
    this.edition = edition;
    this.#typable = typable;
    this.redact = redactor([...typable, ...seeds], { lenient: true });
  }

  conceal<Value>(value: Value): Value {
    return mapTexts(value, this.redact);
  }

  /** Has the browser process hide those that are in something it has sent, in its pictures too. True if there are any. */
  async pointOut(pod: PodClient, sent: unknown): Promise<boolean> {
    const texts = textsIn(sent).filter((text) => this.redact(text) !== text);
    if (texts.length === 0) return false;
    const found = this.#typable.filter((value) => {
      const redact = redactor([value], { lenient: true });
      return texts.some((text) => redact(text) !== text);
    });
    if (found.length > 0) await pod.keepSecrets(found.map((value) => ({ name: randomUUID(), value })));
    return found.length > 0;
  }

  /** What `read` gets from the browser process, without any of them. */
  async readFrom<Value>(pod: PodClient, read: () => Promise<Value>): Promise<Value> {
    const first = await read();
    return this.conceal((await this.pointOut(pod, first)) ? await read() : first);
  }
}
