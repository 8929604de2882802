import { readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError, messageOf } from '../../domain/errors';
import type { Workspace } from '../../domain/workspace';
import { newId } from '../../platform/hash';
import { unlessMissing } from '../../platform/private-files';
import { type Content, readContent, readSaved, sameBytes, textWithout } from './content';
import type { Write } from './plan';
import type { Journal, StoredFile, StoredWrites, TaskRecord, UndoStore } from './store';

/**
 * Backs up, journals, writes and verifies. Saving the task's record, as `record` returns it,
 * is the commit: a failure or a crash before it rolls every file back. Call it under the lock.
 */
export async function transact(
  workspace: Workspace,
  store: UndoStore,
  taskId: string,
  writes: Write[],
  record: (written: StoredWrites) => Omit<TaskRecord, 'lastTransaction'>,
): Promise<StoredFile[]> {
  // A file that goes may stand where a new folder must be, or in a folder that a new file replaces.
  const deletionsFirst = writes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null));
  const journal = await backUp(workspace, store, taskId, deletionsFirst);
  let files: StoredFile[];
  try {
    const written = new Map<Write, StoredFile>();
    for (const write of deletionsFirst) {
      if (!sameBytes(await readTarget(workspace, write), write.before)) {
        throw new FreeCodeError('conflict', `${write.path} changed while the files were being written.`);
      }
      written.set(write, await keep(store, { ...write, after: await writeAndVerify(workspace, write) }));
    }
    files = writes.flatMap((write) => written.get(write) ?? []);
    const next = record({ files, newFolders: journal.newFolders });
    await store.writeRecord({ ...next, lastTransaction: journal.transaction });
  } catch (cause) {
    const ending = await rollBack(workspace, store, journal).then(
      () => 'Nothing was changed.',
      (error: unknown) => messageOf(error),
    );
    throw new FreeCodeError('storage', `${messageOf(cause).replace(/\.?$/, '.')} ${ending}`, { cause });
  }
  // The commit stands. What fails here is tidied by the next transaction.
  await store
    .clearJournal()
    .then(() => store.trim(taskId))
    .catch(() => {});
  return files;
}

/** Finishes what a crash left, and names the files that went back. Call it under the lock. */
export async function recover(workspace: Workspace, store: UndoStore): Promise<string[]> {
  const journal = await store.readJournal();
  if (!journal) return [];
  if ((await store.readRecord(journal.taskId)).lastTransaction !== journal.transaction) {
    for (const file of journal.files) await removeDrafts(store, file);
    await rollBack(workspace, store, journal);
    return journal.files.map((file) => file.path);
  }
  await store.clearJournal();
  return [];
}

/** An atomic write that was killed leaves `NAME.DIGITS` beside the file, holding the beginning of its bytes. */
async function removeDrafts(store: UndoStore, file: StoredFile): Promise<void> {
  const [folder, name] = [path.dirname(file.absolute), path.basename(file.absolute)];
  const isDraft = (entry: string) => entry.startsWith(name) && /^\.\d{5,10}$/.test(entry.slice(name.length));
  const drafts = ((await unlessMissing(readdir(folder))) ?? [])
    .filter(isDraft)
    .map((entry) => path.join(folder, entry));
  for (const draft of drafts) {
    const [bytes, { mtimeMs }] = await Promise.all([readFile(draft), stat(draft)]);
    const versions = [await store.load(file.before), await store.load(file.after)];
    const isOurs = versions.some(
      (version) => version && bytes.equals(version.bytes.subarray(0, bytes.length)),
    );
    if (isOurs && mtimeMs >= (await store.journalTime())) await rm(draft);
  }
}

/** Deepest first. One that holds anything stays. */
export async function removeEmptyFolders(workspace: Workspace, folders: string[]): Promise<void> {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    if ((await workspace.stat(folder))?.kind === 'folder') await workspace.remove(folder).catch(() => {});
  }
}

