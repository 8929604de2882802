import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { FreeCodeError, hasCode } from '../../domain/errors';
import { withLock } from '../../platform/lock';
import { explainFailure } from './failure';
import { describePython, findOutsidePython, usesPython } from './interpreter';
import type { Layout } from './layout';
import type { Manifest } from './manifest';
import { Mirror } from './mirror';
import { makeOverlay } from './overlay';
import { PackageCopy } from './packages';
import { leaveWorktree } from './worktree';

/** Calls take turns, across processes too, and each goes on where the last one stopped. */
export function makeReady(layout: Layout, manifest: Manifest, signal: AbortSignal): Promise<void> {
  function throwIfStopped(): void {
    signal.throwIfAborted();
    // Discarding removes the manifest first, and then waits for the lock.
    if (!existsSync(layout.manifest)) throw new FreeCodeError('not-found', 'The sandbox was discarded.');
  }
  function isReady(): boolean {
    throwIfStopped();
    return existsSync(layout.ready);
  }
  async function takeTurns(): Promise<void> {
    while (!isReady()) {
      try {
        await withLock(layout.lock, async () => isReady() || prepare(layout, manifest, throwIfStopped));
      } catch (error) {
        throwIfStopped();
        // A large copy outlasts the patience of the lock.
        if (!hasCode(error, 'busy')) throw explainFailure(error, layout, 'copy the installed packages');
      }
    }
  }
  return new Promise((resolve, reject) => {
    // Waiting for another call's turn to end cannot be interrupted, but the caller need not wait with it.
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    takeTurns()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

async function prepare(layout: Layout, manifest: Manifest, throwIfStopped: () => void): Promise<void> {
  const mirror = new Mirror(manifest.top, layout.tree, manifest.shared);
  const packages = new PackageCopy(mirror, layout.copying, throwIfStopped);
  if (manifest.standalone) await packages.addMissing(manifest.shared);
  else {
    await leaveWorktree(layout, manifest.top);
    await packages.replaceLinks(manifest.shared);
  }
  const python = usesPython(manifest.files) && findOutsidePython(mirror, manifest.python);
  const base = python && (await describePython(python, manifest.top));
  if (base) await makeOverlay(layout.overlay, base);
  throwIfStopped();
  await writeFile(layout.ready, '');
}
