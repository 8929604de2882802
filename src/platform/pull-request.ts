import { FreeCodeError, messageOf } from '../domain/errors';
import { type CommitRequest, commitFiles } from './commit';
import { askGit, git } from './git';
import { type GitHubRepository, requestPull } from './pull-request-api';

export interface PullRequest extends Omit<CommitRequest, 'message'> {
  branch: string;
  title: string;
  body: string;
  token: string;
  apiUrl: string;
}

const PUSH_MILLISECONDS = 120_000;

/** Makes the branch, commits, pushes and opens the pull request. After a failure, a second call goes on from there. */
export async function openPullRequest(request: PullRequest): Promise<{ url: string }> {
  const { folder, branch, title, env, signal } = request;
  if (!request.token) throw new FreeCodeError('usage', 'Sign in to GitHub, or set GITHUB_TOKEN.');
  if (
    /^[-+@]/.test(branch) ||
    (await askGit(folder, ['check-ref-format', `refs/heads/${branch}`])) === undefined
  ) {
    throw new FreeCodeError('usage', `"${branch}" is not a valid branch name.`);
  }
  const remote = await findRemote(folder);
  const base = await enterBranch(folder, branch, remote.name);
  await commitFiles({ ...request, message: title });
  const limit = AbortSignal.any([AbortSignal.timeout(PUSH_MILLISECONDS), ...(signal ? [signal] : [])]);
  const refspec = `refs/heads/${branch}:refs/heads/${branch}`;
  const pushEnv = { ...env, ...pushCredentials(remote.url, request) };
  await git(folder, ['push', '--set-upstream', '--', remote.name, refspec], {
    env: pushEnv,
    signal: limit,
  }).catch((error: unknown) => {
    throw new FreeCodeError('unavailable', `The work is committed on ${branch}, but ${messageOf(error)}`);
  });
  return requestPull({ ...request, repository: remote.repository, base });
}

async function findRemote(
  folder: string,
): Promise<{ name: string; url: string; repository: GitHubRepository }> {
  const names = (await git(folder, ['remote'])).split('\n');
  const name = names.includes('origin') ? 'origin' : names[0];
  if (!name)
    throw new FreeCodeError(
      'usage',
      'The repository has no remote. Add one with `git remote add origin URL`.',
    );
  const url = (await git(folder, ['config', '--get', `remote.${name}.url`])).trim();
  const [, owner, repo] = /([\w.-]+)[/\\]([\w.-]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  if (!owner || !repo)
    throw new FreeCodeError('usage', `The remote ${name} does not name a GitHub repository.`);
  return { name, url, repository: { owner, repo } };
}

/** Gives the branch to merge into, if the remote has it. It is recorded, as a retry starts on the new branch. */
async function enterBranch(folder: string, branch: string, remote: string): Promise<string | undefined> {
  const ask = async (...args: string[]) => (await askGit(folder, args))?.trim();
  const baseKey = `branch.${branch}.gh-merge-base`;
  const current = await ask('symbolic-ref', '--quiet', '--short', 'HEAD');
  const remoteDefault = await ask('symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`);
  const defaults = remoteDefault
    ? [remoteDefault.slice(`refs/remotes/${remote}/`.length)]
    : ['main', 'master'];
  if (defaults.includes(branch)) {
    throw new FreeCodeError(
      'usage',
      `${branch} is the default branch. A pull request needs a branch of its own.`,
    );
  }
  if (current !== branch) {
    if (await ask('rev-parse', '--verify', '--quiet', `refs/heads/${branch}`)) {
      throw new FreeCodeError(
        'conflict',
        `The branch ${branch} exists already. Switch to it, or choose another name.`,
      );
    }
    await git(folder, ['switch', '--no-track', '--create', branch]);
    if (current && (await ask('rev-parse', '--verify', '--quiet', `refs/remotes/${remote}/${current}`))) {
      await git(folder, ['config', baseKey, current]);
    }
  }
  return ask('config', '--get', baseKey);
}

/** The token goes only to the API's own site, and through the environment, where `ps` does not show it. */
export function pushCredentials(remoteUrl: string, { token, apiUrl }: Pick<PullRequest, 'token' | 'apiUrl'>) {
  const site = new URL(apiUrl).origin.replace('//api.', '//');
  if (!remoteUrl.startsWith(`${site}/`)) return {};
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  // The empty value clears a header that the repository's configuration would send as well.
  const settings = ['', header].flatMap((value, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `http.${site}/.extraHeader`],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return Object.fromEntries([...settings, ['GIT_CONFIG_COUNT', String(first + 2)]]) as Record<string, string>;
}
