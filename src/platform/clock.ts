import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../domain/runtime';

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds, signal) =>
    setTimeout(Math.max(0, milliseconds), undefined, { signal }).catch(() => signal.throwIfAborted()),
};
