import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { tempFolder } from '../support/project';

/** A project on disk after `changed` was written over `files`. Null deletes a file. */
export async function written(files, changed) {
  const now = Object.entries({ ...files, ...changed }).filter(([, text]) => text !== null);
  const changes = Object.entries<string | null>(changed).map(([path, after]) => ({
    path,
    before: files[path] ?? null,
    after,
    flags: [],
  }));
  return [changes, await openNodeWorkspace([tempFolder(Object.fromEntries(now))])] as const;
}
