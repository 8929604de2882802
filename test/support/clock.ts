import { setImmediate } from 'node:timers/promises';

/**
 * A Clock that moves only when told to. Sleeps of at most `skipsUpTo` milliseconds pass by themselves,
 * which lets polling code run through its waits while longer time limits stay put.
 */
export function fakeClock({ start = Date.UTC(2030, 0, 15, 12), skipsUpTo = 0 } = {}) {
  let time = start;
  const sleepers = new Set<{ until: number; wake: () => void }>();

  function advance(milliseconds: number) {
    time += milliseconds;
    const due = [...sleepers].filter(({ until }) => until <= time).sort((a, b) => a.until - b.until);
    for (const { wake } of due) wake();
  }

  return {
    now: () => time,
    advance,
    sleeping: () => sleepers.size,
    sleep: (milliseconds: number, signal: AbortSignal) =>
      new Promise<void>((resolve, reject) => {
        signal.throwIfAborted();
        const wake = () => {
          sleepers.delete(sleeper);
          signal.removeEventListener('abort', wake);
          if (signal.aborted) reject(signal.reason);
          else resolve();
        };
        const sleeper = { until: time + milliseconds, wake };
        sleepers.add(sleeper);
        signal.addEventListener('abort', wake);
        if (milliseconds > skipsUpTo) return;
        void setImmediate().then(() => sleepers.has(sleeper) && advance(Math.max(0, sleeper.until - time)));
      }),
  };
}
