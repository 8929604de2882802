// Preloaded into every thread of the CLI. On SIGUSR2 each collects its garbage and prints what is still held.
const { writeSync } = require('node:fs');
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const { BroadcastChannel, isMainThread } = require('node:worker_threads');

const channel = new BroadcastChannel('retention');
channel.unref();

function retainedBytes() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  // The second pass frees what the first one's finalisers let go of.
  collect();
  collect();
  // `external` holds buffers and WebAssembly memory.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

if (isMainThread) {
  process.on('SIGUSR2', () => channel.postMessage('measure'));
  channel.onmessage = ({ data }) => writeSync(2, `retained ${retainedBytes()} ${data}\n`);
} else channel.onmessage = () => channel.postMessage(retainedBytes());
