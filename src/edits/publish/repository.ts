import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError } from '../../domain/errors';
import { askGit, git } from '../../platform/git';

export interface Repository {
  /** The project's folder: `top`, or one below it. */
  folder: string;
  /** Git runs here, and a file's name is its path from here, with forward slashes. */
  top: string;
  gitFolder: string;
  /** Differs from `gitFolder` in a linked worktree. */
  commonFolder: string;
  indexFile: string;
  autoCrlf: boolean;
  fileMode: boolean;
  symlinks: boolean;
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
};

export async function openRepository(given: string): Promise<Repository> {
  const folder = await realpath(given);
  const places = ['--show-toplevel', '--git-dir', '--git-common-dir', '--git-path', 'index'];
  const setting = (name: string) => askLine(folder, ['config', '--type=bool-or-str', '--get', name]);
  const [answer, autoCrlf, fileMode, symlinks] = await Promise.all([
    git(folder, ['rev-parse', ...places]),
    setting('core.autocrlf'),
    setting('core.fileMode'),
    setting('core.symlinks'),
  ]);
  const place = (line: number) => path.resolve(folder, answer.split('\n')[line] ?? '');
  return {
    folder,
    top: await realpath(place(0)),
    gitFolder: place(1),
    commonFolder: place(2),
    indexFile: place(3),
    autoCrlf: autoCrlf !== undefined && autoCrlf !== 'false',
    fileMode: fileMode !== 'false',
    symlinks: symlinks !== 'false',
  };
}

export async function askLine(folder: string, args: string[]): Promise<string | undefined> {
  return (await askGit(folder, args))?.trim();
}

/** Undefined for a ref that does not exist, such as HEAD before the first commit. */
export function resolveRef({ top }: Repository, ref: string): Promise<string | undefined> {
  return askLine(top, ['rev-parse', '--verify', '--quiet', ref]);
}

const slashed = (relative: string): string => relative.replaceAll(path.sep, '/');

export const nameOf = ({ top }: Repository, absolute: string): string =>
  slashed(path.relative(top, absolute));

/** A name as the user reads it: from the project's folder. */
export function pathOf({ folder, top }: Repository, name: string): string {
  return slashed(path.relative(folder, path.resolve(top, name)));
}

export function operationInProgress({ gitFolder }: Repository): string | undefined {
  return Object.entries(OPERATIONS).find(([sign]) => existsSync(path.join(gitFolder, sign)))?.[1];
}

/** A commit would conclude the operation, or land in the middle of it. */
export function refuseDuringOperation(repository: Repository): void {
  const operation = operationInProgress(repository);
  if (operation) {
    throw new FreeCodeError('conflict', `A ${operation} is in progress. Finish or abort it, and try again.`);
  }
}

export const isIndexLocked = ({ indexFile }: Repository): boolean => existsSync(`${indexFile}.lock`);

export function refuseLockedIndex(repository: Repository): void {
  if (!isIndexLocked(repository)) return;
  const advice = `Wait for the other git command, or remove ${repository.indexFile}.lock if none is running.`;
  throw new FreeCodeError('busy', `Git's index is locked. ${advice}`);
}

/** Inside git's own folder, so that settings which depend on where a repository lies still apply there. */
export async function withScratchFolder<T>(
  { gitFolder }: Repository,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(path.join(gitFolder, 'freecode-'));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Git settings as environment variables, after any that FreeCode itself was given. */
export function settingsAsVariables(settings: [key: string, value: string][]): Record<string, string> {
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables: Record<string, string> = { GIT_CONFIG_COUNT: String(first + settings.length) };
  for (const [index, [key, value]] of settings.entries()) {
    variables[`GIT_CONFIG_KEY_${first + index}`] = key;
    variables[`GIT_CONFIG_VALUE_${first + index}`] = value;
  }
  return variables;
}
