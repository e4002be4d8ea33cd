import ip from 'ipaddr.js';
import { expect, test } from 'vitest';
import { refusalOf, type AddressPolicy } from './address-policy.ts';

const closed: AddressPolicy = {
  ip,
  privateNetworks: 'closed',
  allowedNetworks: [],
  closedPorts: [3000],
  closedServices: [
    { address: '127.0.0.1', port: 6379 },
    { address: '10.0.0.7', port: 27017 },
  ],
  ownAddresses: ['192.168.1.5'],
};
const open: AddressPolicy = { ...closed, privateNetworks: 'open' };

test.each([
  '169.254.1.1',
  '::ffff:169.254.1.1',
  '64:ff9b::a9fe:101',
  'fe80::1',
  'fd00:ec2::1',
  '168.63.129.16',
  '192.0.0.192',
])('%s is closed whatever is allowed', (address) =>
  expect(refusalOf(address, 80, { ...open, allowedNetworks: ['0.0.0.0/0', '::/0'] })).toBe('link-local'),
);

test.each(['127.0.0.1', '127.9.9.9', '::1', '0.0.0.0', '::', '::ffff:127.0.0.1', '192.168.1.5'])(
  'on %s only the closed ports are closed',
  (address) => {
    expect(refusalOf(address, 3000, open)).toBe('own-service');
    expect(refusalOf(address, 3001, open)).toBeUndefined();
  },
);

test.each(['10.1.2.3', '172.16.0.1', '192.168.1.6', '100.64.0.1', 'fd12::1', '::ffff:10.1.2.3'])(
  '%s is private',
  (address) => {
    expect(refusalOf(address, 3000, closed)).toBe('private');
    expect(refusalOf(address, 3000, open)).toBeUndefined();
  },
);

test("a service's port is closed on every address of its machine, and on no other", () => {
  const isClosed = (address: string, port: number) => refusalOf(address, port, open) === 'own-service';
  expect(['::1', '127.0.0.9', '192.168.1.5', '10.0.0.7'].map((each) => isClosed(each, 6379))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(['10.0.0.7', '::ffff:10.0.0.7', '127.0.0.1'].map((each) => isClosed(each, 27017))).toEqual([
    true,
    true,
    false,
  ]);
});

test('allowed networks open just themselves', () => {
  const policy = { ...closed, allowedNetworks: ['10.1.0.0/16', 'fd12::/16'] };
  const verdicts = ['10.1.2.3', 'fd12::1', '10.2.0.1', '127.0.0.1'].map((address) => refusalOf(address, 80, policy));
  expect(verdicts).toEqual([undefined, undefined, 'private', 'private']);
});

test.each(['93.184.216.34', '2606:2800::1'])('%s is public', (address) => {
  expect(refusalOf(address, 3000, closed)).toBeUndefined();
});
