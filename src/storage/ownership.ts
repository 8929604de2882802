import { link, rm } from 'node:fs/promises';
import { uptime } from 'node:os';
import path from 'node:path';
import { FreeCodeError, hasCode } from '../domain/errors';
import type { Disposable } from '../domain/lifecycle';
import { newId } from '../platform/hash';
import { isAlive, withLock } from '../platform/lock';
import { readIfPresent, writePrivateFile } from '../platform/private-files';

const BOOT_TIME_DRIFT_MILLISECONDS = 10 * 60_000;

const bootTime = () => Date.now() - uptime() * 1000;
const ownerFile = (folder: string) => path.join(folder, 'owner');

/** The living process that owns this folder. After a reboot, an old process id means nothing. */
export async function ownerOf(folder: string): Promise<number | undefined> {
  const [pid = 0, booted = 0] =
    (await readIfPresent(ownerFile(folder)))?.toString().split(' ').map(Number) ?? [];
  return pid > 0 && Math.abs(booted - bootTime()) < BOOT_TIME_DRIFT_MILLISECONDS && isAlive(pid)
    ? pid
    : undefined;
}

/** Its owner died without letting go. */
export async function wasAbandoned(folder: string): Promise<boolean> {
  return (await readIfPresent(ownerFile(folder))) !== undefined && !(await ownerOf(folder));
}

async function createOwnerFile(file: string): Promise<boolean> {
  const draft = `${file}.${newId()}`;
  await writePrivateFile(draft, `${process.pid} ${Math.round(bootTime())}`);
  try {
    // A link appears whole, and only if the name is free.
    await link(draft, file);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  } finally {
    await rm(draft);
  }
}

/** Makes this process the only one that works on the task in `folder`. */
export async function claim(folder: string): Promise<Disposable> {
  const file = ownerFile(folder);
  while (!(await createOwnerFile(file))) {
    await withLock(file, async () => {
      const owner = await ownerOf(folder);
      if (owner)
        throw new FreeCodeError(
          'busy',
          `This task is open in another window or terminal (process ${owner}).`,
        );
      await rm(file, { force: true });
    });
  }
  return { dispose: () => rm(file, { force: true }) };
}
