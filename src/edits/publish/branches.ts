import { FreeCodeError } from '../../domain/errors';
import { askGit, git } from '../../platform/git';
import { askLine, type Repository, resolveRef } from './repository';

export interface Branches {
  remote: string;
  branch: string;
  /** The branch to merge into. */
  base: string;
  /** The commit that the task's goes on top of. The remote has it. */
  parent: string;
  /** Whether `parent` is the pull request's branch, from an earlier push. */
  pushed: boolean;
}

export const trackingRef = (remote: string, branch: string): string => `refs/remotes/${remote}/${branch}`;

/** The GitHub CLI reads this setting too. */
const baseSetting = (branch: string): string => `branch.${branch}.gh-merge-base`;

/** Goes by what was last fetched, so that it needs neither the network nor a token. */
export async function findBranches(
  repository: Repository,
  remote: string,
  branch: string,
): Promise<Branches> {
  const { top } = repository;
  if (
    /^[-+@]/.test(branch) ||
    (await askGit(top, ['check-ref-format', `refs/heads/${branch}`])) === undefined
  ) {
    throw new FreeCodeError('usage', `"${branch}" is not a valid branch name.`);
  }
  const prefix = trackingRef(remote, '');
  const [refs, head, upstream, remoteHead, recorded, local, tip] = await Promise.all([
    git(top, ['for-each-ref', '--format=%(refname)', prefix]),
    askLine(top, ['symbolic-ref', '--quiet', 'HEAD']),
    askLine(top, ['rev-parse', '--symbolic-full-name', '@{upstream}']),
    askLine(top, ['symbolic-ref', '--quiet', `${prefix}HEAD`]),
    askLine(top, ['config', '--get', baseSetting(branch)]),
    resolveRef(repository, `refs/heads/${branch}`),
    resolveRef(repository, trackingRef(remote, branch)),
  ]);
  const current = head?.slice('refs/heads/'.length);
  const defaults = remoteHead ? [remoteHead.slice(prefix.length)] : ['main', 'master'];
  if (defaults.includes(branch)) {
    throw new FreeCodeError(
      'usage',
      `${branch} is the default branch. A pull request needs a branch of its own.`,
    );
  }
  if (local && !tip && current !== branch) {
    throw new FreeCodeError(
      'conflict',
      `The branch ${branch} exists already. Rename or delete it, and try again.`,
    );
  }
  const others = refs
    .split('\n')
    .map((ref) => ref.slice(prefix.length))
    .filter((name) => name && name !== 'HEAD' && name !== branch);
  const tracked = upstream?.startsWith(prefix) ? upstream.slice(prefix.length) : undefined;
  const candidates = [recorded, current, tracked, ...defaults, others.length === 1 ? others[0] : undefined];
  const base = candidates.find((name) => name && others.includes(name));
  if (!base) {
    throw new FreeCodeError(
      'usage',
      `No branch of ${remote} is known to merge into. Push one, or run \`git fetch ${remote}\` and \`git remote set-head ${remote} --auto\`.`,
    );
  }
  const parent = tip ?? (await askLine(top, ['merge-base', 'HEAD', trackingRef(remote, base)]));
  if (!parent) {
    throw new FreeCodeError(
      'usage',
      `HEAD has no commit in common with ${remote}/${base}, so there is nothing to branch from.`,
    );
  }
  return { remote, branch, base, parent, pushed: tip !== undefined };
}

/** Lets a later run go on from this push. */
export async function rememberPush({ top }: Repository, { remote, branch, base }: Branches, commit: string) {
  // A clone of a single branch does not track the new one by itself.
  await git(top, ['update-ref', trackingRef(remote, branch), commit]);
  await git(top, ['config', baseSetting(branch), base]);
}
