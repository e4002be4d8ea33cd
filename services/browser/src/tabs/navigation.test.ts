import { expect, test } from 'vitest';
import { webAddress } from './navigation.ts';

test.each([
  ['example.com/a?b', 'https://example.com/a?b'],
  ['example.com:8443', 'https://example.com:8443/'],
  [' localhost:8080/wiki ', 'http://localhost:8080/wiki'],
  ['10.0.0.5', 'http://10.0.0.5/'],
  ['HTTP://Example.com', 'http://example.com/'],
])('%s opens %s', (given, href) => expect(webAddress(given).href).toBe(href));

test.each([
  'file:///etc',
  'view-source:http://a',
  'javascript:void(0)',
  'data:text/html,a',
  'about:blank',
  'two words',
  '',
])('%j is refused', (given) => expect(() => webAddress(given)).toThrow(/Only http and https|not a web address/));
