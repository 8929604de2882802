import type { RecordedWork } from '../../domain/changes';
import { FreeCodeError, messageOf } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import { type GitOptions, git } from '../../platform/git';
import { stagedByHook, watchHooks } from './hooks';
import { type Entries, readIndex, readTree, updatesBetween } from './objects';
import { type Choice, chosenFiles, type PlannedFile, type PublishPlan, planOn } from './plan';
import {
  openRepository,
  pathOf,
  type Repository,
  refuseDuringOperation,
  refuseLockedIndex,
  resolveRef,
} from './repository';
import { type ScratchIndex, withScratchIndex } from './scratch-index';
import { type Committed, catchUpIndex } from './user-index';

export interface CommitPlan extends PublishPlan {
  /** HEAD when the plan was made. Undefined before the first commit. */
  parent: string | undefined;
}

export interface CommitOptions extends Pick<GitOptions, 'env' | 'signal'> {
  message: string;
}

export interface Commit {
  /** Abbreviated. */
  id: string;
  paths: string[];
  /** Files that the repository's hooks changed in the commit, or added to it. */
  hookChanged: string[];
}

export async function planCommit(folder: string, work: RecordedWork): Promise<CommitPlan> {
  const repository = await openRepository(folder);
  await refuseUnfinishedWork(repository);
  const parent = await resolveRef(repository, 'HEAD');
  return { ...(await planOn(repository, await readTree(repository, parent), work)), parent };
}

/** Undefined if the choice leaves nothing to commit. */
export function commitPlan(plan: CommitPlan, options: CommitOptions & Choice): Promise<Commit | undefined> {
  return commitFiles(plan, chosenFiles(plan.draft, options), options);
}

export async function commitFiles(
  { draft, parent }: CommitPlan,
  files: PlannedFile[],
  options: CommitOptions,
): Promise<Commit | undefined> {
  if (files.length === 0) return undefined;
  const { repository, base, contents } = draft;
  await refuseUnfinishedWork(repository);
  const updates = await contents.store(files);
  return withScratchIndex(repository, { parent, updates }, async (index) => {
    const intended = await readTree(repository, index.tree);
    // A clean filter may have taken out all that differed.
    if (updatesBetween(base, intended).size === 0) return undefined;
    const findForeign = await watchHooks(draft, index, files);
    const commit = await commitIndex(repository, index, parent, options);
    const after = await readTree(repository, commit);
    const byHooks = updatesBetween(intended, after);
    const foreign = await findForeign(byHooks);
    if (foreign.length > 0) {
      await git(repository.top, ['update-ref', ...(parent ? ['HEAD', parent] : ['-d', 'HEAD']), commit]);
      throw stagedByHook(repository, foreign, 'the commit was taken back');
    }
    const task = { draft, files: files.filter(({ name, whole }) => !whole && !byHooks.has(name)) };
    return {
      id: await finish(repository, { before: base, after, task }),
      paths: pathsBetween(repository, base, after),
      hookChanged: pathsBetween(repository, intended, after),
    };
  });
}

/** Commits the index as it is, which may conclude a merge. */
export async function commitWholeIndex(repository: Repository, options: CommitOptions): Promise<Commit> {
  await refuseConflicts(repository);
  const parent = await resolveRef(repository, 'HEAD');
  return withScratchIndex(repository, undefined, async (index) => {
    const before = await readTree(repository, index.tree);
    const base = await readTree(repository, parent);
    const changes = updatesBetween(base, before);
    const secret = [...changes.keys()].find((name) => changes.get(name) && isSecretFile(name));
    if (secret) {
      const advice = 'Name the files to commit, or leave the commit to the user.';
      throw new FreeCodeError(
        'usage',
        `${pathOf(repository, secret)} is staged, and is a secret file. ${advice}`,
      );
    }
    const after = await readTree(repository, await commitIndex(repository, index, parent, options));
    return {
      id: await finish(repository, { before, after }),
      paths: pathsBetween(repository, base, after),
      hookChanged: pathsBetween(repository, before, after),
    };
  });
}

function pathsBetween(repository: Repository, before: Entries, after: Entries): string[] {
  return [...updatesBetween(before, after).keys()].map((name) => pathOf(repository, name));
}

async function refuseUnfinishedWork(repository: Repository): Promise<void> {
  refuseDuringOperation(repository);
  await refuseConflicts(repository);
}

async function refuseConflicts(repository: Repository): Promise<void> {
  const [name] = (await readIndex(repository)).unmerged;
  if (name) {
    throw new FreeCodeError(
      'conflict',
      `${pathOf(repository, name)} has conflicts. Resolve them, then commit.`,
    );
  }
}

async function commitIndex(
  repository: Repository,
  index: ScratchIndex,
  parent: string | undefined,
  { message, env, signal }: CommitOptions,
): Promise<string> {
  refuseLockedIndex(repository);
  const hasMoved = async () => (await resolveRef(repository, 'HEAD')) !== parent;
  // On top of another commit, this index would take back what that commit changed.
  if (await hasMoved()) {
    throw new FreeCodeError(
      'conflict',
      'HEAD has moved since the commit was prepared. Nothing was committed; try again.',
    );
  }
  try {
    await git(repository.top, ['commit', '--file=-'], {
      input: message,
      env: { ...env, ...index.env },
      signal,
    });
  } catch (error) {
    // Stopped during a post-commit hook, the commit stands, and the index has to follow it.
    if (!signal?.aborted || !(await hasMoved())) throw error;
  }
  return (await git(repository.top, ['rev-parse', 'HEAD'])).trim();
}

async function finish(repository: Repository, committed: Committed): Promise<string> {
  const id = (await git(repository.top, ['rev-parse', '--short', 'HEAD'])).trim();
  await catchUpIndex(repository, committed).catch((cause: unknown) => {
    const advice = 'It still has the earlier versions of the committed files: run `git reset` on them.';
    const message = `Committed as ${id}, but the index was not updated. ${advice} (${messageOf(cause)})`;
    throw new FreeCodeError('unavailable', message, { cause });
  });
  return id;
}
