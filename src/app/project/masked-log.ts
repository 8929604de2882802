import type { Redactor } from '../../domain/policy';
import { Queue } from '../../domain/queue';
import type { Log } from '../../domain/runtime';

/** Lines keep their order, and one that cannot be masked is not written. */
export function maskedLog(log: Log, redactor: Redactor): Log {
  const queue = new Queue();
  const level = (name: keyof Log) => (message: string) => {
    queue.run(async () => log[name](await redactor.mask(message))).catch(() => {});
  };
  return { info: level('info'), warn: level('warn'), error: level('error') };
}