function readTarget(workspace: Workspace, { absolute, pastBuffer }: Pick<Write, 'absolute' | 'pastBuffer'>) {
  return (pastBuffer ? readSaved : readContent)(workspace, absolute);
}

async function keep(store: UndoStore, write: Write): Promise<StoredFile> {
  return { ...write, before: await store.keep(write.before), after: await store.keep(write.after) };
}

async function backUp(
  workspace: Workspace,
  store: UndoStore,
  taskId: string,
  writes: Write[],
): Promise<Journal> {
  const files: StoredFile[] = [];
  const newFolders = new Set<string>();
  try {
    for (const write of writes) {
      files.push(await keep(store, write));
      for (
        let folder = path.dirname(write.absolute);
        !(await workspace.stat(folder));
        folder = path.dirname(folder)
      ) {
        newFolders.add(folder);
      }
    }
    const journal = { taskId, transaction: newId(), files, newFolders: [...newFolders] };
    await store.writeJournal(journal);
    return journal;
  } catch (cause) {
    throw new FreeCodeError('storage', `The backup failed, so nothing was written: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Returns what the file holds afterwards, which an editor's format-on-save may have changed. */
async function writeAndVerify(workspace: Workspace, write: Write): Promise<Content | null> {
  const { absolute, before, after } = write;
  if (!before && (await workspace.stat(absolute))?.kind === 'folder') await removeBareTree(workspace, write);
  // An unsaved buffer would outlive a write to the disk and later overwrite it.
  if (before?.unsaved) await workspace.writeText(absolute, after?.text ?? before.text ?? '');
  const saved = before?.unsaved && after?.text !== undefined;
  if (!after) await workspace.remove(absolute);
  else if (!saved) await workspace.writeBytes(absolute, after.bytes, after.mode);
  const written = await readTarget(workspace, write);
  if (saved ? written : sameBytes(written, after)) return written;
  throw new FreeCodeError('storage', `${write.path} does not hold what was written to it.`);
}

/** Makes room for a file where nothing but folders is left. */
async function removeBareTree(workspace: Workspace, write: Write, folder = write.absolute): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  if (entries.some((entry) => !entry.isDirectory())) {
    throw new FreeCodeError('conflict', `${write.path} is a folder that holds files. Move them away first.`);
  }
  for (const { name } of entries) await removeBareTree(workspace, write, path.join(folder, name));
  await workspace.remove(folder);
}

async function rollBack(workspace: Workspace, store: UndoStore, journal: Journal): Promise<void> {
  const stuck: string[] = [];
  for (const file of journal.files.toReversed()) {
    await restore(workspace, store, file).catch((error: unknown) =>
      stuck.push(`${file.path} (${messageOf(error)})`),
    );
  }
  if (stuck.length > 0) {
    throw new FreeCodeError(
      'storage',
      `Could not restore ${stuck.join(', ')}. The backup is kept, and the next run tries again.`,
    );
  }
  await removeEmptyFolders(workspace, journal.newFolders);
  await store.clearJournal();
}

async function restore(workspace: Workspace, store: UndoStore, file: StoredFile): Promise<void> {
  const now = await readTarget(workspace, file);
  const [original, planned] = [await store.load(file.before), await store.load(file.after)];
  if (sameBytes(now, original) && now?.mode === original?.mode) return;
  // A write that was cut short leaves the beginning of what was planned.
  const isOurs = sameBytes(
    now,
    planned && now ? { bytes: planned.bytes.subarray(0, now.bytes.length) } : planned,
  );
  if (isOurs) {
    await writeAndVerify(workspace, { ...file, before: now, after: original });
    return;
  }
  // Someone else has written since. Their work stays, without ours where the two can be told apart.
  const text = textWithout(file.path, now, planned, original);
  if (text === undefined || text === now?.text) return;
  if (file.pastBuffer) await workspace.writeBytes(file.absolute, await workspace.encode(file.absolute, text));
  else await workspace.writeText(file.absolute, text);
}
