import { randomInt } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, open, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { hasCode } from '../domain/errors';

/** In milliseconds, about five seconds in all. */
const RENAME_PAUSES = [10, 20, 40, 80, 160, 320, 640, 1_280, 2_560];

/** The latest write to each file that has one under way. */
const writing = new Map<string, Promise<unknown>>();

/**
 * The file holds all of `content`, or stays as it was. It keeps its owner and, unless one is given, its mode,
 * and a symbolic link is followed. Writes to one file land in the order of their calls.
 * `write-file-atomic` and `atomically` both take a short write for a whole one.
 */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const key = path.resolve(file);
  const write = () => replace(key, content, mode);
  const written = writing.get(key)?.then(write, write) ?? write();
  writing.set(key, written);
  return written.finally(() => writing.get(key) === written && writing.delete(key));
}

async function replace(file: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const existing = await stat(target).catch(() => undefined);
  const permissions = mode ?? existing?.mode;
  // Recovery knows the draft of a killed write by this form.
  const draft = `${target}.${randomInt(1e9, 1e10)}`;
  const handle = await open(draft, 'wx', permissions);
  try {
    await fill(handle, content, existing, permissions).finally(() => handle.close());
    await renamePatiently(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}

async function fill(draft: FileHandle, content: string | Uint8Array, owner?: Stats, mode?: number) {
  // Unlike `write`, this goes on after a short write, and so meets the error.
  await draft.writeFile(content);
  if (owner) await draft.chown(owner.uid, owner.gid).catch(unlessNotOffered);
  if (mode !== undefined) await draft.chmod(mode).catch(unlessNotOffered);
  await draft.sync();
}

/** Only root may give a file away, and some file systems have no owners or modes. */
function unlessNotOffered(error: unknown): void {
  if (!hasCode(error, 'EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP')) throw error;
}

/** Windows refuses a rename while a virus scanner, an indexer or a reader has either file open. */
export async function renamePatiently(from: string, to: string): Promise<void> {
  for (const pause of RENAME_PAUSES) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!hasCode(error, 'EPERM', 'EBUSY', 'EACCES')) throw error;
    }
    await setTimeout(pause);
  }
  await rename(from, to);
}

/** For a `write` that empties the file first. If it fails, the earlier bytes go back into the room they had. */
export async function restoringOnFailure(file: string, write: () => Promise<void>): Promise<void> {
  const earlier = await readFile(file).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  });
  try {
    await write();
  } catch (error) {
    await putBack(file, earlier).catch(() => {});
    throw error;
  }
}

async function putBack(file: string, earlier: Buffer | undefined): Promise<void> {
  if (!earlier) await rm(file);
  else if (!earlier.equals(await readFile(file))) await writeFile(file, earlier);
}
