import { type PodSecret, ProblemError } from '@watch-and-learn/contracts';
import { Secret, TOTP, URI } from 'otpauth';

/** As long as the browser may take to find a field. */
const coveredMilliseconds = 90_000;
/** A code with less time left would be stale by the time its form is sent. */
const marginMilliseconds = 3000;
const shortestSeedBytes = 10;

export function isSeedAddress(value: string): boolean {
  return /^\s*otpauth:/i.test(value);
}

function parse(pasted: string): unknown {
  try {
    if (isSeedAddress(pasted)) return URI.parse(pasted.trim());
    return new TOTP({ secret: Secret.fromBase32(pasted.replace(/[\s-]/g, '')) });
  } catch {
    // The library's message would quote the seed.
    return undefined;
  }
}

export function readSeed(pasted: string): TOTP {
  const seed = parse(pasted);
  if (seed instanceof TOTP && seed.secret.bytes.length >= shortestSeedBytes && seed.digits <= 10) return seed;
  throw new ProblemError(
    'invalid_request',
    'value: is not the seed of time-based codes. Give the setup key that the site shows beside its QR code (16 or more of A to Z and 2 to 7), or its otpauth://totp/ address.',
  );
}

/** The ways in which sites show a seed. */
export function seedSpellings(pasted: string): string[] {
  const { base32 } = readSeed(pasted).secret;
  const grouped = base32.replace(/.{4}(?=.)/g, '$& ');
  return [pasted.trim(), ...[base32, grouped].flatMap((spelling) => [spelling, spelling.toLowerCase()])];
}

/** The codes of the next moments, so that the browser process can type a fresh one without having the seed. */
export function comingCodes(pasted: string, now: number): NonNullable<PodSecret['codes']> {
  const seed = readSeed(pasted);
  const period = seed.period * 1000;
  const first = -(now % period);
  return Array.from({ length: Math.ceil(coveredMilliseconds / period) + 2 }, (_, index) => {
    const from = first + index * period;
    const until = from + period - Math.min(marginMilliseconds, period / 2);
    return { value: seed.generate({ timestamp: now + from }), from, until };
  });
}
