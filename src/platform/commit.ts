import { type GitOptions, git } from './git';

export interface CommitRequest extends Pick<GitOptions, 'env' | 'signal'> {
  folder: string;
  /** Absolute, or relative to `folder`. */
  files: string[];
  message: string;
}

const LITERAL = { GIT_LITERAL_PATHSPECS: '1' };
const PATHS_FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** Those of the paths, or of the files below them, that differ from the last commit. Relative to `folder`. */
export async function changedFiles(folder: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const prefix = (await git(folder, ['rev-parse', '--show-prefix'])).trim();
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const status = await git(folder, ['status', ...options, '--', ...paths], { env: LITERAL });
  const entries = status.split('\0').filter(Boolean);
  return [...new Set(entries.map((entry) => entry.slice(3 + prefix.length)))];
}

/** Unlike `git add`, this also takes a file whose deletion is staged already. */
export async function stageFiles(folder: string, files: string[]): Promise<void> {
  await git(folder, ['update-index', '--add', '--remove', '-z', '--stdin'], {
    input: `${files.join('\0')}\0`,
  });
}

/** Commits these files and leaves other staged work staged. Gives the short id; undefined if none had changed. */
export async function commitFiles({
  folder,
  files,
  message,
  env,
  signal,
}: CommitRequest): Promise<string | undefined> {
  await stageFiles(folder, await changedFiles(folder, files));
  // A file that was added and then deleted again has now dropped out.
  const changed = await changedFiles(folder, files);
  if (changed.length === 0) return undefined;
  // As pathspecs rather than by GIT_LITERAL_PATHSPECS, which the repository's hooks would inherit.
  const input = changed.map((file) => `:(literal)${file}`).join('\0');
  await git(folder, ['commit', '--only', `--message=${message}`, ...PATHS_FROM_INPUT], {
    input,
    env,
    signal,
  });
  return (await git(folder, ['rev-parse', '--short', 'HEAD'])).trim();
}
