import { cp } from 'node:fs/promises';
import path from 'node:path';
import { git } from '../../platform/git';
import { unlessMissing } from '../../platform/private-files';
import { type Updates, updateIndex } from './objects';
import { type Repository, withScratchFolder } from './repository';

export interface ScratchIndex {
  folder: string;
  /** Points git at this index. */
  env: { GIT_INDEX_FILE: string };
  /** What the index holds, before any hook has run. */
  tree: string;
}

/** What to put in place of the staged work: a commit's files, or none, and changes to them. */
export interface Replacement {
  parent: string | undefined;
  updates: Updates;
}

/** A commit is made from a copy of the index, so that one which fails leaves the user's as it was. */
export function withScratchIndex<T>(
  repository: Repository,
  replacement: Replacement | undefined,
  use: (index: ScratchIndex) => Promise<T>,
): Promise<T> {
  const { top, indexFile } = repository;
  return withScratchFolder(repository, async (folder) => {
    const env = { GIT_INDEX_FILE: path.join(folder, 'index') };
    // The copy knows the files' times and what a sparse checkout hides, so git need not read them all.
    await unlessMissing(cp(indexFile, env.GIT_INDEX_FILE, { preserveTimestamps: true }));
    if (replacement) {
      const files = replacement.parent ? ['--reset', replacement.parent] : ['--empty'];
      await git(top, ['read-tree', '--no-recurse-submodules', ...files], { env });
      await updateIndex(repository, replacement.updates, env);
    }
    return use({ folder, env, tree: (await git(top, ['write-tree'], { env })).trim() });
  });
}
