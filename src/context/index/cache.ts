import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { hashOf } from '../../platform/hash';
import { unlessMissing, writePrivateFile } from '../../platform/private-files';
import type { IndexPlace } from '../host';
import type { FileRecord } from './project-index';

/** Raise it whenever the same file would give another record. */
const FORMAT = 10;
const SUFFIX = '.index';
const PROJECTS_KEPT = 30;

function cacheFile({ roots, cacheFolder }: IndexPlace): string {
  return join(cacheFolder, hashOf(JSON.stringify([FORMAT, roots])) + SUFFIX);
}

/** A cache that is missing or damaged is an empty one. */
export async function loadRecords(place: IndexPlace): Promise<Map<string, FileRecord>> {
  try {
    return new Map(deserialize(await readFile(cacheFile(place))));
  } catch {
    return new Map();
  }
}

export async function saveRecords(place: IndexPlace, records: Map<string, FileRecord>): Promise<void> {
  await writePrivateFile(cacheFile(place), serialize(records));
  const names = (await readdir(place.cacheFolder)).filter((name) => name.endsWith(SUFFIX));
  const caches = await Promise.all(
    names.map(async (name) => {
      const file = join(place.cacheFolder, name);
      return { file, modified: (await unlessMissing(stat(file)))?.mtimeMs ?? 0 };
    }),
  );
  const stale = caches.sort((a, b) => b.modified - a.modified).slice(PROJECTS_KEPT);
  await Promise.all(stale.map(({ file }) => rm(file, { force: true })));
}
