import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError, messageOf } from '../../domain/errors';
import type { Environment } from '../../domain/runtime';
import { recordsOf, runGit, tryGit } from './git';
import type { Layout } from './layout';

/** Never the project's own files, even where no .gitignore says so. */
const UNTRACKED = [
  '--others',
  '--exclude-standard',
  ...['node_modules', '.venv', '__pycache__'].map((name) => `--exclude=${name}`),
];
const ENVIRONMENT = /^(.+\/)(pyvenv\.cfg|conda-meta\/history)$/;

export async function findRepositoryTop(project: string): Promise<string> {
  const top = await runGit(project, ['rev-parse', '--show-toplevel']).catch((cause: unknown) => {
    const advice = 'A sandbox needs git and a git repository. Run "git init", or work without a sandbox.';
    throw new FreeCodeError('unavailable', `${advice} (${messageOf(cause)})`, { cause });
  });
  const folder = await realpath(top.replace(/\r?\n$/, ''));
  if (folder !== project && (await tryGit(folder, ['check-ignore', '-q', '--', project])) !== undefined) {
    throw new FreeCodeError(
      'unavailable',
      `A sandbox needs a git repository, and the one at ${folder} ignores this folder.`,
    );
  }
  return folder;
}

export interface Listing {
  files: string[];
  /** A folder stands for all that it holds. */
  ignored: string[];
}

/** Tracked and untracked files, those of submodules and nested repositories included. */
export async function listRepository(folder: string, env?: Environment): Promise<Listing> {
  const list = async (...args: string[]) =>
    recordsOf(await runGit(folder, ['ls-files', '-z', ...args], { env }));
  const [staged, untracked, ignored] = await Promise.all([
    list('--stage'),
    list(...UNTRACKED),
    list(...UNTRACKED, '--ignored', '--directory'),
  ]);
  const nameOf = (entry: string) => entry.slice(entry.indexOf('\t') + 1);
  const submodules = staged.filter((entry) => entry.startsWith('160000')).map((entry) => `${nameOf(entry)}/`);
  const environments = untracked.flatMap((file) => ENVIRONMENT.exec(file)?.[1] ?? []);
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

/** Needs no index, no objects and no `.git`, since a command or the user's `git gc` may have removed them. */
export async function listSandbox({ home, tree }: Layout): Promise<Listing> {
  // With an empty index git lists every file that is not ignored, inside submodules too.
  const env = { GIT_INDEX_FILE: path.join(home, 'no-index'), GIT_CEILING_DIRECTORIES: home };
  try {
    return await listRepository(tree, env);
  } catch {
    const standIn = path.join(home, 'stand-in.git');
    await runGit(home, ['init', '-q', '--bare', '--template=', standIn]);
    return listRepository(tree, { ...env, GIT_DIR: standIn, GIT_WORK_TREE: '.' });
  }
}

function outermost(entries: string[]): string[] {
  const kept: string[] = [];
  for (const entry of [...new Set(entries)].sort()) {
    const last = kept.at(-1);
    if (!(last?.endsWith('/') && entry.startsWith(last))) kept.push(entry);
  }
  return kept.map((entry) => entry.replace(/\/$/, ''));
}
