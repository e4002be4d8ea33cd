import type { Settings } from '@watch-and-learn/contracts';

/** Not a URL's host: MongoDB's address may name several. */
function hostsIn(address: string | undefined, usualPort: number): string[] {
  const hosts = /^\w+:\/\/(?:[^/?]*@)?([^/?]+)/.exec(address ?? '')?.[1]?.split(',') ?? [];
  return hosts
    .map((host) => (/:\d+$/.test(host) ? host : `${host}:${usualPort}`))
    .filter((host) => URL.canParse(`http://${host}`));
}

/** Where the store and the bus listen, as `HOST:PORT`, without their passwords. */
export function serviceAddresses({ MONGODB_URI, REDIS_URL }: Pick<Settings, 'MONGODB_URI' | 'REDIS_URL'>): string[] {
  return [...hostsIn(MONGODB_URI, 27017), ...hostsIn(REDIS_URL, 6379)];
}
