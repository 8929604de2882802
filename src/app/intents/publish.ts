import { join } from 'node:path';
import { listOf } from '../../agent/prompt/next-prompt';
import { FreeCodeError } from '../../domain/errors';
import type { Task } from '../../domain/task';
import { commitPlan, planCommit } from '../../edits/publish/commit';
import { openPullRequest, planPullRequest } from '../../edits/publish/pull-request';
import type { SessionParts } from '../parts';
import type { Core } from '../project/project';

const MAX_SUBJECT = 72;
const MAX_BRANCH_WORDS = 5;

/** The task's files that are in the project now, as git wants them: by one root. */
async function filesOf({ bench }: Core, task: Task): Promise<{ folder: string; files: string[] }> {
  const edited = (await bench.edits.history(task.id)).map(({ path }) => path);
  const paths = [...new Set([...edited, ...(task.sandboxId ? [] : task.work.changed)])];
  const locations = await Promise.all(paths.map((path) => bench.workspace.locate(path)));
  const [root, ...others] = new Set(locations.map((location) => location.root));
  if (!root) throw new FreeCodeError('usage', 'This task has changed no files.');
  if (others.length > 0)
    throw new FreeCodeError(
      'usage',
      'This task changed several workspace folders. Commit them in Source Control.',
    );
  const prefix = bench.workspace.roots.length > 1 ? root.name.length + 1 : 0;
  return { folder: root.folder, files: paths.map((path) => path.slice(prefix)) };
}

const workOf = (folder: string, files: string[]) => ({
  writes: [],
  unrecorded: files.map((file) => join(folder, file)),
});

/** Git runs the repository's hooks, which are commands like any other. */
const withoutKeys = ({ providers }: Core) =>
  Object.fromEntries(providers.keyVariables().map((name) => [name, undefined]));

/** Written from the task's own words, at no request. */
export function commitMessageOf(task: Task): string {
  const subject = (task.title.split(/(?<=[.!?])\s/)[0] ?? '').replace(/[.…]$/, '').slice(0, MAX_SUBJECT);
  return [subject, task.summary || task.answers.at(-1)?.text].filter(Boolean).join('\n\n');
}

export async function commit({ core, desk }: SessionParts): Promise<void> {
  const { task } = desk.require();
  const { folder, files } = await filesOf(core, task);
  const message = await core.redactor.mask(commitMessageOf(task));
  const plan = await planCommit(folder, workOf(folder, files));
  const id = (await commitPlan(plan, { whole: files, message, env: withoutKeys(core) }))?.id;
  desk.notify(id ? `Committed ${listOf(files)} as ${id}.` : "This task's files are already committed.");
}

function pullRequestBody(task: Task): string {
  const plan = task.plan.map(({ step, state }) => `- [${state === 'done' ? 'x' : ' '}] ${step}`);
  const verification =
    task.phase.kind === 'ended' ? task.phase.result.reason : 'Not verified: the task has not finished.';
  return [
    task.summary || task.answers.at(-1)?.text,
    `## Plan\n${plan.join('\n') || task.messages.map((message) => `- ${message}`).join('\n')}`,
    `## Verification\n${verification}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Shows what would be pushed and where, and does it once the user confirms. */
export async function proposePullRequest({ core, desk, confirmations }: SessionParts): Promise<void> {
  const { task } = desk.require();
  const { folder, files } = await filesOf(core, task);
  const [title = ''] = commitMessageOf(task).split('\n');
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const branch = `freecode/${[...words.slice(0, MAX_BRANCH_WORDS), task.id.slice(0, 6)].join('-')}`;
  const body = await core.redactor.mask(pullRequestBody(task));
  const detail = `Branch: ${branch}\nFiles: ${files.join(', ')}\n\n${body}`;
  const reason = 'This makes a branch, commits these files and pushes it.';
  confirmations.ask(
    task.id,
    { title: 'Open a pull request?', items: [{ id: 'pull-request', kind: 'other', title, detail, reason }] },
    async () => {
      const token = await core.host.githubToken();
      if (!token)
        throw new FreeCodeError(
          'settings',
          'A pull request needs GITHUB_TOKEN, or the GitHub sign-in of VS Code.',
        );
      const { apiUrl } = core.settings.current.github;
      const plan = await planPullRequest({ folder, work: workOf(folder, files), branch, apiUrl });
      const { url } = await openPullRequest(plan, {
        whole: files,
        title,
        body,
        token,
        env: withoutKeys(core),
      });
      desk.notify(`Opened ${url}`);
    },
  );
}
