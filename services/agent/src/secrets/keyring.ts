import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { ProblemError } from '@watch-and-learn/contracts';

const algorithm = 'aes-256-gcm';
const nonceBytes = 12;
const tagBytes = 16;

interface Key {
  /** Tells which key sealed a text, and nothing about the key. */
  id: string;
  bytes: Buffer;
}

function deriveKey(setting: string): Key {
  const derive = (purpose: string, length: number): Buffer =>
    Buffer.from(hkdfSync('sha256', setting, 'watch-and-learn', purpose, length));
  return { id: derive('key id', 4).toString('hex'), bytes: derive('encryption', 32) };
}

/** Encrypts with the first of its keys, and decrypts with any. */
export class Keyring {
  readonly #keys: Key[];
  readonly #current: Key;

  constructor(keys: string[]) {
    this.#keys = keys.map(deriveKey);
    const [current] = this.#keys;
    if (!current) throw new Error('A keyring needs a key.');
    this.#current = current;
  }

  /** `context` says whose it is and what for. The result opens only with the same, so it cannot be moved elsewhere. */
  seal(plain: Uint8Array | string, context: string): string {
    const nonce = randomBytes(nonceBytes);
    const cipher = createCipheriv(algorithm, this.#current.bytes, nonce).setAAD(Buffer.from(context));
    const body = Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    return `${this.#current.id}.${body.toString('base64url')}`;
  }

  /** Throws `encryption_key_missing` unless `canOpen`. */
  open(sealed: string, context: string): Buffer {
    const key = this.#keyOf(sealed);
    if (!key) {
      throw new ProblemError(
        'encryption_key_missing',
        'This was encrypted with a key that the service no longer has. Nothing is lost: an administrator can put the old key back, after the new one, in WL_ENCRYPTION_KEYS.',
      );
    }
    const body = Buffer.from(sealed.slice(key.id.length + 1), 'base64url');
    const decipher = createDecipheriv(algorithm, key.bytes, body.subarray(0, nonceBytes), { authTagLength: tagBytes })
      .setAAD(Buffer.from(context))
      .setAuthTag(body.subarray(-tagBytes));
    return Buffer.concat([decipher.update(body.subarray(nonceBytes, -tagBytes)), decipher.final()]);
  }

  canOpen(sealed: string): boolean {
    return this.#keyOf(sealed) !== undefined;
  }

  isCurrent(sealed: string): boolean {
    return this.#keyOf(sealed) === this.#current;
  }

  #keyOf(sealed: string): Key | undefined {
    return this.#keys.find(({ id }) => sealed.startsWith(`${id}.`));
  }
}
