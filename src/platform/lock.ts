import { rm, rmdir, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { FreeCodeError, hasCode } from '../domain/errors';
import { makePrivateFolder, readIfPresent, unlessMissing } from './private-files';

/** A holder refreshes its lock, so one this old belongs to a process that died. */
const STALE_MILLISECONDS = 5_000;
const ATTEMPTS = 1_200;
const MAX_PAUSE_MILLISECONDS = 50;

type Release = () => Promise<void>;

const holderFile = (file: string) => `${file}.holder`;

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

async function tryLock(file: string): Promise<Release | undefined> {
  try {
    const release = await lockfile.lock(file, {
      realpath: false,
      stale: STALE_MILLISECONDS,
      onCompromised: () => {},
    });
    // A lock that was taken over while this process slept is no longer ours to release.
    return () => release().catch(() => {});
  } catch (error) {
    if (hasCode(error, 'ELOCKED')) return undefined;
    throw error;
  }
}

async function holderIsDead(file: string): Promise<boolean> {
  // Windows refuses to open a file that is being deleted.
  const holder = await readIfPresent(holderFile(file)).catch(() => undefined);
  const [pid, host] = holder?.toString().split(' ') ?? [];
  return host === hostname() && !isAlive(Number(pid));
}

/** One process at a time, or a slow one would break the lock that a quick one has just taken. */
async function breakLock(file: string): Promise<void> {
  const release = await tryLock(holderFile(file));
  if (!release) return;
  try {
    if (!(await holderIsDead(file))) return;
    await unlessMissing(rmdir(`${file}.lock`));
    await rm(holderFile(file), { force: true });
  } finally {
    await release();
  }
}

async function acquire(file: string): Promise<Release> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const release = await ((await holderIsDead(file)) ? breakLock(file) : tryLock(file));
    if (release) return release;
    await setTimeout(Math.min(MAX_PAUSE_MILLISECONDS, 3 * attempt * (1 + Math.random())));
  }
  throw new FreeCodeError('busy', `Another FreeCode process is holding ${file}. Try again.`);
}

/** Runs `work` while no other process or call holds the lock named by `file`. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await makePrivateFolder(path.dirname(file));
  const release = await acquire(file);
  try {
    // Without this note, the next process only has to wait until the lock is stale.
    await writeFile(holderFile(file), `${process.pid} ${hostname()}`, { mode: 0o600 }).catch(() => {});
    return await work();
  } finally {
    await rm(holderFile(file), { force: true }).finally(release);
  }
}
