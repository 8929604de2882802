import { type MessagePort, Worker } from 'node:worker_threads';
import { assetPath } from '../platform/assets';
import type { IndexPlace } from './host';

/** Starts an index in a worker. It lives until its port is closed. */
export interface Opening {
  place: IndexPlace;
  port: MessagePort;
}

/** Left alone, V8 grows the worker's nursery to 48 MB while the tokenizer loads. */
const YOUNG_HEAP_MEGABYTES = 6;

/** Loading the tokenizer and the grammars takes a second, so a worker waits this long for another index. */
const LINGER_MILLISECONDS = 3_000;

let spare: Worker | undefined;
let lingering: NodeJS.Timeout | undefined;

function spawn(workerData: { isSpare: boolean }): Worker {
  const worker = new Worker(assetPath('context-worker.js'), {
    execArgv: [],
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MEGABYTES },
  });
  worker.unref();
  // A spare that fails is dropped. Its replacement fails where the engine can say why.
  return worker.on('error', () => {
    if (spare === worker) spare = undefined;
  });
}

/** Lets the next engine's worker load the tokenizer while the program itself still loads. */
export function warmUpWorker(): void {
  spare ??= spawn({ isSpare: true });
}

/** A worker that waits for an `Opening`. */
export function takeWorker(): Worker {
  const worker = spare ?? spawn({ isSpare: false });
  spare = undefined;
  clearTimeout(lingering);
  return worker;
}

/** For one whose index is closed. */
export async function returnWorker(worker: Worker): Promise<void> {
  if (spare) return void (await worker.terminate());
  worker.unref();
  spare = worker;
  lingering = setTimeout(() => {
    if (spare === worker) spare = undefined;
    void worker.terminate();
  }, LINGER_MILLISECONDS).unref();
}
