import { Worker } from 'node:worker_threads';
import { assetPath } from '../platform/assets';

/** Left alone, V8 grows the worker's nursery to 48 MB while the tokenizer loads. */
const YOUNG_HEAP_MEGABYTES = 6;

let spare: Worker | undefined;

function spawn(): Worker {
  const worker = new Worker(assetPath('context-worker.js'), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MEGABYTES },
  });
  worker.unref();
  return worker;
}

/** Lets the next engine's worker load the tokenizer while the program itself still loads. */
export function warmUpWorker(): void {
  // One that fails is dropped. Its replacement fails where the engine can say why.
  spare ??= spawn().once('error', () => (spare = undefined));
}

/** A worker that waits to be told its `IndexPlace`. */
export function takeWorker(): Worker {
  const worker = spare ?? spawn();
  spare = undefined;
  return worker;
}
