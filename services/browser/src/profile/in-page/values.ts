/** JSON's own simple values stand for themselves. Everything else is `[kind, ...parts]`. */
export type Encoded = string | number | boolean | null | Encoded[];

export interface Codec {
  /**
   * Returns at once, since a transaction would not outlast a wait: the result is whole once `tally.pending` are done.
   * Throws if the value cannot be copied, or `tally.room` runs out.
   */
  encode: (value: unknown, tally: Tally) => Encoded;
  decode: (encoded: Encoded) => Promise<unknown>;
}

export interface Tally {
  room: number;
  pending: (() => Promise<unknown>)[];
}

/** Between what IndexedDB can hold and JSON. Runs in a page, so it uses nothing outside itself. */
export function makeCodec(): Codec {
  const toText = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const toBytes = (text: unknown): ArrayBuffer => Uint8Array.from(atob(text as string), (c) => c.charCodeAt(0)).buffer;

  function encode(value: unknown, tally: Tally): Encoded {
    const spend = (size: number): void => {
      if ((tally.room -= size) < 0) throw new RangeError('It is too large.');
    };
    const all = (values: Iterable<unknown>): Encoded[] => Array.from(values, (each) => encode(each, tally));
    const endingWith = (start: Encoded[], last: () => Promise<string>): Encoded => {
      tally.pending.push(async () => start.push(await last()));
      return start;
    };

    spend(typeof value === 'string' ? value.length + 3 : 4);
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number') return Number.isFinite(value) ? value : ['Number', String(value)];
    if (typeof value === 'bigint') return ['BigInt', String(value)];
    if (value === undefined) return ['undefined'];
    if (value instanceof Date) return ['Date', ...all([value.getTime()])];
    if (value instanceof RegExp) return ['RegExp', ...all([value.source, value.flags])];
    if (Array.isArray(value)) return ['Array', ...all(value)];
    if (value instanceof Set) return ['Set', ...all(value)];
    if (value instanceof Map) return ['Map', ...all([...value].flat())];
    if (value instanceof ArrayBuffer) {
      spend(value.byteLength);
      return ['ArrayBuffer', toText(new Uint8Array(value))];
    }
    if (ArrayBuffer.isView(value)) {
      const bytes = value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength);
      return ['View', value.constructor.name, encode(bytes, tally)];
    }
    if (value instanceof Blob) {
      spend(value.size);
      const start = value instanceof File ? ['File', value.name, value.lastModified] : ['Blob'];
      return endingWith([...start, value.type], async () => toText(new Uint8Array(await value.arrayBuffer())));
    }
    if (isSecureContext && value instanceof CryptoKey) {
      const start = ['CryptoKey', ...all([value.algorithm, value.usages])];
      return endingWith(start, async () => JSON.stringify(await crypto.subtle.exportKey('jwk', value)));
    }
    if (Object.getPrototypeOf(value) === Object.prototype) return ['Object', ...all(Object.entries(value).flat())];
    throw new TypeError('It cannot be copied.');
  }

  const pairs = (parts: unknown[]): [unknown, unknown][] =>
    Array.from({ length: parts.length / 2 }, (_, index) => [parts[2 * index], parts[2 * index + 1]]);
  const makers: Record<string, (parts: never) => unknown> = {
    undefined: () => undefined,
    Number: ([text]: [string]) => Number(text),
    BigInt: ([text]: [string]) => BigInt(text),
    Date: ([time]: [number]) => new Date(time),
    RegExp: ([source, flags]: [string, string]) => new RegExp(source, flags),
    Array: (parts: unknown[]) => parts,
    Set: (parts: unknown[]) => new Set(parts),
    Map: (parts: unknown[]) => new Map(pairs(parts)),
    Object: (parts: unknown[]) => Object.fromEntries(pairs(parts) as [string, unknown][]),
    ArrayBuffer: ([text]: [string]) => toBytes(text),
    View: ([name, buffer]: ['Uint8Array', ArrayBuffer]) => new globalThis[name](buffer),
    Blob: ([type, text]: [string, string]) => new Blob([toBytes(text)], { type }),
    File: ([name, lastModified, type, text]: [string, number, string, string]) =>
      new File([toBytes(text)], name, { type, lastModified }),
    CryptoKey: ([algorithm, usages, jwk]: [Algorithm, KeyUsage[], string]) =>
      crypto.subtle.importKey('jwk', JSON.parse(jwk) as JsonWebKey, algorithm, true, usages),
  };

  async function decode(encoded: Encoded): Promise<unknown> {
    if (!Array.isArray(encoded)) return encoded;
    const [kind, ...parts] = encoded;
    return makers[kind as string]!((await Promise.all(parts.map(decode))) as never);
  }

  return { encode, decode };
}
