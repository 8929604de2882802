// FreeCode 0.1.0 made each sandbox a worktree of the user's repository.
import { readdir, readFile, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { readIfPresent, unlessMissing, writePrivateFile } from '../../platform/private-files';
import { statIfPresent } from './baseline';
import { linesOf, tryGit } from './git';
import type { Layout } from './layout';
import { realPathOf } from './mirror';
import { inRepository, linkTo, makeRepository } from './repository';

/** Gives a worktree a repository of its own, with the same HEAD and index. Its files are not touched. */
export async function leaveWorktree(layout: Layout, top: string): Promise<void> {
  const { tree, home } = layout;
  const link = path.join(tree, '.git');
  const info = statIfPresent(link);
  const isOwn = info?.isDirectory() || (info && (await readFile(link, 'utf8')) === linkTo(layout));
  if (!isOwn) {
    // This fails if the user's repository has forgotten the worktree.
    const index = await tryGit(tree, ['ls-files', '--stage', '-z'], {
      env: { GIT_CEILING_DIRECTORIES: home },
    });
    await makeRepository(layout, index === undefined ? top : tree, top);
    if (index !== undefined) {
      await inRepository(layout, ['read-tree', '--empty']);
      await inRepository(layout, ['update-index', '-z', '--index-info'], index);
      await keepOwnObjects(layout);
    }
    await writePrivateFile(link, linkTo(layout));
  }
  await forgetWorktree(top, tree);
}

/** Only the registration keeps the user's `git gc` from dropping what was committed or staged in the worktree. */
async function keepOwnObjects(layout: Layout): Promise<void> {
  const unshared = ['--indexed-objects', 'HEAD', '--not', '--branches', '--remotes'];
  const own = await inRepository(layout, ['rev-list', '--objects', '--missing=allow-any', ...unshared]);
  const pack = path.join(layout.repository, 'objects/pack/pack');
  if (own) await inRepository(layout, ['pack-objects', '-q', pack], own);
}

/** `git worktree remove` would delete the files, and `git worktree prune` the user's own stale worktrees. */
export async function forgetWorktree(project: string, tree: string): Promise<void> {
  const [place] = linesOf(await tryGit(project, ['rev-parse', '--git-path', 'worktrees']));
  if (!place) return;
  const registry = path.resolve(project, place);
  const names = (await unlessMissing(readdir(registry))) ?? [];
  for (const registration of names.map((name) => path.join(registry, name))) {
    const link = (await readIfPresent(path.join(registration, 'gitdir')))?.toString().trim();
    if (!link || path.relative(realPathOf(path.resolve(registration, link, '..')), tree) !== '') continue;
    await rm(registration, { recursive: true, force: true, maxRetries: 5 });
    if (names.length === 1) await rmdir(registry);
  }
}
