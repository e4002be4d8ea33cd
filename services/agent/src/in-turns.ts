import { setImmediate as nextTurn } from 'node:timers/promises';

const millisecondsPerTurn = 10;

/** Lets other requests be served during a long loop. Awaiting SQLite does not, since it answers at once. */
export async function* inTurns<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncGenerator<Item> {
  let since = performance.now();
  for await (const item of items) {
    yield item;
    if (performance.now() - since < millisecondsPerTurn) continue;
    await nextTurn();
    since = performance.now();
  }
}
