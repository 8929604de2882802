import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/**
 * Node copies on write on Linux but never on macOS, whose own `cp` can. False if `copy` is not a whole copy of
 * `folder`. Links are copied as they are.
 */
export async function cloneFolder(folder: string, copy: string): Promise<boolean> {
  if (process.platform !== 'darwin') return false;
  // It fails on a file that it may not read and, in older versions, between volumes.
  return promisify(execFile)('/bin/cp', ['-cpRP', folder, copy]).then(
    () => true,
    () => false,
  );
}
