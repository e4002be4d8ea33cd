import { expect, test } from 'vitest';
import { serviceAddresses } from './service-addresses.ts';

test.each([
  [{}, []],
  [{ MONGODB_URI: 'mongodb://localhost', REDIS_URL: 'redis://:p@ss@[::1]' }, ['localhost:27017', '[::1]:6379']],
  [
    { MONGODB_URI: 'mongodb://ann:secret@a:1,b/db?appName=x@y', REDIS_URL: 'rediss://c:2/0' },
    ['a:1', 'b:27017', 'c:2'],
  ],
  [{ MONGODB_URI: 'mongodb://%2Ftmp%2Fmongo.sock' }, []],
])('the services of %j', (settings, expected) => expect(serviceAddresses(settings)).toEqual(expected));
