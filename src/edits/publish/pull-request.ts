import type { RecordedWork } from '../../domain/changes';
import { FreeCodeError, messageOf } from '../../domain/errors';
import { type GitOptions, git } from '../../platform/git';
import { requestPull } from '../../platform/pull-request-api';
import { type Branches, findBranches, rememberPush, trackingRef } from './branches';
import { readTree } from './objects';
import { type Choice, chosenFiles, type PublishPlan, planOn } from './plan';
import { findRemote, pushCredentials } from './remote';
import { openRepository, refuseDuringOperation, resolveRef } from './repository';
import { withScratchIndex } from './scratch-index';
import { commitAside } from './side-commit';

export interface PullRequest {
  folder: string;
  work: RecordedWork;
  branch: string;
  apiUrl: string;
}

export interface PullPlan extends PublishPlan, Branches {
  apiUrl: string;
}

export interface PullOptions extends Choice, Pick<GitOptions, 'env' | 'signal'> {
  title: string;
  body: string;
  token: string;
}

const PUSH_MILLISECONDS = 120_000;

export async function planPullRequest({ folder, work, branch, apiUrl }: PullRequest): Promise<PullPlan> {
  const repository = await openRepository(folder);
  refuseDuringOperation(repository);
  const remote = await findRemote(repository, apiUrl);
  const branches = await findBranches(repository, remote.name, branch);
  const plan = await planOn(repository, await readTree(repository, branches.parent), work);
  return { ...plan, ...branches, apiUrl };
}

/** Commits, pushes and opens the pull request. After a failure, a second call goes on from there. */
export async function openPullRequest(plan: PullPlan, options: PullOptions): Promise<{ url: string }> {
  const { draft, branch, base, apiUrl } = plan;
  if (!options.token) throw new FreeCodeError('usage', 'Sign in to GitHub, or set GITHUB_TOKEN.');
  // Judged again, since the remote may have been given another URL while the plan was on show.
  const remote = await findRemote(draft.repository, apiUrl);
  if (remote.name !== plan.remote) throw changedSincePlan('The list of remotes');
  const commit = await commitToPush(plan, options);
  if (commit) {
    await push(plan, commit, remote.url, options);
    await rememberPush(draft.repository, plan, commit);
  }
  return requestPull({ ...options, repository: remote.repository, branch, base, apiUrl });
}

/** Undefined if the pushed branch has it all. */
async function commitToPush(plan: PullPlan, options: PullOptions): Promise<string | undefined> {
  const { draft, remote, branch, base, parent, pushed } = plan;
  const { repository, contents } = draft;
  const files = chosenFiles(draft, options);
  const tip = await resolveRef(repository, trackingRef(remote, branch));
  const treeOf = (commit: string) => resolveRef(repository, `${commit}^{tree}`);
  return withScratchIndex(repository, { parent, updates: await contents.store(files) }, async (index) => {
    if (tip && (await treeOf(tip)) === index.tree) return undefined;
    if (tip !== (pushed ? parent : undefined)) throw changedSincePlan(`${remote}/${branch}`);
    if ((await treeOf(parent)) === index.tree) {
      throw new FreeCodeError(
        'usage',
        `There is nothing to push: no chosen change differs from ${remote}/${base}.`,
      );
    }
    return commitAside(draft, { ...options, message: options.title, index, parent, files });
  });
}

async function push(plan: PullPlan, commit: string, url: string, { token, env, signal }: PullOptions) {
  const { draft, remote, branch, apiUrl } = plan;
  const nothingElse = ['--no-follow-tags', '--recurse-submodules=no'];
  await git(draft.repository.top, ['push', ...nothingElse, '--', remote, `${commit}:refs/heads/${branch}`], {
    env: { ...env, ...pushCredentials(url, { token, apiUrl }) },
    signal: AbortSignal.any([AbortSignal.timeout(PUSH_MILLISECONDS), ...(signal ? [signal] : [])]),
  }).catch((cause: unknown) => {
    const why = /\((fetch first|non-fast-forward)\)/.test(messageOf(cause))
      ? `it has new commits on ${remote}. Run \`git fetch ${remote} ${branch}:${trackingRef(remote, branch)}\`, and try again.`
      : messageOf(cause);
    throw new FreeCodeError('unavailable', `${branch} was not pushed: ${why}`, { cause });
  });
}

function changedSincePlan(what: string): FreeCodeError {
  return new FreeCodeError(
    'conflict',
    `${what} has changed since the pull request was prepared. Nothing was pushed; try again.`,
  );
}
