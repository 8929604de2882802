import { parentPort, workerData } from 'node:worker_threads';
import { Channel } from './channel';
import type { Host } from './host';
import { ContextService } from './service';

if (!parentPort) throw new Error('This bundle runs only as a worker thread.');

const channel: Channel<Host> = new Channel(parentPort, () => service);
const service = new ContextService(workerData, {
  listFiles: () => channel.call('listFiles'),
  readSource: (path) => channel.call('readSource', path),
  mask: (text, path) => channel.call('mask', text, path),
  // A listener's failure is no reason to stop indexing.
  report: (status) => void channel.call('report', status).catch(() => {}),
  warn: (message) => void channel.call('warn', message).catch(() => {}),
});
