import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { RecordedWork } from '../../domain/changes';
import { FreeCodeError } from '../../domain/errors';
import { git } from '../../platform/git';
import { unlessMissing } from '../../platform/private-files';
import { relativeInside } from '../../platform/workspace/locate';
import { type Commit, type CommitOptions, commitFiles, planCommit } from './commit';
import { readIndex, readTree, sameEntry, splitAtNul } from './objects';
import { type Draft, filesNamed, type PlannedFile, type PublishPlan, planOn } from './plan';
import { nameOf, openRepository, pathOf, type Repository, refuseLockedIndex, resolveRef } from './repository';
import { writeUserIndex } from './user-index';

/** Of the files that the task wrote, its lines are taken. The others are taken whole. */
export interface NamedFiles {
  folder: string;
  /** Absolute. A folder stands for the changed files in it. */
  paths: string[];
  work: RecordedWork;
}

export interface Taken extends Pick<PublishPlan, 'leftOut' | 'ownLines'> {
  paths: string[];
}

export async function stageNamed(request: NamedFiles): Promise<Taken> {
  const repository = await openRepository(request.folder);
  refuseLockedIndex(repository);
  const { staged, unmerged } = await readIndex(repository);
  // Staging a file that has conflicts marks it resolved, which only the whole file can do.
  const { work, whole } = await withOtherFiles(repository, request, unmerged);
  const plan = await planOn(repository, staged, work);
  const { files, ...taken } = pick(plan, request, whole);
  await refuseLosingStaged(plan.draft, files);
  const updates = await plan.draft.contents.store(files);
  for (const name of unmerged) {
    const resolvedByDeleting =
      whole.has(name) && !(await unlessMissing(lstat(path.join(repository.top, name))));
    if (resolvedByDeleting) updates.set(name, undefined);
  }
  await writeUserIndex(repository, updates);
  return { ...taken, paths: [...updates.keys()].sort().map((name) => pathOf(repository, name)) };
}

export async function commitNamed(
  request: NamedFiles,
  options: CommitOptions,
): Promise<Taken & { commit: Commit | undefined }> {
  const { work, whole } = await withOtherFiles(await openRepository(request.folder), request, new Set());
  const plan = await planCommit(request.folder, work);
  const { files, ...taken } = pick(plan, request, whole);
  return { ...taken, commit: await commitFiles(plan, files, options) };
}

/** Adds to the record the changed files that are named and are not the task's. */
async function withOtherFiles(repository: Repository, { paths, work }: NamedFiles, alsoWhole: Set<string>) {
  const { top } = repository;
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const status = await git(top, ['status', ...options, '--', ...paths], {
    env: { GIT_LITERAL_PATHSPECS: '1' },
  });
  const recorded = [...work.writes.map(({ absolute }) => absolute), ...work.unrecorded];
  const tasks = new Set(recorded.map((absolute) => nameOf(repository, absolute)));
  const others = splitAtNul(status)
    .map((row) => row.slice(3))
    .filter((name) => !tasks.has(name) || alsoWhole.has(name));
  const unrecorded = [...work.unrecorded, ...others.map((name) => path.join(top, name))];
  return { work: { ...work, unrecorded }, whole: new Set(others) };
}

function pick({ draft, leftOut }: PublishPlan, { paths }: NamedFiles, whole: Set<string>) {
  const isNamed = (file: { path: string }) =>
    paths.some(
      (named) => relativeInside(named, path.resolve(draft.repository.folder, file.path)) !== undefined,
    );
  const pathsOf = (list: PlannedFile[]) => list.map((file) => file.path);
  const files = [...filesNamed(draft.planned, pathsOf(draft.planned.filter(isNamed)))];
  const mixed = pathsOf(files.filter((file) => file.whole && !whole.has(file.name)));
  if (mixed.length > 0) {
    throw new FreeCodeError(
      'conflict',
      `In ${mixed.join(', ')}, your changes cannot be separated from the user's own. Leave that to the user, and tell them so.`,
    );
  }
  return {
    files,
    paths: pathsOf(files),
    leftOut: leftOut.filter(isNamed),
    ownLines: pathsOf(files.filter(({ hasOwnLines }) => hasOwnLines)),
  };
}

/** Once a file is deleted, the index may be the only place that has the version which the user staged. */
async function refuseLosingStaged({ repository, base, work, contents }: Draft, files: PlannedFile[]) {
  const moved = new Set(files.map(({ source }) => source));
  const deleted = files.filter((file) => !file.after && !file.whole && !moved.has(file));
  if (deleted.length === 0) return;
  const head = await readTree(repository, await resolveRef(repository, 'HEAD'));
  const isTasks = ({ name, before }: PlannedFile) =>
    work.writes.some(
      ({ absolute, after }) =>
        after && nameOf(repository, absolute) === name && contents.textOf(name, after.bytes) === before?.text,
    );
  const lost = deleted.find((file) => !sameEntry(base.get(file.name), head.get(file.name)) && !isTasks(file));
  if (lost) {
    throw new FreeCodeError(
      'conflict',
      `The user has staged a version of ${lost.path}, which staging its deletion would lose. Leave that to the user.`,
    );
  }
}
