import os from 'node:os';
import { FreeCodeError, messageOf } from '../../domain/errors';
import { type GitOptions, git } from '../../platform/git';

/** Variables that point git at a repository's parts, each with its place in git's folder. A hook inherits them. */
export const GIT_LOCATIONS = {
  GIT_DIR: '',
  GIT_COMMON_DIR: '',
  GIT_INDEX_FILE: 'index',
  GIT_OBJECT_DIRECTORY: 'objects',
  GIT_CONFIG: 'config',
  GIT_SHALLOW_FILE: 'shallow',
};

const OWN_CONFIGURATION = ['-c', `core.hooksPath=${os.devNull}`, '-c', 'core.splitIndex=false'];
const OWN_ENVIRONMENT = Object.fromEntries(
  [...Object.keys(GIT_LOCATIONS), 'GIT_WORK_TREE'].map((name) => [name, undefined]),
);

/** Runs no hook, and acts on the repository at `folder` whatever the environment says. */
export async function runGit(folder: string, args: string[], options: GitOptions = {}): Promise<string> {
  try {
    const env = { ...OWN_ENVIRONMENT, ...options.env };
    return await git(folder, [...OWN_CONFIGURATION, ...args], { ...options, env });
  } catch (cause) {
    throw new FreeCodeError('unavailable', messageOf(cause).replace('git -c', `git ${args[0]}`), { cause });
  }
}

/** For questions that git answers with a failure, such as the HEAD of a repository without commits. */
export function tryGit(folder: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  return runGit(folder, args, options).catch(() => undefined);
}

export const linesOf = (output = ''): string[] => output.split(/\r?\n/).filter(Boolean);
export const recordsOf = (output: string): string[] => output.split('\0').filter(Boolean);
