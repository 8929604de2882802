import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { WorkspaceRoot } from '../../domain/workspace';
import { askGit } from '../git';
import { withPauses } from '../pauses';
import { unlessMissing } from '../private-files';
import {
  globalIgnoreFile,
  inner,
  isIgnored,
  type Scope,
  scopeFinder,
  scopeOfRoot,
  withOwnRules,
} from './ignore-rules';

/** It names the files that are private, so it is private itself. */
const OWN_RULES = '.freecodeignore';
const ALWAYS_SKIPPED = new Set(['.git', 'node_modules', '__pycache__', '.venv', OWN_RULES]);

const shownPrefix = (roots: readonly WorkspaceRoot[], root: WorkspaceRoot) =>
  roots.length > 1 ? `${root.name}/` : '';

/** A folder that is gone or cannot be read has none. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Symbolic links are left out: what they point at inside the roots is listed under its own name. */
export async function listFiles(roots: readonly WorkspaceRoot[]): Promise<string[]> {
  const files = new Set<string>();
  const rootFolders = new Set(roots.map((root) => root.folder));

  async function walk(top: Scope, shownAtTop: string): Promise<void> {
    const waiting = [{ inherited: top, shown: shownAtTop }];
    for await (const { inherited, shown } of withPauses(waiting)) {
      const entries = entriesOf(inherited.folder);
      const has = (name: string) => entries.some((entry) => entry.name === name);
      if (has('pyvenv.cfg') && !rootFolders.has(inherited.folder)) continue;
      const scope = await withOwnRules(inherited, has);
      for (const entry of entries) {
        const { name } = entry;
        if (ALWAYS_SKIPPED.has(name)) continue;
        if (entry.isFile() && !isIgnored(scope, name)) files.add(shown + name);
        if (!entry.isDirectory() || isIgnored(scope, `${name}/`)) continue;
        const below = inner(scope, name);
        if (!rootFolders.has(below.folder)) waiting.push({ inherited: below, shown: `${shown}${name}/` });
      }
    }
  }

  for (const root of roots) {
    const shown = shownPrefix(roots, root);
    const globalList = await globalIgnoreFile(root.folder);
    await walk(await scopeOfRoot(root.folder, globalList), shown);
    for (const file of await trackedDespite(globalList, root.folder)) files.add(shown + file);
  }
  return [...files].sort();
}

/** The user's global list knows nothing of this project, so what the project tracks is listed all the same. */
async function trackedDespite(globalList: string, folder: string): Promise<string[]> {
  if (!existsSync(globalList)) return [];
  const listed = await askGit(folder, [
    'ls-files',
    '-z',
    '--cached',
    '--ignored',
    `--exclude-from=${globalList}`,
  ]);
  if (!listed) return [];
  const find = scopeFinder(await scopeOfRoot(folder));
  const kept: string[] = [];
  for (const file of listed.split('\0').filter(Boolean)) {
    if (file.split('/').some((name) => ALWAYS_SKIPPED.has(name))) continue;
    const { scope, name } = await find(file);
    if (!isIgnored(scope, name) && (await unlessMissing(lstat(path.join(folder, file))))?.isFile())
      kept.push(file);
  }
  return kept;
}

/** Those of `paths` that `.freecodeignore` covers, whether or not they exist. A folder's path ends in a slash. */
export async function ignoredByUser(roots: readonly WorkspaceRoot[], paths: string[]): Promise<Set<string>> {
  const ignored = new Set<string>();
  for (const root of paths.length > 0 ? roots : []) {
    const shown = shownPrefix(roots, root);
    const find = scopeFinder(await scopeOfRoot(root.folder), (name) => name === OWN_RULES);
    for (const given of paths.filter((each) => each.startsWith(shown) && each !== shown)) {
      const file = given.slice(shown.length);
      if (path.posix.isAbsolute(file)) continue;
      const { scope, name } = await find(file);
      const spelling = scope.prefix + name + (file.endsWith('/') ? '/' : '');
      if (name === OWN_RULES || scope.own?.ignores(spelling)) ignored.add(given);
    }
  }
  return ignored;
}
