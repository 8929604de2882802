import path from 'node:path';
import type { FileVersion } from '../../domain/changes';
import { isReportPath } from '../../domain/code-paths';
import { isTestPath } from '../../domain/test-paths';
import type { Workspace } from '../../domain/workspace';
import { placeIn, relativeInside } from '../../platform/workspace/locate';
import type { SetRecord, StoredFile, UndoStore } from '../transaction/store';
import type { Circumstances } from './attribution';
import { stepsBetween, writerOf } from './attribution';
import type { Difference } from './differences';
import { lookAt } from './disk';
import type { Meanwhile, StoredWatch } from './watch-files';

export interface Adoption {
  workspace: Workspace;
  store: UndoStore;
  watch: StoredWatch;
  heard: Meanwhile[];
  circumstances: Circumstances;
  /** The files that the task had changed before. */
  known: ReadonlySet<string>;
}

export async function keepVersion(
  workspace: Workspace,
  store: UndoStore,
  absolute: string,
  version: FileVersion | null,
) {
  return store.keep(
    version && { ...version, text: await workspace.decode(absolute, version.bytes).catch(() => undefined) },
  );
}

/** For a file that is gone, the nearest folder above it tells. */
function changedAt(file: string): number {
  return lookAt(file)?.ctimeMs ?? (path.dirname(file) === file ? 0 : changedAt(path.dirname(file)));
}

/** A file that went, and one with the same bytes that came. */
function markMoves(files: StoredFile[]): void {
  const gone = files.filter(({ before, after }) => before && !after);
  for (const file of files.filter(({ before }) => !before)) {
    const alike = gone.filter(({ before }) => before?.bytes === file.after?.bytes);
    const source = alike.find((each) => path.basename(each.path) === path.basename(file.path)) ?? alike[0];
    if (!source) continue;
    gone.splice(gone.indexOf(source), 1);
    file.movedFrom = source.path;
  }
}

/** The folders above new files that came into being while the command ran. */
function newFoldersOf(files: StoredFile[], { startedAt }: StoredWatch, { roots }: Workspace): string[] {
  const folders = new Set<string>();
  const isNew = (folder: string) =>
    !roots.some((root) => root.folder === folder) && (lookAt(folder)?.birthtimeMs ?? 0) >= startedAt;
  for (const { absolute } of files.filter(({ before }) => !before)) {
    for (let folder = path.dirname(absolute); isNew(folder); folder = path.dirname(folder))
      folders.add(folder);
  }
  return [...folders];
}

/** The differences that are the command's, as the files of a change set. */
export async function adopt(
  differences: Difference[],
  { workspace, store, watch, heard, circumstances, known }: Adoption,
): Promise<Pick<SetRecord, 'files' | 'newFolders' | 'unrecorded'>> {
  const files: StoredFile[] = [];
  const unrecorded: SetRecord['unrecorded'] = [];
  const handled = heard.filter((event) => event.kind === 'handled');
  for (const { absolute, before, after, tracked, ignored } of differences) {
    const name = placeIn(workspace.roots, absolute)?.path;
    if (!name || handled.some((event) => relativeInside(event.absolute, absolute) !== undefined)) continue;
    const isByProduct = ignored || (before === null ? !isTestPath(name) : isReportPath(name));
    const isReport = watch.command.isCheck && !tracked && !known.has(absolute) && isByProduct;
    const writer = writerOf(absolute, changedAt(absolute), circumstances);
    if (isReport || writer === 'rival') continue;
    const writes = heard
      .filter((event) => event.kind === 'write')
      .filter((event) => event.absolute === absolute);
    const unticked = writer === 'unlikely' || undefined;
    if (typeof before === 'string' || typeof after === 'string') {
      const why = typeof before === 'string' ? before : String(after);
      if (writes.length === 0) unrecorded.push({ path: name, absolute, why, unticked });
      continue;
    }
    const keep = (version: FileVersion | null) => keepVersion(workspace, store, absolute, version);
    const marks = { unsure: writer !== 'command' || undefined, unticked, ignored: ignored || undefined };
    for (const step of stepsBetween(await keep(before), await keep(after), writes))
      files.push({ path: name, absolute, ...step, ...marks });
  }
  markMoves(files);
  return { files, unrecorded, newFolders: newFoldersOf(files, watch, workspace) };
}
