import { expect, test } from 'vitest';
import { faultsIn, type Findings } from './verdict.ts';

const sound: Findings = {
  sessions: [{ id: 's', status: 'ended' }],
  runs: [{ id: 'r', status: 'succeeded', text: 'Go to http://127.0.0.1:1/cart/7 and click Pay' }],
  payments: new Map([[7, 1]]),
  leftovers: [],
  mebibytes: [50, 70, 100, 104, 98, 108],
};

test('a sound soak has no faults', () => expect(faultsIn(sound)).toEqual([]));

test.each<[Partial<Findings>, string]>([
  [{ sessions: [{ id: 's', status: 'ready' }] }, 'Session s is ready.'],
  [{ runs: [{ id: 'r', status: 'waiting', text: '' }] }, 'Run r is waiting.'],
  [{ payments: new Map([[7, 2]]) }, 'Order 7 was paid 2 times.'],
  [{ payments: new Map() }, 'Run r succeeded, and paid nothing.'],
  [{ leftovers: ['wl-x'] }, 'Left over: wl-x.'],
  [{ mebibytes: [50, 70, 100, 100, 120, 120] }, 'Memory grew from 100 to 120 MiB.'],
  [{ runs: [] }, 'Only 0 runs succeeded.'],
])('%o is a fault', (change, fault) => expect(faultsIn({ ...sound, ...change })).toContain(fault));
