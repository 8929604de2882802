import { setTimeout as sleep } from 'node:timers/promises';
import { askGit } from '../../platform/git';
import {
  type Entries,
  type Entry,
  MODES,
  readBlobs,
  readIndex,
  sameEntry,
  type Updates,
  updateIndex,
  updatesBetween,
  writeBlobs,
} from './objects';
import { type Draft, type PlannedFile, planOn } from './plan';
import { isIndexLocked, type Repository } from './repository';
import { holdsChange, mergeLines } from './task-lines';

const LOCK_TRIES = 20;
const LOCK_PAUSE_MILLISECONDS = 100;
/** In SHA-1 and SHA-256. */
const EMPTY_BLOB = /^(e69de29bb2d1d6434b8b|473a0f4c3be8a93681a2)/;

export interface Committed {
  before: Entries;
  after: Entries;
  /** The files that hold exactly the task's lines, and the plan that they are from. */
  task?: { draft: Draft; files: PlannedFile[] };
}

/** Brings a commit's changes into the user's index. A version that they staged keeps its own lines. */
export async function catchUpIndex(
  repository: Repository,
  { before, after, task }: Committed,
): Promise<void> {
  const { staged } = await readIndex(repository);
  const updates: Updates = new Map();
  const diverged = new Set<string>();
  for (const [name, entry] of updatesBetween(before, after)) {
    // `git add --intent-to-add` leaves an empty file in the index.
    const onlyAnnounced = !before.has(name) && EMPTY_BLOB.test(staged.get(name)?.id ?? '');
    if (onlyAnnounced || sameEntry(staged.get(name), before.get(name))) updates.set(name, entry);
    else if (!sameEntry(staged.get(name), entry)) diverged.add(name);
  }
  const hasStaged = updatesBetween(before, staged).size > 0;
  const replayed: Updates = task && hasStaged ? await replayOnStaged(task, staged) : new Map();
  const rest = [...diverged].filter((name) => !replayed.has(name));
  const merged = await mergeIntoStaged(repository, rest, [before, staged, after]);
  for (const [name, entry] of [...replayed, ...merged]) updates.set(name, entry);
  await writeUserIndex(repository, updates);
}

export async function writeUserIndex(repository: Repository, updates: Updates): Promise<void> {
  if (updates.size === 0) return;
  // An editor that sees a new commit may hold the lock for a moment.
  for (let tries = 0; tries < LOCK_TRIES && isIndexLocked(repository); tries++) {
    await sleep(LOCK_PAUSE_MILLISECONDS);
  }
  await updateIndex(repository, updates);
  // Until their times are known, git's lower commands take the new entries for modified.
  await askGit(repository.top, ['update-index', '-q', '--unmerged', '--refresh']);
}

/** Better than a merge where the staged version has lines right beside the task's, or earlier ones of the task. */
async function replayOnStaged(
  { draft, files }: NonNullable<Committed['task']>,
  staged: Entries,
): Promise<Updates> {
  const committed = new Set(files.map(({ name }) => name));
  const { planned, contents } = (await planOn(draft.repository, staged, draft.work)).draft;
  // A deletion on its own is not replayed: the staged version would be nowhere.
  const changes = planned
    .filter(({ name, whole, after }) => committed.has(name) && !whole && after)
    .filter(({ source }) => !source || committed.has(source.name) || !draft.base.has(source.name));
  return contents.store(changes.flatMap((file) => (file.source ? [file, file.source] : [file])));
}

/** What does not merge stays as the user staged it. */
async function mergeIntoStaged(
  repository: Repository,
  names: string[],
  listings: [before: Entries, staged: Entries, after: Entries],
): Promise<Entries> {
  const isFile = (entry?: Entry): entry is Entry =>
    entry?.mode === MODES.file || entry?.mode === MODES.executable;
  const files = names.flatMap((name) => {
    const [before, staged, after] = listings.map((listing) => listing.get(name));
    return isFile(before) && isFile(staged) && isFile(after) ? [{ name, before, staged, after }] : [];
  });
  const ids = files.flatMap(({ before, staged, after }) => [before.id, staged.id, after.id]);
  const blobs = await readBlobs(repository, ids);
  const textOf = ({ id }: Entry) => blobs.get(id) ?? null;
  const merged = files.flatMap(({ name, before, staged, after }) => {
    const [own, change] = [textOf(staged), { before: textOf(before), after: textOf(after) }];
    const text = holdsChange(own, change) ? own : mergeLines(change.before, own, change.after);
    const mode = staged.mode === before.mode ? after.mode : staged.mode;
    return typeof text === 'string' ? [{ name, text, mode }] : [];
  });
  return writeBlobs(repository, merged);
}
