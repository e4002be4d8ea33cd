import ip from 'ipaddr.js';
import { describe, expect, test } from 'vitest';
import { parseSettings, Settings } from '../settings.ts';
import { isListed } from './hosts.ts';
import { domainRefusalOf, routeOf, type RoutePolicy } from './route.ts';

describe('lists of domains', () => {
  const listOf = (text: string) => parseSettings(Settings, { WL_NO_PROXY: text }).WL_NO_PROXY;

  test.each([
    ['example.com', 'example.com'],
    ['example.com', 'a.b.example.com'],
    ['Example.COM.', 'www.example.com'],
    ['example.com', 'WWW.example.com.'],
    ['example.com', 'example.com..'],
    ['*.example.com', 'example.com'],
    ['.example.com', 'a.example.com'],
    ['bücher.example', 'shop.xn--bcher-kva.example'],
    ['xn--bcher-kva.example', 'BÜCHER.example'],
    ['intranet', 'intranet'],
    ['10.0.0.1', '::ffff:a00:1'],
    ['10.0.0.1', '167772161'],
    ['[fd12:0::1]', 'fd12::1'],
    ['FD12::1', 'fd12:0:0::1'],
    ['10.0.0.0/8', '10.2.3.4'],
  ])('%s covers %s', (entry, host) => expect(isListed(ip, host, listOf(entry))).toBe(true));

  test.each([
    ['example.com', 'notexample.com'],
    ['example.com', 'example.com.evil.example'],
    ['www.example.com', 'example.com'],
    ['bücher.example', 'bucher.example'],
    ['0.0.1', '10.0.0.1'],
    ['10.0.0.1', '10.0.0.1.example'],
    ['10.0.0.0/8', 'ten.example'],
  ])('%s does not cover %s', (entry, host) => expect(isListed(ip, host, listOf(entry))).toBe(false));

  test.each([
    'https://example.com',
    'example.com:443',
    'example.com/path',
    '*',
    'a*.example.com',
    '.',
    'a@b',
    '1.2.3.999',
  ])('%s is refused as a setting', (entry) =>
    expect(() => parseSettings(Settings, { WL_DENIED_DOMAINS: entry })).toThrow('Expected domains'),
  );

  test('denied wins, and a list of allowed domains closes addresses too', () => {
    const policy = { ip, allowedDomains: ['example.com'], deniedDomains: ['hr.example.com'] };
    const verdicts = ['example.com', 'a.hr.example.com', 'example.org', '93.184.216.34'].map((host) =>
      domainRefusalOf(host, policy),
    );
    expect(verdicts).toEqual([undefined, 'denied', 'not-allowed', 'not-allowed']);
    expect(domainRefusalOf('example.org', { ...policy, allowedDomains: [] })).toBeUndefined();
  });
});

describe('routes', () => {
  const direct: RoutePolicy = {
    ip,
    ...{ privateNetworks: 'closed', allowedNetworks: ['10.1.0.0/16', '127.0.0.0/8'], ownAddresses: [] },
    ...{ closedPorts: [], closedServices: [], allowedDomains: [], deniedDomains: ['93.184.216.99'] },
  };
  const proxied = { ...direct, proxy: { except: ['corp.example', '10.1.2.0/24'] } };
  const [outside, inside] = ['93.184.216.34', '10.9.9.9'];
  const route = (policy: RoutePolicy, addresses: string[], host = 'site.example') =>
    routeOf({ host, port: 443 }, addresses, policy);

  test('a direct connection goes only to the addresses that pass', () => {
    expect(route(direct, [inside, outside])).toEqual({ way: 'direct', addresses: [outside] });
    expect(route(direct, [inside])).toEqual({ way: 'closed', refusal: 'private' });
    expect(route(direct, ['93.184.216.99'])).toEqual({ way: 'closed', refusal: 'denied' });
    expect(route(direct, [])).toEqual({ way: 'unresolved' });
  });

  test('the proxy gets a name only if none of its known addresses is closed', () => {
    expect(route(proxied, [outside])).toEqual({ way: 'proxy' });
    expect(route(proxied, [])).toEqual({ way: 'proxy' });
    expect(route(proxied, [outside, inside])).toEqual({ way: 'closed', refusal: 'private' });
    expect(route(proxied, ['169.254.1.1'])).toEqual({ way: 'closed', refusal: 'link-local' });
  });

  test('loopback and the exceptions go past the proxy, but not past the guard', () => {
    expect(route(proxied, ['127.0.0.1']).way).toBe('direct');
    expect(route(proxied, ['10.1.2.3']).way).toBe('direct');
    expect(route(proxied, [outside], 'wiki.corp.example').way).toBe('direct');
    expect(route(proxied, [inside], 'wiki.corp.example').way).toBe('closed');
    expect(route(proxied, [], 'wiki.corp.example').way).toBe('unresolved');
  });
});

test('a wrong proxy address is not repeated, since it may hold a password', () => {
  expect(() => parseSettings(Settings, { WL_OUTBOUND_PROXY: 'socks5://ann:hunter2@proxy' })).toThrow(
    /^WL_OUTBOUND_PROXY is wrong\./,
  );
});
