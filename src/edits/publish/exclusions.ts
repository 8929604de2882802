import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import { git } from '../../platform/git';
import { unlessMissing } from '../../platform/private-files';
import { type Entries, endWithNul, MODES, splitAtNul } from './objects';
import type { Repository } from './repository';

/** Why each of the names that no commit may take is left out. `tracked` lists what git knows. */
export async function findExclusions(
  repository: Repository,
  names: string[],
  tracked: Entries[],
): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  const barriers = new Map<string, string | undefined>();
  for (const name of names) {
    const parts = name.split('/');
    let why: string | undefined;
    if (parts[0] === '..' || path.isAbsolute(name) || parts.includes('.git')) why = 'outside the repository';
    else if (isSecretFile(name)) why = 'a secret file';
    for (let depth = 1; !why && depth <= parts.length; depth++) {
      const folder = parts.slice(0, depth).join('/');
      if (!barriers.has(folder)) barriers.set(folder, await barrierAt(repository, folder, tracked));
      if (folder !== name || barriers.get(folder) !== BEHIND_LINK) why = barriers.get(folder);
    }
    if (why) reasons.set(name, why);
  }
  const untracked = names.filter((name) => !reasons.has(name) && !tracked.some((list) => list.has(name)));
  for (const name of await ignoredAmong(repository, untracked)) reasons.set(name, 'ignored by git');
  return reasons;
}

const BEHIND_LINK = 'behind a symbolic link';

async function barrierAt(
  { top }: Repository,
  folder: string,
  tracked: Entries[],
): Promise<string | undefined> {
  if (tracked.some((list) => list.get(folder)?.mode === MODES.submodule)) return 'inside a submodule';
  const info = await unlessMissing(lstat(path.join(top, folder)));
  if (info?.isSymbolicLink()) return BEHIND_LINK;
  const nested = info?.isDirectory() && (await unlessMissing(lstat(path.join(top, folder, '.git'))));
  return nested ? 'inside a nested repository' : undefined;
}

async function ignoredAmong({ top }: Repository, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  // Without "./", a leading colon would be pathspec magic.
  const input = endWithNul(names.map((name) => `./${name}`));
  const output = await git(top, ['check-ignore', '--no-index', '-z', '--stdin'], { input }).catch(
    (error: Error) => {
      const noneIgnored = hasCode(error.cause, '1');
      if (noneIgnored) return '';
      throw error;
    },
  );
  return splitAtNul(output).map((name) => name.slice(2));
}
