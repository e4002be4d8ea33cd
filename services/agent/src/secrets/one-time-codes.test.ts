import { expect, test } from 'vitest';
import { comingCodes, readSeed } from './one-time-codes.ts';

/** RFC 6238's key, which gives 94287082 at 59 s. */
const seed = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

test.each([
  [seed, '287082'],
  [' gezd gnbv gy3t qojq-gezd gnbv gy3t qojq\n', '287082'],
  [`otpauth://totp/Wiki:ann%40example.com?secret=${seed}&issuer=Wiki&digits=8`, '94287082'],
])('reads the seed %j', (pasted, code) => {
  expect(comingCodes(pasted, 59_000)[0]?.value).toBe(code);
});

test('a code that is about to change gives way to the next, which is not typed early', () => {
  const codes = comingCodes(seed, 59_000);
  expect(codes.find(({ until }) => until > 0)).toEqual({ value: '359152', from: 1000, until: 28_000 });
  expect(codes.at(-1)?.until).toBeGreaterThan(90_000);
});

test.each([
  '123456',
  'ABCDEF',
  'not base32 at all, 189!',
  `otpauth://hotp/a?secret=${seed}&counter=1`,
  'otpauth://totp/a',
])('refuses %j without quoting it', (pasted) => {
  expect(() => readSeed(pasted)).toThrow(/^value: is not the seed of time-based codes/);
});
