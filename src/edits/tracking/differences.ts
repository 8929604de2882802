import path from 'node:path';
import type { FileVersion } from '../../domain/changes';
import { withPauses } from '../../platform/pauses';
import type { Sighting } from './disk';
import { type Disk, lookAt, looksTheSame, MAX_TRACKED_MEGABYTES, readIfAble } from './disk';
import type { Committed } from './from-git';
import { committedFiles, movedWithHead } from './from-git';
import type { Repository, Survey } from './survey';
import type { StoredWatch } from './watch-files';

const MAX_ADOPTED_BYTES = 200 * 2 ** 20;
const IS_LINK = 'It is a symbolic link';
const TOO_LARGE = `It is larger than ${MAX_TRACKED_MEGABYTES} MB`;
export const NO_COPY = 'No earlier copy of it was kept';

/** A string says why the content is not known. */
type Known = FileVersion | null | string;

export interface Difference {
  absolute: string;
  before: Known;
  after: Known;
  /** Git had it before the command. */
  tracked: boolean;
  ignored: boolean;
}

const isBelow = (folder: string, file: string) => file.startsWith(folder + path.sep);

function contentOf(seen: Sighting | null | undefined, read: (hash: string) => Buffer | undefined): Known {
  if (!seen) return null;
  if (!seen.hash)
    return seen.link === undefined
      ? seen.size > MAX_TRACKED_MEGABYTES * 2 ** 20
        ? TOO_LARGE
        : NO_COPY
      : IS_LINK;
  const bytes = read(seen.hash);
  return bytes ? { bytes, mode: seen.mode } : NO_COPY;
}

/** Git knows only whether a file may be run, so the other bits are taken to be as they are now. */
function fromCommit(committed: Committed, now: Sighting | undefined): Known {
  if (typeof committed === 'string') return committed === 'link' ? IS_LINK : TOO_LARGE;
  const mode = now?.hash ? now.mode : 0o666 & ~process.umask();
  const runs = (mode & 0o100) !== 0;
  if (runs === committed.executable || process.platform === 'win32') return { bytes: committed.bytes, mode };
  return { bytes: committed.bytes, mode: runs ? mode & ~0o111 : mode | ((mode & 0o444) >> 2) };
}

export function isSameVersion(a: Known, b: Known): boolean {
  if (typeof a === 'string' || typeof b === 'string') return false;
  return a && b ? a.mode === b.mode && Buffer.compare(a.bytes, b.bytes) === 0 : a === b;
}

async function candidatesOf(watch: StoredWatch, survey: Survey): Promise<string[]> {
  const at = (repositories: Repository[], folder: string) =>
    repositories.find((each) => each.folder === folder);
  const folders = new Set([...watch.repositories, ...survey.repositories].map(({ folder }) => folder));
  const moved = await Promise.all(
    [...folders].map((folder) =>
      movedWithHead(at(watch.repositories, folder), at(survey.repositories, folder)),
    ),
  );
  return [...new Set([...Object.keys(watch.files), ...survey.loose, ...survey.ignored, ...moved.flat()])]
    .filter((file) => !watch.ignoredFolders.some((folder) => isBelow(folder, file)))
    .sort();
}

/** Undefined for the files of a repository that can no longer be read. */
async function readCommitted(
  { repositories }: StoredWatch,
  files: string[],
): Promise<Map<string, Committed | undefined>> {
  const innermostFirst = repositories.toSorted((a, b) => b.folder.length - a.folder.length);
  const found = new Map<string, Committed | undefined>();
  for (const repository of repositories) {
    const own = files.filter(
      (file) => innermostFirst.find(({ folder }) => isBelow(folder, file)) === repository,
    );
    const read = await committedFiles(repository, own).catch(() =>
      own.map((file) => [file, undefined] as const),
    );
    for (const [file, committed] of read) found.set(file, committed);
  }
  return found;
}

/** Every file that is not as the watch found it, whoever wrote it. */
export async function differencesSince(
  watch: StoredWatch,
  survey: Survey,
  disk: Disk,
  readCopy: (hash: string) => Buffer | undefined,
): Promise<Difference[]> {
  const candidates = await candidatesOf(watch, survey);
  const committed = await readCommitted(
    watch,
    candidates.filter((file) => !Object.hasOwn(watch.files, file)),
  );
  const ignored = new Set([...watch.ignored, ...survey.ignored]);
  const differences: Difference[] = [];
  let bytes = 0;
  for await (const absolute of withPauses(candidates)) {
    const [seen, now] = [watch.files[absolute], disk.see(absolute)];
    if (seen !== undefined && looksTheSame(seen ?? undefined, now)) continue;
    // A file that has only come into view, as when .gitignore changes, is not a new one.
    const isOld = (lookAt(absolute)?.ctimeMs ?? Infinity) < watch.startedAt;
    if (seen === undefined && isOld && !committed.has(absolute)) continue;
    const inCommit = committed.get(absolute);
    const before = inCommit
      ? fromCommit(inCommit, now)
      : committed.has(absolute)
        ? NO_COPY
        : contentOf(seen, readCopy);
    const isTooMuch = bytes > MAX_ADOPTED_BYTES;
    const after = isTooMuch
      ? 'The command changed too much to keep'
      : contentOf(now, () => readIfAble(absolute));
    if (isSameVersion(before, after)) continue;
    bytes += now?.hash ? now.size : 0;
    differences.push({
      absolute,
      before,
      after,
      tracked: committed.has(absolute),
      ignored: ignored.has(absolute),
    });
  }
  return differences;
}
