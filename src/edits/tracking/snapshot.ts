import path from 'node:path';
import { isSecretFile } from '../../domain/secret-files';
import { hashOf } from '../../platform/hash';
import { withPauses } from '../../platform/pauses';
import { type Disk, readIfAble } from './disk';
import type { Survey } from './survey';
import type { StoredWatch, WatchFiles } from './watch-files';

const BUDGET_BYTES = { onDisk: 200 * 2 ** 20, inMemory: 32 * 2 ** 20 };

export interface Snapshot extends Pick<StoredWatch, 'repositories' | 'files' | 'ignored' | 'ignoredFolders'> {
  /** By hash. Secret and ignored files reach FreeCode's folder only if the command changes them. */
  inMemory: Map<string, Buffer>;
}

/** Copies what git cannot give back, the smallest files first, as far as the budget goes. */
export async function takeSnapshot(survey: Survey, disk: Disk, watches: WatchFiles): Promise<Snapshot> {
  const files: StoredWatch['files'] = {};
  for await (const file of withPauses([...survey.loose, ...survey.ignored]))
    files[file] = disk.see(file) ?? null;
  const onDisk = await watches.copyNames();
  const inMemory = new Map<string, Buffer>();
  const used = { onDisk: 0, inMemory: 0 };
  const bySize = Object.entries(files).sort(([, a], [, b]) => (a?.size ?? 0) - (b?.size ?? 0));
  for await (const [file, seen] of withPauses(bySize)) {
    const place =
      survey.ignored.has(file) || isSecretFile(file.replaceAll(path.sep, '/')) ? 'inMemory' : 'onDisk';
    if (!seen?.hash || onDisk.has(seen.hash)) continue;
    used[place] += seen.size;
    const bytes = used[place] <= BUDGET_BYTES[place] ? readIfAble(file) : undefined;
    // It may have been written since it was seen.
    const hash = bytes && hashOf(bytes);
    if (!bytes || !hash) continue;
    files[file] = { ...seen, hash };
    if (place === 'inMemory') inMemory.set(hash, bytes);
    else watches.writeCopy(hash, bytes);
  }
  const { repositories, ignoredFolders } = survey;
  return { repositories, files, ignored: [...survey.ignored], ignoredFolders, inMemory };
}
