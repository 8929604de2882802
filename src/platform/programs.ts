import path from 'node:path';
import which from 'which';

/**
 * Where a program that FreeCode starts unasked is installed. Windows, and a PATH with a relative entry, would
 * look in the working folder too, where a cloned project may have put a program of that name.
 */
export function findProgram(name: string, searchPath = process.env.PATH ?? ''): string | undefined {
  const folders = searchPath.split(path.delimiter).map((entry) => entry.replaceAll('"', ''));
  for (const folder of folders.filter((entry) => path.isAbsolute(entry))) {
    const found = which.sync(path.resolve(folder, name), { nothrow: true });
    if (found) return found;
  }
  return undefined;
}
