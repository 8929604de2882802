import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError } from '../../domain/errors';
import { git } from '../../platform/git';
import { unlessMissing } from '../../platform/private-files';
import type { CommitOptions } from './commit';
import { stagedByHook, watchHooks } from './hooks';
import { readTree, updatesBetween } from './objects';
import type { Draft, PlannedFile } from './plan';
import { type Repository, settingsAsVariables } from './repository';
import type { ScratchIndex } from './scratch-index';

interface SideCommit extends CommitOptions {
  index: ScratchIndex;
  parent: string;
  files: PlannedFile[];
}

/** Commits on `parent`, with hooks and signing, and moves none of the user's refs. Gives the commit's id. */
export async function commitAside(draft: Draft, request: SideCommit): Promise<string> {
  const { repository } = draft;
  const { top } = repository;
  const { index, parent, files, message, signal } = request;
  const findForeign = await watchHooks(draft, index, files);
  const env = { ...request.env, ...(await detachAt(repository, index, parent)) };
  await git(top, ['commit', '--file=-'], { input: message, env, signal });
  const [commit = '', ...parents] = (await git(top, ['rev-parse', 'HEAD', 'HEAD^@'], { env }))
    .trim()
    .split('\n');
  if (parents.join() !== parent) {
    throw new FreeCodeError('conflict', 'A git hook made a commit of its own, so nothing was pushed.');
  }
  const byHooks = updatesBetween(await readTree(repository, index.tree), await readTree(repository, commit));
  // A file that a hook generates may be made from the user's work, and a push cannot be taken back.
  const planned = new Set(files.map(({ name }) => name));
  const unplanned = [...byHooks.keys()].filter((name) => !planned.has(name));
  const foreign = unplanned.length > 0 ? unplanned : await findForeign(byHooks);
  if (foreign.length > 0) throw stagedByHook(repository, foreign, 'nothing was pushed');
  return commit;
}

/** Lays the scratch folder out like a linked worktree: its own HEAD and index, and all else in common. */
async function detachAt({ top, gitFolder, commonFolder }: Repository, index: ScratchIndex, parent: string) {
  const inScratch = (name: string) => path.join(index.folder, name);
  // The shared half of a split index would be looked for in the scratch folder.
  await git(top, ['update-index', '--no-split-index'], { env: index.env });
  await writeFile(inScratch('commondir'), `${commonFolder}\n`);
  await writeFile(inScratch('HEAD'), `${parent}\n`);
  await unlessMissing(copyFile(path.join(gitFolder, 'config.worktree'), inScratch('config.worktree')));
  // Housekeeping would go on in the background after the folder is gone.
  const settings = settingsAsVariables([
    ['maintenance.auto', 'false'],
    ['gc.auto', '0'],
  ]);
  const env = { ...settings, ...index.env, GIT_DIR: index.folder, GIT_WORK_TREE: top };
  // A repository with a reftable keeps HEAD there, and does not read the file.
  await mkdir(inScratch('reftable'));
  await git(top, ['update-ref', '--no-deref', 'HEAD', parent], { env });
  return env;
}
