import fs from 'node:fs';
import path from 'node:path';
import { MAX_CARRIED_MEGABYTES, statIfPresent } from './baseline';
import { type Mirror, realPathOf } from './mirror';

const COPY_BUDGET = { files: 2_000, bytes: 100 * 2 ** 20 };
const PACKAGE_FOLDER = /(^|\/)(node_modules|vendor|\.yarn|Pods|bower_components)(\/|$)/;

export const isCache = (name: string): boolean =>
  /^(__pycache__|\..*cache|\.vite(-temp|st)?|\.tmp|\.turbo|\.next|\.tox|\.nox|\.gradle|\.?coverage|\.git|\.DS_Store|.*\.(pyc|log))$/.test(
    name,
  );

/** What becomes of the files that git ignores. What is in none of these lists stays behind. */
export interface IgnoredFiles {
  /** Generated code and local settings, which tests may need. */
  copied: string[];
  /** Folders of installed packages, which are copied whatever their size. */
  packages: string[];
}

/** Whether an ignored folder, or a link to one outside the repository, holds installed packages. */
export function holdsPackages(entry: string, folder: string): boolean {
  const has = (name: string) => fs.existsSync(path.join(folder, name));
  return has('pyvenv.cfg') || has('conda-meta') || PACKAGE_FOLDER.test(entry);
}

export function sortIgnored(mirror: Mirror, ignored: string[]): IgnoredFiles {
  const sorted: IgnoredFiles = { copied: [], packages: [] };
  const candidates: { files: string[]; bytes: number }[] = [];

  /** False once the entry alone is over the budget. */
  function collect(entry: string, into: { files: string[]; bytes: number }): boolean {
    const name = path.posix.basename(entry);
    const info = statIfPresent(mirror.real(entry));
    if (!info || isCache(name) || info.size > MAX_CARRIED_MEGABYTES * 2 ** 20) return true;
    const real = realPathOf(mirror.real(entry));
    const isFolder = info.isSymbolicLink()
      ? !mirror.counterpart(real) && statIfPresent(real)?.isDirectory()
      : info.isDirectory();
    if (isFolder && holdsPackages(entry, real)) {
      sorted.packages.push(entry);
      return true;
    }
    if (!info.isDirectory()) {
      into.bytes += info.size;
      if (isReadable(mirror.real(entry)) || info.isSymbolicLink()) into.files.push(entry);
      return into.files.length <= COPY_BUDGET.files && into.bytes <= COPY_BUDGET.bytes;
    }
    const has = (file: string) => fs.existsSync(mirror.real(`${entry}/${file}`));
    if (isReadable(mirror.real(entry)) && !has('.git') && !has('CACHEDIR.TAG')) {
      return mirror.entries(entry).every((child) => collect(`${entry}/${child.name}`, into));
    }
    return true;
  }

  for (const entry of ignored) {
    const candidate = { files: [], bytes: 0 };
    if (collect(entry, candidate)) candidates.push(candidate);
  }
  // A folder is copied whole or not at all, the smallest first.
  let bytes = 0;
  for (const candidate of candidates.sort((a, b) => a.bytes - b.bytes)) {
    if (
      bytes + candidate.bytes > COPY_BUDGET.bytes ||
      sorted.copied.length + candidate.files.length > COPY_BUDGET.files
    )
      continue;
    bytes += candidate.bytes;
    sorted.copied.push(...candidate.files);
  }
  return sorted;
}

export function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
