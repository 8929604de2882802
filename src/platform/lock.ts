import path from 'node:path';
import lockfile from 'proper-lockfile';
import { FreeCodeError, hasCode } from '../domain/errors';
import { makePrivateFolder } from './private-files';

/** A holder refreshes its lock, so one this old belongs to a process that died. */
const STALE_MILLISECONDS = 5_000;
const RETRIES = { retries: 1_200, factor: 1.3, minTimeout: 3, maxTimeout: 50, randomize: true };

/** Runs `work` while no other process or call holds the lock named by `file`. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await makePrivateFolder(path.dirname(file));
  const release = await lockfile
    .lock(file, { realpath: false, stale: STALE_MILLISECONDS, retries: RETRIES, onCompromised: () => {} })
    .catch((error: unknown) => {
      if (!hasCode(error, 'ELOCKED')) throw error;
      throw new FreeCodeError('busy', `Another FreeCode process is holding ${file}. Try again.`);
    });
  try {
    return await work();
  } finally {
    // A lock that was taken over while this process slept is no longer ours to release.
    await release().catch(() => {});
  }
}
