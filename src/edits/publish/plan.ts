import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { FileChange, RecordedWork } from '../../domain/changes';
import { isSecretFile } from '../../domain/secret-files';
import { decodeText } from '../../platform/workspace/encoding';
import { changeBetween } from '../transaction/content';
import { type Contents, readContents, type Version } from './contents';
import { findExclusions } from './exclusions';
import { earlierNames, type History, historiesOf } from './histories';
import { type Entries, MODES, readIndex } from './objects';
import { nameOf, pathOf, type Repository } from './repository';
import { taskVersion } from './task-version';

/** What a commit would hold. Paths are relative to the project's folder, with forward slashes. */
export interface PublishPlan {
  /** From the base to the base with the task's lines. */
  files: FileChange[];
  /** From the base to the whole file as it is on disk. These go in only where the user says so. */
  inseparable: FileChange[];
  leftOut: { path: string; why: string }[];
  /** Those of `files` in which the user's own lines stay out. */
  ownLines: string[];
  /** For carrying the plan out. */
  draft: Draft;
}

/** Naming a moved file by its new path chooses for its old path too. */
export interface Choice {
  /** Those of `inseparable` that go in. */
  whole?: string[];
  leaveOut?: string[];
}

export interface PlannedFile {
  name: string;
  path: string;
  before: Version | null;
  after: Version | null;
  whole: boolean;
  hasOwnLines: boolean;
  /** The deletion that makes this a move. */
  source?: PlannedFile;
}

export interface Draft {
  repository: Repository;
  work: RecordedWork;
  base: Entries;
  contents: Contents;
  planned: PlannedFile[];
}

/** Works out the task's lines on `base`, which lists a commit or the index. Changes nothing. */
export async function planOn(
  repository: Repository,
  base: Entries,
  work: RecordedWork,
): Promise<PublishPlan> {
  const histories = historiesOf(repository, work.writes);
  const unrecorded = new Set(work.unrecorded.map((absolute) => nameOf(repository, absolute)));
  const names = [...new Set([...histories.keys(), ...unrecorded])].sort();
  const formerly = (name: string) => earlierNames(histories.get(name));
  const all = [...new Set([...names, ...names.flatMap(formerly)])];
  const excluded = await findExclusions(repository, all, [base, (await readIndex(repository)).staged]);
  for (const name of names) {
    if (formerly(name).some(isSecretFile)) excluded.set(name, 'moved from a secret file');
  }
  const included = (name: string) => !excluded.has(name);
  const contents = await readContents(repository, base, all.filter(included));

  const planned = new Map<string, PlannedFile>();
  const origins = new Map<PlannedFile, string | undefined>();
  for (const name of names.filter(included)) {
    const history = histories.get(name);
    const before = contents.inBase(name);
    const now = (await isRespelled(repository, history)) ? null : await contents.onDisk(name);
    if (sameVersion(before, now)) continue;
    const known = history && ![name, ...formerly(name)].some((other) => unrecorded.has(other));
    const own = known ? taskVersion(history, now, { contents, fileMode: repository.fileMode }) : undefined;
    const after = own ? own.version : now;
    if (sameVersion(before, after)) continue;
    const hasOwnLines = after?.text !== now?.text;
    const file = { name, path: pathOf(repository, name), before, after, whole: !own, hasOwnLines };
    planned.set(name, file);
    origins.set(file, own ? own.origin : formerly(name).find((other) => base.has(other)));
  }
  for (const [file, origin] of origins) linkMove(file, planned.get(origin ?? ''));

  const files = [...planned.values()];
  return {
    files: files.filter(({ whole }) => !whole).map(changeOf),
    inseparable: files.filter(({ whole }) => whole).map(changeOf),
    leftOut: names.flatMap((name) => {
      const why = excluded.get(name);
      return why ? [{ path: pathOf(repository, name), why }] : [];
    }),
    ownLines: files.filter(({ hasOwnLines }) => hasOwnLines).map((file) => file.path),
    draft: { repository, work, base, contents, planned: files },
  };
}

export function chosenFiles({ planned }: Draft, { whole = [], leaveOut = [] }: Choice): PlannedFile[] {
  const [taken, dropped] = [filesNamed(planned, whole), filesNamed(planned, leaveOut)];
  return planned.filter((file) => !dropped.has(file) && (!file.whole || taken.has(file)));
}

export function filesNamed(planned: PlannedFile[], paths: string[]): Set<PlannedFile> {
  const wanted = new Set(paths);
  const named = planned.filter((file) => wanted.has(file.path));
  return new Set(named.flatMap((file) => (file.source ? [file, file.source] : [file])));
}

function sameVersion(a: Version | null, b: Version | null): boolean {
  return a?.text === b?.text && a?.mode === b?.mode;
}

function linkMove(file: PlannedFile, source: PlannedFile | undefined): void {
  if (!file.after || !source || source.after) return;
  file.source = source;
  // Half of a move would only delete the file.
  source.whole ||= file.whole;
}

/** After a move that changed only the case of a name, Windows and macOS still find the file by the old one. */
async function isRespelled({ top }: Repository, history: History | undefined): Promise<boolean> {
  if (history?.writes.at(-1)?.after !== null) return false;
  const file = path.join(top, history.name);
  const real = await realpath(file).catch(() => file);
  return real !== file && real.toLowerCase() === file.toLowerCase();
}

function changeOf({ path: shown, before, after, source }: PlannedFile): FileChange {
  const change = changeBetween(shown, contentOf(before), contentOf(after));
  if (source) change.movedFrom = source.path;
  const executable = after?.mode === MODES.executable;
  const wasExecutable = (before ?? source?.before)?.mode === MODES.executable;
  if (after && executable !== wasExecutable) change.mode = executable ? 0o755 : 0o644;
  return change;
}

function contentOf(version: Version | null) {
  if (!version) return null;
  const bytes = Buffer.from(version.text, 'latin1');
  const text = decodeText(bytes);
  return text.includes('\0') ? { bytes } : { bytes, text };
}
