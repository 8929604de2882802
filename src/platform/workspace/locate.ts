import { lstat, readlink, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError, hasCode } from '../../domain/errors';
import type { Location, WorkspaceRoot } from '../../domain/workspace';
import { unlessMissing } from '../private-files';

/** A drive, a UNC share or the home folder: never a name inside the project, whatever the OS. */
const FOREIGN = /^([a-z]:|\/\/|~(\/|$))/i;

export async function resolveRoots(folders: readonly string[]): Promise<WorkspaceRoot[]> {
  if (folders.length === 0) throw new FreeCodeError('usage', 'Open a folder first.');
  const roots: WorkspaceRoot[] = [];
  for (const given of folders) {
    if (!(await unlessMissing(stat(given)))?.isDirectory()) {
      throw new FreeCodeError('not-found', `${given} is not a folder.`);
    }
    const folder = await realpath(given);
    if (roots.some((root) => root.folder === folder)) continue;
    const base = path.basename(folder) || 'root';
    let name = base;
    for (let count = 2; roots.some((root) => root.name === name); count++) name = `${base}-${count}`;
    roots.push({ name, folder });
  }
  return roots;
}

/** The path from `folder` to `absolute` with forward slashes, or undefined if it lies outside. */
export function relativeInside(folder: string, absolute: string, paths = path): string | undefined {
  const relative = paths.relative(folder, absolute);
  const parts = relative.split(paths.sep);
  return parts[0] === '..' || paths.isAbsolute(relative) ? undefined : parts.join('/');
}

/** Names an absolute path whose symlinks are resolved. The innermost root wins. */
export function placeIn(
  roots: readonly WorkspaceRoot[],
  absolute: string,
  paths = path,
): Location | undefined {
  for (const root of roots.toSorted((a, b) => b.folder.length - a.folder.length)) {
    const relative = relativeInside(root.folder, absolute, paths);
    if (relative === undefined) continue;
    // On Windows `file:stream` is a second spelling of `file`.
    if (paths.sep === '\\' && relative.includes(':')) return undefined;
    const parts = roots.length > 1 ? [root.name, relative] : [relative];
    return { path: parts.filter(Boolean).join('/') || '.', absolute, root };
  }
  return undefined;
}

export async function locate(roots: readonly WorkspaceRoot[], given: string): Promise<Location> {
  if (given.includes('\0')) throw new FreeCodeError('usage', 'A path cannot hold a NUL character.');
  try {
    const spelled = await spelledAsStored(roots, given);
    const location = spelled && placeIn(roots, await resolveLinks(spelled));
    if (!location) {
      const advice = "Use a path relative to the project's folder.";
      throw new FreeCodeError('outside-workspace', `${given} is outside the workspace. ${advice}`);
    }
    const isLink = (await unlessMissing(lstat(spelled)))?.isSymbolicLink();
    return isLink ? { ...location, link: true } : location;
  } catch (error) {
    if (hasCode(error, 'ELOOP')) throw new FreeCodeError('usage', `${given} is a loop of symbolic links.`);
    if (hasCode(error, 'ENAMETOOLONG')) throw new FreeCodeError('usage', 'The path is too long.');
    throw error;
  }
}

/** An accent is one code point or two. Models write one, and names that came from macOS often have two. */
async function spelledAsStored(roots: readonly WorkspaceRoot[], given: string): Promise<string | undefined> {
  const spellings = new Set([given, given.normalize('NFC'), given.normalize('NFD')]);
  for (const spelling of spellings.size > 1 ? spellings : []) {
    const absolute = await toAbsolute(roots, spelling);
    if (absolute && (await unlessMissing(lstat(absolute)))) return absolute;
  }
  return toAbsolute(roots, given);
}

async function toAbsolute(roots: readonly WorkspaceRoot[], given: string): Promise<string | undefined> {
  const slashed = given.replaceAll('\\', '/');
  if (FOREIGN.test(slashed)) {
    if (path.sep === '/' || !path.isAbsolute(slashed)) return undefined;
    // Merely looking at another machine's share would send it the user's credentials.
    if (slashed.startsWith('//') && !placeIn(roots, path.resolve(slashed))) return undefined;
  }
  const guesses = roots.map((root) => path.resolve(root.folder, slashed));
  if (roots.length === 1 || path.isAbsolute(slashed)) return guesses[0];

  const [first, ...rest] = path.posix.normalize(slashed).split('/');
  const named = roots.find((root) => root.name === first);
  if (named) return path.join(named.folder, ...rest);
  const present: string[] = [];
  for (const guess of guesses) if ((await unlessMissing(stat(guess)))?.isFile()) present.push(guess);
  if (new Set(present).size > 1) {
    const names = roots.map((root) => root.name).join(', ');
    throw new FreeCodeError(
      'usage',
      `${given} exists in several roots. Begin the path with one of: ${names}.`,
    );
  }
  return present[0] ?? guesses[0];
}

/** Like realpath, but the file need not exist, and a dangling link leads to where a write would land. */
async function resolveLinks(absolute: string, hops = 0): Promise<string> {
  const real = await unlessMissing(realpath(absolute));
  if (real !== undefined) return real;
  if (path.dirname(absolute) === absolute) return absolute;
  const parent = await resolveLinks(path.dirname(absolute), hops);
  const file = path.join(parent, path.basename(absolute));
  if (!(await unlessMissing(lstat(file)))?.isSymbolicLink()) return file;
  if (hops > 40) throw Object.assign(new Error('Too many links'), { code: 'ELOOP' });
  return resolveLinks(path.resolve(parent, await readlink(file)), hops + 1);
}
