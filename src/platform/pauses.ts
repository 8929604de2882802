import { setImmediate } from 'node:timers/promises';

const ITEMS_BETWEEN_PAUSES = 200;

/** Synchronous calls are several times faster for many small files; the pauses keep the process responsive. */
export async function* withPauses<T>(items: Iterable<T>): AsyncGenerator<T> {
  let count = 0;
  for (const item of items) {
    if (++count % ITEMS_BETWEEN_PAUSES === 0) await setImmediate();
    yield item;
  }
}
