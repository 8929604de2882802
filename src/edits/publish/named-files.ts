import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { RecordedWork } from '../../domain/changes';
import { FreeCodeError } from '../../domain/errors';
import { unlessMissing } from '../../platform/private-files';
import { relativeInside } from '../../platform/workspace/locate';
import { type Commit, type CommitOptions, commitFiles, commitWholeIndex, planCommit } from './commit';
import { readIndex, readStatus, readTree, sameEntry, updatesBetween } from './objects';
import { type Draft, filesNamed, type PlannedFile, type PublishPlan, planOn } from './plan';
import {
  nameOf,
  openRepository,
  operationInProgress,
  pathOf,
  type Repository,
  refuseLockedIndex,
  resolveRef,
} from './repository';
import { writeUserIndex } from './user-index';

/** Of the files that the task wrote, its lines are taken. The others are taken whole. */
export interface NamedFiles {
  folder: string;
  /** Absolute. A folder stands for the task's files in it or, if the task has changed none, for all changed files. */
  paths: string[];
  work: RecordedWork;
}

export interface Taken extends Pick<PublishPlan, 'leftOut' | 'ownLines'> {
  paths: string[];
}

export interface NamedCommit extends Taken {
  /** Undefined if there was nothing to commit. */
  commit: Commit | undefined;
}

const NOT_THE_TASKS = 'not changed by this task, and not named';

export async function stageNamed(request: NamedFiles): Promise<Taken> {
  const repository = await openRepository(request.folder);
  refuseLockedIndex(repository);
  const { staged, unmerged } = await readIndex(repository);
  // Staging a file that has conflicts marks it resolved, which only the whole file can do.
  const others = await withOtherFiles(repository, request, unmerged);
  const plan = await planOn(repository, staged, others.work);
  const { files, ...taken } = pick(plan, request, others);
  await refuseLosingStaged(plan.draft, files);
  const updates = await plan.draft.contents.store(files);
  for (const name of unmerged) {
    const resolvedByDeleting =
      others.whole.has(name) && !(await unlessMissing(lstat(path.join(repository.top, name))));
    if (resolvedByDeleting) updates.set(name, undefined);
  }
  await writeUserIndex(repository, updates);
  return { ...taken, paths: [...updates.keys()].sort().map((name) => pathOf(repository, name)) };
}

export async function commitNamed(request: NamedFiles, options: CommitOptions): Promise<NamedCommit> {
  const others = await withOtherFiles(await openRepository(request.folder), request, new Set());
  const plan = await planCommit(request.folder, others.work);
  const { files, ...taken } = pick(plan, request, others);
  return { ...taken, commit: await commitFiles(plan, files, options) };
}

/** The task's lines in the staged files. All that is staged if the task has changed nothing, or in a merge. */
export async function commitStaged(
  folder: string,
  work: RecordedWork,
  options: CommitOptions,
): Promise<NamedCommit> {
  const repository = await openRepository(folder);
  const tasks = namesIn(repository, work);
  if (tasks.size === 0 || operationInProgress(repository)) {
    const commit = await commitWholeIndex(repository, options);
    return { commit, paths: commit.paths, leftOut: [], ownLines: [] };
  }
  const head = await readTree(repository, await resolveRef(repository, 'HEAD'));
  const staged = [...updatesBetween(head, (await readIndex(repository)).staged).keys()];
  const paths = staged.filter((name) => tasks.has(name)).map((name) => path.join(repository.top, name));
  const result = await commitNamed({ folder, paths, work }, options);
  const users = staged.filter((name) => !tasks.has(name));
  return { ...result, leftOut: [...result.leftOut, ...passedOver(repository, users)] };
}

function namesIn(repository: Repository, { writes, unrecorded }: RecordedWork): Set<string> {
  const files = [...writes.map(({ absolute }) => absolute), ...unrecorded];
  return new Set(files.map((absolute) => nameOf(repository, absolute)));
}

const passedOver = (repository: Repository, names: string[]): PublishPlan['leftOut'] =>
  names.map((name) => ({ path: pathOf(repository, name), why: NOT_THE_TASKS }));

interface OtherFiles extends Pick<PublishPlan, 'leftOut'> {
  /** The record, with `whole` added to it. */
  work: RecordedWork;
  whole: Set<string>;
}

/** Sorts the changed files that the paths cover and that are not the task's. */
async function withOtherFiles(
  repository: Repository,
  { paths, work }: NamedFiles,
  conflicted: Set<string>,
): Promise<OtherFiles> {
  const tasks = namesIn(repository, work);
  const named = new Set(paths.map((absolute) => nameOf(repository, absolute)));
  const changed = paths.length > 0 ? await readStatus(repository, paths) : [];
  const others = changed.map(({ name }) => name).filter((name) => !tasks.has(name) || conflicted.has(name));
  const whole = new Set(others.filter((name) => tasks.size === 0 || tasks.has(name) || named.has(name)));
  const unrecorded = [...work.unrecorded, ...[...whole].map((name) => path.join(repository.top, name))];
  const leftOut = passedOver(
    repository,
    others.filter((name) => !whole.has(name)),
  );
  return { work: { ...work, unrecorded }, whole, leftOut };
}

function pick({ draft, leftOut }: PublishPlan, { paths }: NamedFiles, others: OtherFiles) {
  const isNamed = (file: { path: string }) =>
    paths.some(
      (named) => relativeInside(named, path.resolve(draft.repository.folder, file.path)) !== undefined,
    );
  const pathsOf = (list: PlannedFile[]) => list.map((file) => file.path);
  const files = [...filesNamed(draft.planned, pathsOf(draft.planned.filter(isNamed)))];
  const mixed = pathsOf(files.filter((file) => file.whole && !others.whole.has(file.name)));
  if (mixed.length > 0) {
    throw new FreeCodeError(
      'conflict',
      `In ${mixed.join(', ')}, your changes cannot be separated from the user's own. Leave that to the user, and tell them so.`,
    );
  }
  return {
    files,
    paths: pathsOf(files),
    leftOut: [...leftOut.filter(isNamed), ...others.leftOut],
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
