import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { FreeCodeError, messageOf } from '../../domain/errors';
import type { Environment } from '../../domain/runtime';
import { git } from '../../platform/git';

// No hook runs, and variables inherited from a hook must not point git at the user's index.
const OWN_CONFIGURATION = ['-c', `core.hooksPath=${os.devNull}`, '-c', 'core.splitIndex=false'];
const OWN_ENVIRONMENT = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
/** Never the project's own files, even where no .gitignore says so. */
const UNTRACKED = [
  '--others',
  '--exclude-standard',
  ...['node_modules', '.venv', '__pycache__'].map((name) => `--exclude=${name}`),
];

async function run(folder: string, args: string[], env?: Environment): Promise<string> {
  try {
    return await git(folder, [...OWN_CONFIGURATION, ...args], { env: { ...OWN_ENVIRONMENT, ...env } });
  } catch (cause) {
    throw new FreeCodeError('unavailable', messageOf(cause).replace('git -c', `git ${args[0]}`), { cause });
  }
}

const succeeds = (folder: string, args: string[]) =>
  run(folder, args).then(
    () => true,
    () => false,
  );

export async function findRepositoryTop(project: string): Promise<string> {
  const top = await run(project, ['rev-parse', '--show-toplevel']).catch((cause: unknown) => {
    const advice = 'A sandbox needs git and a git repository. Run "git init", or work without a sandbox.';
    throw new FreeCodeError('unavailable', `${advice} (${messageOf(cause)})`, { cause });
  });
  const folder = await realpath(top.replace(/\r?\n$/, ''));
  if (folder !== project && (await succeeds(folder, ['check-ignore', '-q', '--', project]))) {
    throw new FreeCodeError(
      'unavailable',
      `A sandbox needs a git repository, and the one at ${folder} ignores this folder.`,
    );
  }
  return folder;
}

/** Registers `tree` with git and leaves it empty. Before the first commit there is nothing to branch from. */
export async function addWorktree(top: string, tree: string): Promise<void> {
  if (await succeeds(top, ['rev-parse', '--verify', '-q', 'HEAD'])) {
    await run(top, ['worktree', 'add', '--detach', '--no-checkout', '--', tree, 'HEAD']);
    await run(tree, ['read-tree', '--no-recurse-submodules', 'HEAD']);
  } else {
    await run(top, ['init', '-q', '--', tree]);
  }
}

/** Call it once the folder is gone. `git worktree prune` would also drop the user's own stale worktrees. */
export async function forgetWorktree(project: string, tree: string): Promise<void> {
  await succeeds(project, ['worktree', 'remove', '--force', '--force', '--', tree]);
}

export interface Listing {
  files: string[];
  /** A folder stands for all that it holds. */
  ignored: string[];
}

/** Tracked and untracked files, those of submodules and nested repositories included. */
export async function listRepository(folder: string, env?: Environment): Promise<Listing> {
  const list = async (...args: string[]) =>
    (await run(folder, ['ls-files', '-z', ...args], env)).split('\0').filter(Boolean);
  const [staged, untracked, ignored] = await Promise.all([
    list('--stage'),
    list(...UNTRACKED),
    list(...UNTRACKED, '--ignored', '--directory'),
  ]);
  const nameOf = (entry: string) => entry.slice(entry.indexOf('\t') + 1);
  const submodules = staged.filter((entry) => entry.startsWith('160000')).map((entry) => `${nameOf(entry)}/`);
  const environments = untracked
    .filter((file) => file.endsWith('/pyvenv.cfg'))
    .map((file) => `${path.posix.dirname(file)}/`);
  const own = untracked.filter((file) => !environments.some((environment) => file.startsWith(environment)));
  const listing = {
    files: [...new Set(staged.map(nameOf)), ...own.filter((file) => !file.endsWith('/'))],
    ignored: outermost([...ignored, ...environments]),
  };
  for (const nested of new Set([...submodules, ...own.filter((file) => file.endsWith('/'))])) {
    if (!existsSync(path.join(folder, nested, '.git'))) continue;
    const inner = await listRepository(path.join(folder, nested), env);
    listing.files = listing.files.concat(inner.files.map((file) => nested + file));
    listing.ignored = listing.ignored.concat(inner.ignored.map((file) => nested + file));
  }
  return listing;
}

function outermost(entries: string[]): string[] {
  const kept: string[] = [];
  for (const entry of [...new Set(entries)].sort()) {
    const last = kept.at(-1);
    if (!(last?.endsWith('/') && entry.startsWith(last))) kept.push(entry);
  }
  return kept.map((entry) => entry.replace(/\/$/, ''));
}
