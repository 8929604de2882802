import { parentPort, workerData } from 'node:worker_threads';
import { Channel } from './channel';
import type { Host } from './host';
import { ContextService, loadTokenizer } from './service';
import type { Opening } from './thread';

if (!parentPort) throw new Error('This bundle runs only as a worker thread.');

if (workerData.isSpare) void loadTokenizer();

parentPort.on('message', ({ place, port }: Opening) => {
  const channel: Channel<Host> = new Channel(port, () => service);
  const service = new ContextService(place, {
    listFiles: () => channel.call('listFiles'),
    withholdsAny: (paths) => channel.call('withholdsAny', paths),
    readSource: (path) => channel.call('readSource', path),
    editorSymbols: (path) => channel.call('editorSymbols', path),
    mask: (text, path) => channel.call('mask', text, path),
    // A listener's failure is no reason to stop indexing.
    report: (status) => void channel.call('report', status).catch(() => {}),
    warn: (message) => void channel.call('warn', message).catch(() => {}),
  });
});
