import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { git } from '../../src/platform/git';
import { hashOf } from '../../src/platform/hash';
import { applyEdits } from './edits';
import { fetchPackage } from './packages';
import { mustRun } from './shell';
import type { Step, Task } from './task';

/** Outside this repository, whose manifest, tools and git a project must not find above itself. */
const CHECKOUTS = path.join(os.homedir(), '.cache', 'freecode-bench', 'eval');

/** Dependencies and build caches, which a reset leaves. */
const KEPT = ['node_modules', '.venv', '/target', '__pycache__', '*.egg-info', '.pytest_cache'];

/** By the time of its index, git knows which files it must read to tell whether they have changed. */
const copyGitFiles = (from: string, to: string) =>
  fs.cpSync(from, to, { recursive: true, preserveTimestamps: true });

export async function takeSteps(folder: string, steps: Step[]): Promise<void> {
  for (const step of steps) {
    if (step.type === 'run') await mustRun(step.command, folder);
    else if (step.type === 'diff') await git(folder, ['apply', '--recount', '-'], { input: step.diff });
    else applyEdits(folder, [step]);
  }
}

/** One commit holds the project with its bug, so the history gives nothing away. */
async function prepare(folder: string, { published, prepare }: Task['project']): Promise<void> {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  if (published) fs.cpSync(await fetchPackage(published), folder, { recursive: true });
  // Go's module cache is read-only.
  for (const name of ['.', ...fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })]) {
    const file = path.join(folder, name);
    fs.chmodSync(file, fs.statSync(file).mode | 0o200);
  }
  await git(folder, ['init', '-q', '-b', 'main']);
  await git(folder, ['config', 'user.name', 'Eval']);
  await git(folder, ['config', 'user.email', 'eval@example.invalid']);
  await git(folder, ['config', 'gc.auto', '0']);
  fs.appendFileSync(path.join(folder, '.gitignore'), `\n${KEPT.join('\n')}\n`);
  await takeSteps(folder, prepare);
  await git(folder, ['add', '-A']);
  await git(folder, ['commit', '-qm', 'Import']);
  await git(folder, ['repack', '-adq', '--window=0']);
}

/** The task's own folder, as the user has it when typing the task. Its name tells an answerer nothing. */
export async function checkOut(task: Task, checkouts = CHECKOUTS): Promise<string> {
  const root = path.join(checkouts, hashOf(JSON.stringify([task.id, task.project])).slice(0, 10));
  const folder = path.join(root, 'project');
  const repository = path.join(folder, '.git');
  const pristine = path.join(root, 'pristine.git');
  if (!fs.existsSync(pristine)) {
    await prepare(folder, task.project);
    fs.renameSync(repository, pristine);
  }
  fs.rmSync(repository, { recursive: true, force: true });
  copyGitFiles(pristine, repository);
  await git(folder, ['reset', '-q', '--hard']);
  await git(folder, ['clean', '-qffd']);
  await takeSteps(folder, task.setup ?? []);
  return folder;
}

/** Stores every file that git does not ignore as a tree, and leaves the user's index alone. */
export async function snapshot(folder: string): Promise<string> {
  const env = { GIT_INDEX_FILE: path.join(folder, '.git', 'eval-index') };
  copyGitFiles(path.join(folder, '.git', 'index'), env.GIT_INDEX_FILE);
  await git(folder, ['add', '-A'], { env });
  return (await git(folder, ['write-tree'], { env })).trim();
}
